schema_version: 2
id: hosting.render
name: Render
description: Databases, disks, services and projects, through the CLI and the HTTP API.

programs:
  render:
    options: -o|--output= --confirm
    harmless: [-h]
    commands:
      psql:
        options: -c|--command=
        runs:
          - {language: sql, text: --command}
          - {argv: ["'psql'", after--], when: {after_dashes: true}}
      ssh:
        runs: {argv: ["'ssh'", "'render-service'", after--], when: {after_dashes: true}}
      jobs create:
        options: --start-command=
        runs: {language: bash, text: --start-command, host: remote}

rules:
  # Without --confirm, the CLI only shows what it would delete.
  - name: database-delete
    severity: critical
    group: hosting.render
    match:
      - {program: render, command: [pg|postgres|kv|keyvalues delete, ea pg|postgres|kv|keyvalues delete], flags: --confirm}
      - {http: {method: DELETE, host: api.render.com, path: [/v1/postgres/*, /v1/key-value/*, /v1/redis/*, /v1/disks/*], unless_path: [/v1/postgres/*/*, /v1/key-value/*/*, /v1/redis/*/*, /v1/disks/*/*]}}
    reason: Deletes the database or disk with all its data and backups.
    advice: Suspend it, which keeps the data, and leave the deletion to the user.
    blocks: [render pg delete shop --confirm, "curl -X DELETE https://api.render.com/v1/disks/dsk-1"]
    allows: [render pg delete shop, render pg suspend shop --confirm]

  - name: service-delete
    severity: critical
    group: hosting.render
    match:
      - {program: render, command: services|service delete, flags: --confirm|--id}
      - {http: {method: DELETE, host: api.render.com, path: [/v1/services/*, /v1/projects/*, /v1/environments/*], unless_path: [/v1/services/*/*, /v1/projects/*/*, /v1/environments/*/*]}}
    reason: Deletes the service or project, with its disks and environment variables.
    advice: Suspend the service, and leave the deletion to the user.
    blocks: [render services delete srv-1 --confirm, "curl -X DELETE https://api.render.com/v1/services/srv-1"]
    allows: [render services, "curl -X DELETE https://api.render.com/v1/services/srv-1/env-vars/DEBUG"]

  - name: env-replace
    severity: high
    match:
      - {http: {method: PUT, host: api.render.com, path: [/v1/services/*/env-vars, /v1/services/*/secret-files]}}
      - {http: {method: DELETE, host: api.render.com, path: /v1/env-groups/*, unless_path: /v1/env-groups/*/*}}
    reason: Deletes every variable or secret file that the request does not list.
    advice: Set the variable that you mean at env-vars/NAME, which keeps the others.
    blocks: ["curl -X PUT https://api.render.com/v1/services/srv-1/env-vars -d @vars.json"]
    allows: ["curl -X PUT https://api.render.com/v1/services/srv-1/env-vars/DEBUG -d @value.json"]
