schema_version: 2
id: frameworks.goose
name: goose
description: Reverted migrations by goose.

programs:
  goose:
    style: single-dash
    options: --dir= --table= --env=
    harmless: [-h]

rules:
  - name: reset
    severity: critical
    group: frameworks.goose
    match: {program: goose, command: [reset, down-to 0, "* * reset", "* * down-to 0"], unless_operands: sql|go}
    reason: Reverts every migration, which drops every table.
    advice: Add a migration that goes forward, and leave reverting to the user.
    blocks: [goose -dir db postgres "$DSN" reset, goose down-to 0]
    allows: [goose -dir db postgres "$DSN" up, goose create reset sql]

  - name: down
    severity: high
    group: frameworks.goose
    match: {program: goose, command: [down|down-to|redo, "* * down|down-to|redo"]}
    reason: Reverts migrations, which drops the tables and columns that they added.
    advice: Prefer a new migration that goes forward.
    blocks: [goose sqlite3 app.db down]
    allows: [goose sqlite3 app.db status]
