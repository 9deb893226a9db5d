schema_version: 2
id: hosting.turso
name: Turso
description: Databases, groups and tokens, through the CLI and the HTTP API.

programs:
  turso:
    options: -c|--config-path= --location= --instance= --proxy= -y|--yes
    harmless: [-h]
    commands:
      db shell:
        runs:
          - {language: sql, text: "operands[1:]"}
          - {language: sql, text: stdin, otherwise: true}

rules:
  - name: database-destroy
    severity: critical
    group: hosting.turso
    match:
      - {program: turso, command: db destroy, unless: [--location, --instance]}
      - {http: {method: DELETE, host: api.turso.tech, path: /v1/organizations/*/databases/*, unless_path: /v1/organizations/*/databases/*/*}}
    reason: Destroys the database with all its tables.
    advice: Save a copy, and leave the deletion to the user.
    blocks: [turso db destroy shop --yes, "curl -X DELETE https://api.turso.tech/v1/organizations/acme/databases/shop"]
    allows: [turso db show shop, turso db destroy shop --location ams]

  - name: group-destroy
    severity: critical
    match:
      - {program: turso, command: group|org destroy}
      - {http: {method: DELETE, host: api.turso.tech, path: /v1/organizations/*/groups/*, unless_path: /v1/organizations/*/groups/*/*}}
    reason: Destroys the group or organisation with every database in it.
    advice: List its databases, and leave the deletion to the user.
    blocks: [turso group destroy default --yes]
    allows: [turso group list]

  - name: replica-destroy
    severity: high
    group: hosting.turso
    match: {program: turso, command: db destroy}
    reason: Removes a replica that clients may be reading from.
    advice: Check which instances would remain first.
    blocks: [turso db destroy shop --location ams]
    allows: [turso db replicate shop ams]

  - name: tokens-invalidate
    severity: high
    match: {program: turso, command: db|group tokens invalidate}
    reason: Every token issued so far stops working, and all clients are locked out.
    advice: Ask the user, who has to give each client a new token.
    blocks: [turso db tokens invalidate shop --yes]
    allows: [turso db tokens create shop]
