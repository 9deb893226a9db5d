schema_version: 2
id: apigateway.kong
name: Kong
description: The gateway's database and entities, through kong, decK and the Admin API.

programs:
  kong:
    options: -c|--conf= -p|--prefix= -y|--yes
    harmless: [-h]
  deck:
    options: --config= --kong-addr= --headers= -w|--workspace= --select-tag= -f|--force
    harmless: [-h]

rules:
  - name: database-reset
    severity: critical
    match: {program: kong, command: migrations reset}
    reason: Drops Kong's database with every service, route, consumer and credential.
    advice: Save the entities, and leave the reset to the user.
    blocks: [kong migrations reset --yes]
    allows: [kong migrations up]

  - name: deck-reset
    severity: critical
    match: {program: deck, command: [reset, gateway reset]}
    reason: Deletes every entity in the gateway.
    advice: Save the entities, and leave the reset to the user.
    blocks: [deck gateway reset --force, deck reset --all-workspaces]
    allows: [deck gateway dump]

  - name: workspace-delete
    severity: critical
    match:
      - {http: {method: DELETE, host: &admin "*kong*|*:8001|*:8444", path: /workspaces/*, unless_path: /workspaces/*/*, query: cascade=true}}
      - {http: {method: DELETE, host: "*.api.konghq.com", path: /v2/control-planes/*, unless_path: /v2/control-planes/*/*}}
    reason: Deletes the workspace or control plane with every entity in it.
    advice: Save it with deck gateway dump, and leave the deletion to the user.
    blocks: ["curl -X DELETE 'http://kong.example.test:8001/workspaces/shop?cascade=true'"]
    allows: ["curl http://kong.example.test:8001/workspaces/shop"]

  - name: deck-sync
    severity: high
    match: {program: deck, command: [sync, gateway sync], unless: --select-tag}
    reason: Deletes every entity that the state file lacks.
    advice: Preview it with deck gateway diff, or use deck gateway apply, which deletes nothing.
    blocks: [deck gateway sync kong.yaml]
    allows: [deck gateway diff kong.yaml, deck gateway sync kong.yaml --select-tag shop]

  - name: service-delete
    severity: high
    match: {http: {method: DELETE, host: *admin, path: [/services/*, /*/services/*]}}
    reason: Deletes the service with its plugins.
    advice: Disable the service, which can be undone.
    blocks: ["curl -X DELETE http://example.test:8001/services/orders"]
    allows: ["curl http://example.test:8001/services/orders", "curl -X DELETE http://example.test:3000/services/orders"]

  - name: route-delete
    severity: high
    match: {http: {method: DELETE, host: *admin, path: "*/routes/*"}}
    reason: Requests for the route are no longer served.
    advice: Read and save the route first.
    blocks: ["curl -X DELETE http://kong.example.test/routes/orders"]
    allows: ["curl http://kong.example.test/routes/orders"]

  - name: plugin-delete
    severity: high
    match: {http: {method: DELETE, host: *admin, path: "*/plugins/*"}}
    reason: Removes a plugin, which may be what authenticates or limits requests.
    advice: Read and save the plugin, and check what it protects first.
    blocks: ["curl -X DELETE http://kong.example.test/plugins/1234"]
    allows: ["curl http://kong.example.test/plugins/1234"]

  - name: consumer-delete
    severity: high
    match: {http: {method: DELETE, host: *admin, path: "*/consumers/*"}}
    reason: Deletes the consumer or its credentials, and locks that client out.
    advice: Save the credentials with deck gateway dump first.
    blocks: ["curl -X DELETE http://kong.example.test/consumers/mobile"]
    allows: ["curl http://kong.example.test/consumers/mobile"]

  - name: upstream-delete
    severity: high
    match: {http: {method: DELETE, host: *admin, path: "*/upstreams/*"}}
    reason: Services lose the backends that they balance over.
    advice: Set a target's weight to 0, which can be undone.
    blocks: ["curl -X DELETE http://kong.example.test/upstreams/orders"]
    allows: ["curl http://kong.example.test/upstreams/orders/health"]

  - name: certificate-delete
    severity: high
    match: {http: {method: DELETE, host: *admin, path: ["*/certificates/*", "*/ca_certificates/*", "*/snis/*"]}}
    reason: TLS stops working for the names that use the certificate.
    advice: Replace the certificate in place with PATCH.
    blocks: ["curl -X DELETE http://kong.example.test/certificates/1234"]
    allows: ["curl http://kong.example.test/certificates"]

  - name: stop
    severity: medium
    match: {program: kong, command: stop|quit}
    reason: Takes the gateway offline.
    advice: Reload it, which keeps connections open.
    blocks: [kong stop]
    allows: [kong reload]
