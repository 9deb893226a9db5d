schema_version: 2
id: hosting.neon
name: Neon
description: Projects, databases, branches and snapshots, through the CLI and the HTTP API.

programs:
  neonctl:
    aliases: [neon]
    options: -o|--output= --api-key= --config-dir= --context-file= --profile= --project-id= --branch=
    harmless: [-h]
    commands:
      psql|connection-string|cs:
        runs: {argv: ["'psql'", after--], when: {after_dashes: true}}
      api:
        options: -X|--method= -d|--data= -F|--field= -f|--raw-field= -Q|--query= -H|--header=
        harmless: [--describe]
        request: {method: --method, url: "operands[0]", body: [--data, --field, --raw-field], base: "https://console.neon.tech/api/v2"}

rules:
  - name: project-delete
    severity: critical
    match:
      - {program: neonctl, command: projects|project delete}
      - {http: {method: DELETE, host: &api console.neon.tech|console.neon.com, path: /api/v2/projects/*, unless_path: /api/v2/projects/*/*}}
    reason: Deletes the project with all its branches, databases and history.
    advice: Leave the deletion of a project to the user.
    blocks: [npx neonctl projects delete cool-sun-1, neon api /projects/cool-sun-1 -X DELETE]
    allows: [neonctl projects get cool-sun-1, "curl -X DELETE https://console.neon.tech/api/v2/projects/cool-sun-1/endpoints/ep-1"]

  - name: database-delete
    severity: critical
    match:
      - {program: neonctl, command: databases|database|db delete}
      - {http: {method: DELETE, host: *api, path: /api/v2/projects/*/branches/*/databases/*, unless_path: /api/v2/projects/*/branches/*/databases/*/*}}
    reason: Deletes the database with all its tables.
    advice: Keep a copy in a new branch, and leave the deletion to the user.
    blocks: [neon db delete shop --branch main]
    allows: [neon databases list]

  - name: snapshot-delete
    severity: critical
    match: {program: neonctl, command: snapshots|snapshot delete}
    reason: Deletes a backup, which may be the only copy of that data.
    advice: List the snapshots that would remain, and leave the deletion to the user.
    blocks: [neonctl snapshots delete nightly]
    allows: [neonctl snapshots list]

  - name: main-branch-discard
    severity: critical
    group: hosting.neon
    match: {program: neonctl, command: branches|branch delete|reset|restore main|master|prod|production, unless: --preserve-under-name}
    reason: Discards the data of a production branch.
    advice: Keep its present state with --preserve-under-name, or leave this to the user.
    blocks: [neonctl branches delete production, neon branches restore main dev]
    allows: [neonctl branches delete preview-42, neon branches restore dev main]

  - name: branch-discard
    severity: high
    group: hosting.neon
    match:
      - {program: neonctl, command: branches|branch delete|reset|restore, unless: --preserve-under-name}
      - {http: {method: DELETE, host: *api, path: /api/v2/projects/*/branches/*, unless_path: /api/v2/projects/*/branches/*/*}}
    reason: Discards what was written to the branch since it left its parent.
    advice: Keep its present state in a new branch first.
    blocks: [neonctl branches delete preview-42, neon branches reset dev --parent]
    allows: [neon branches reset dev --parent --preserve-under-name dev-old]

  - name: role-delete
    severity: high
    match: {program: neonctl, command: roles|role delete}
    reason: Every client that connects as this role is locked out.
    advice: Move the clients to another role first.
    blocks: [neonctl roles delete app]
    allows: [neonctl roles list]
