schema_version: 2
id: frameworks.sqlx
name: SQLx and SeaORM
description: Database resets and reverted migrations by sqlx and sea-orm-cli.

programs:
  sqlx:
    options: -D|--database-url= --source= --target-version=
    harmless: [-h, --dry-run]
  cargo:
    commands:
      sqlx:
        command_at: 0
        runs: {argv: ["'sqlx'", operands]}
  sea-orm-cli:
    harmless: [-h]

rules:
  - name: database-drop
    severity: critical
    match:
      - {program: sqlx, command: database|db drop|reset}
      - {program: sea-orm-cli, command: migrate fresh}
    reason: Deletes the database, or every table in it.
    advice: Run only the pending migrations.
    blocks: [sqlx database reset -y, cargo sqlx db drop, sea-orm-cli migrate fresh]
    allows: [sqlx database create]

  - name: revert-all
    severity: critical
    group: frameworks.sqlx
    match:
      - {program: sqlx, command: migrate|mig revert, flags: --target-version=0}
      - {program: sea-orm-cli, command: migrate reset|refresh}
    reason: Reverts every migration, which drops every table.
    advice: Add a migration that goes forward, and leave reverting to the user.
    blocks: [sqlx migrate revert --target-version 0]
    allows: [sqlx migrate revert]

  - name: revert
    severity: high
    group: frameworks.sqlx
    match: {program: [sqlx, sea-orm-cli], command: migrate|mig revert|down}
    reason: Reverts migrations, which drops the tables and columns that they added.
    advice: Prefer a new migration that goes forward.
    blocks: [sqlx migrate revert]
    allows: [sqlx migrate run]
