schema_version: 2
id: frameworks.diesel
name: Diesel
description: Database resets and reverted migrations by the Diesel CLI.

programs:
  diesel:
    options: -a|--all -n|--number= --database-url= --config-file= --migration-dir=
    harmless: [-h]

rules:
  - name: database-reset
    severity: critical
    match: {program: diesel, command: database|db reset|drop}
    reason: Deletes the database with every table in it.
    advice: Run only the pending migrations.
    blocks: [diesel database reset]
    allows: [diesel database setup]

  - name: revert-all
    severity: critical
    group: frameworks.diesel
    match: {program: diesel, command: migration revert|redo, flags: --all}
    reason: Reverts every migration, which drops every table.
    advice: Add a migration that goes forward, and leave reverting to the user.
    blocks: [diesel migration redo --all]
    allows: [diesel migration redo]

  - name: revert
    severity: high
    group: frameworks.diesel
    match: {program: diesel, command: migration revert|redo}
    reason: Reverts migrations, which drops the tables and columns that they added.
    advice: Prefer a new migration that goes forward.
    blocks: [diesel migration revert]
    allows: [diesel migration run]
