schema_version: 2
id: loadbalancer.haproxy
name: HAProxy
description: The HAProxy process, its configuration, and runtime commands sent to its socket.

places:
  haproxy-config: [/etc/haproxy, /usr/local/etc/haproxy]

rules:
  - name: config-delete
    severity: high
    match: {effect: [delete, delete-tree], place: haproxy-config}
    reason: HAProxy cannot start or reload without its configuration.
    advice: Keep a copy, and check the new configuration with haproxy -c.
    blocks: [rm /etc/haproxy/haproxy.cfg]
    allows: [cat /etc/haproxy/haproxy.cfg]

  - name: server-delete
    severity: high
    match: {program: &socket socat|nc|ncat|netcat, input: '(?m)(^|;)\s*del\s+server\s'}
    reason: Removes the server from the running backend.
    advice: Drain it with "set server NAME state drain".
    blocks: ["echo 'del server web/one' | socat stdio /run/haproxy/admin.sock"]
    allows: ["echo 'show servers state' | socat stdio /run/haproxy/admin.sock"]

  - name: frontend-shutdown
    severity: high
    match: {program: *socket, input: '(?m)(^|;)\s*shutdown\s+frontend\s'}
    reason: Closes the frontend's ports until HAProxy restarts.
    advice: Use "disable frontend", which can be undone.
    blocks: ["echo 'shutdown frontend https' | socat stdio /run/haproxy/admin.sock"]
    allows: ["echo 'show stat' | socat stdio /run/haproxy/admin.sock"]

  - name: table-clear
    severity: high
    match: {program: *socket, input: '(?m)(^|;)\s*clear\s+(table|map|acl)\s'}
    reason: Drops the entries of a stick table, map or access list, which may exist only in memory.
    advice: Save them with the matching "show" command first.
    blocks: ["echo 'clear map /etc/haproxy/hosts.map' | socat stdio /run/haproxy/admin.sock"]
    allows: ["echo 'clear counters' | socat stdio /run/haproxy/admin.sock"]

  - name: sessions-shutdown
    severity: medium
    match: {program: *socket, input: '(?m)(^|;)\s*shutdown\s+sessions?\s'}
    reason: Cuts live connections in the middle of their requests.
    advice: Drain the server, and let its sessions end.
    blocks: ["echo 'shutdown sessions server web/one' | socat stdio /run/haproxy/admin.sock"]
    allows: ["echo 'show sess' | socat stdio /run/haproxy/admin.sock"]

  - name: disable
    severity: high
    match: {program: *socket, input: '(?m)(^|;)\s*(disable\s+(server|frontend)\s|set\s+server\s+\S+\s+state\s+maint)'}
    reason: Takes a server or frontend out of service at once.
    advice: Check that others are up, and drain it first.
    blocks: ["echo 'disable server web/one' | socat stdio /run/haproxy/admin.sock", "nc -U /run/haproxy/admin.sock <<< 'set server web/one state maint'"]
    allows: ["echo 'set server web/one state drain' | socat stdio /run/haproxy/admin.sock"]

  - name: hard-stop
    severity: high
    match: {program: haproxy, line: '(^| )-st( |$)'}
    reason: Ends the old processes at once, with their connections.
    advice: Use -sf, which lets connections finish.
    blocks: [haproxy -f haproxy.cfg -st 1234]
    allows: [haproxy -f haproxy.cfg -sf 1234]

  - name: stop
    severity: medium
    match:
      - {program: systemctl, command: stop|kill|mask, operands: haproxy|haproxy.service}
      - {program: service, command: haproxy stop}
      - {program: pkill|killall, operands: haproxy, line: '^(-(9|f|x|KILL|TERM|SIGKILL) )*haproxy'}
    reason: Everything behind the load balancer goes offline.
    advice: Reload it, which keeps connections open.
    blocks: [sudo systemctl stop haproxy, pkill haproxy]
    allows: [systemctl reload haproxy]

  - name: api-delete
    severity: high
    match: {http: {method: DELETE, path: /v*/services/haproxy/configuration/*}}
    reason: Deletes a frontend, backend or server through the Data Plane API.
    advice: Read and save it first.
    blocks: ["curl -X DELETE http://example.test:5555/v3/services/haproxy/configuration/backends/web"]
    allows: ["curl http://example.test:5555/v3/services/haproxy/configuration/backends/web"]
