schema_version: 2
id: hosting.planetscale
name: PlanetScale
description: Databases, branches and backups, through pscale and the HTTP API.

programs:
  pscale:
    options: --org= -f|--format= --api-token= --service-token= --service-token-id= --config= --force --debug
    harmless: [-h]
    commands:
      shell:
        runs: {language: sql, text: stdin}
      sql:
        options: --query=
        runs: {language: sql, text: --query}
      connect:
        options: --execute=
        runs: {language: bash, text: --execute}

rules:
  - name: database-delete
    severity: critical
    match:
      - {program: pscale, command: [database|db delete|rm, keyspace delete]}
      - {http: {method: DELETE, host: api.planetscale.com, path: /v1/organizations/*/databases/*, unless_path: /v1/organizations/*/databases/*/*}}
    reason: Deletes the database with all its branches and backups.
    advice: Save it with pscale database dump, and leave the deletion to the user.
    blocks: [pscale database delete shop --force, "curl -X DELETE https://api.planetscale.com/v1/organizations/acme/databases/shop"]
    allows: [pscale database show shop, "curl -X DELETE https://api.planetscale.com/v1/organizations/acme/databases/shop/webhooks/1"]

  - name: backup-delete
    severity: critical
    match: {program: pscale, command: backup delete|rm}
    reason: Deletes a backup, which may be the only copy of that data.
    advice: List the backups that would remain, and leave the deletion to the user.
    blocks: [pscale backup delete shop main 1234]
    allows: [pscale backup list shop main]

  - name: main-branch-delete
    severity: critical
    group: hosting.planetscale
    match: {program: pscale, command: branch delete|rm * main|master|prod|production}
    reason: Deletes a production branch with all its data.
    advice: Leave the deletion of a production branch to the user.
    blocks: [pscale branch delete shop main --force]
    allows: [pscale branch delete shop add-index]

  - name: branch-delete
    severity: high
    group: hosting.planetscale
    match: {program: pscale, command: branch delete|rm}
    reason: Deletes the branch with its data and any schema change not yet deployed.
    advice: Check what the branch changes first.
    blocks: [pscale branch delete shop add-index]
    allows: [pscale branch create shop add-index]

  - name: credential-delete
    severity: high
    match: {program: pscale, command: password|role|service-token delete|rm}
    reason: Every client that uses this credential is locked out.
    advice: Move the clients to a new credential first.
    blocks: [pscale password delete shop main 1234]
    allows: [pscale password list shop main]
