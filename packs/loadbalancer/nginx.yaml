schema_version: 2
id: loadbalancer.nginx
name: nginx
description: The nginx process and its configuration.

programs:
  nginx:
    aliases: [openresty]
    options: -s= -c= -p= -g= -e=
    harmless: [-h, -t, -T]

places:
  nginx-config: [/etc/nginx, /usr/local/nginx/conf, /usr/local/etc/nginx, /opt/homebrew/etc/nginx]

rules:
  - name: config-delete
    severity: high
    match: {effect: [delete, delete-tree], place: nginx-config}
    reason: The sites that the file defines go offline at the next reload.
    advice: Keep a copy, and check what remains with nginx -t.
    blocks: [rm /etc/nginx/nginx.conf, rm -r /etc/nginx/conf.d]
    allows: [cat /etc/nginx/nginx.conf]

  - name: config-overwrite
    severity: medium
    match: {effect: overwrite, place: nginx-config}
    reason: Replaces configuration that may have no other copy.
    advice: Keep a copy, and check the result with nginx -t.
    blocks: [echo > /etc/nginx/nginx.conf]
    allows: [cp /etc/nginx/nginx.conf nginx.conf.old]

  - name: signal-stop
    severity: high
    match: {program: nginx, flags: -s=stop|quit}
    reason: Every site that nginx serves goes offline.
    advice: Reload it, which keeps connections open.
    blocks: [nginx -s stop, sudo nginx -c nginx.conf -s quit]
    allows: [nginx -s reload]

  - name: service-stop
    severity: medium
    match:
      - {program: systemctl, command: stop|kill|mask, operands: nginx|nginx.service}
      - {program: service, command: nginx stop}
    reason: Every site that nginx serves goes offline.
    advice: Reload it, which keeps connections open.
    blocks: [sudo systemctl stop nginx, service nginx stop]
    allows: [systemctl reload nginx]

  - name: kill
    severity: medium
    match: {program: pkill|killall, operands: nginx, line: '^(-(9|f|x|KILL|TERM|SIGKILL) )*nginx'}
    reason: Ends every nginx on the machine, in the middle of its requests.
    advice: Reload it, which keeps connections open.
    blocks: [pkill -9 nginx, killall nginx]
    allows: [pkill -HUP nginx]
