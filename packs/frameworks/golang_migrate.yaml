schema_version: 2
id: frameworks.golang_migrate
name: golang-migrate
description: Dropped schemas and reverted migrations by migrate.

programs:
  migrate:
    style: single-dash
    options: --source= --path= --database= --prefetch= --lock-timeout=
    harmless: [-h]

rules:
  - name: drop
    severity: critical
    match: {program: migrate, command: drop}
    reason: Drops every table in the database.
    advice: Mend a dirty version with migrate force, which keeps the data.
    blocks: [migrate -path db -database "$DSN" drop -f]
    allows: [migrate -path db -database "$DSN" up]

  - name: down-all
    severity: critical
    group: frameworks.golang_migrate
    match: {program: migrate, command: down, max_operands: 0, flags: --database}
    reason: With no count, reverts every migration, which drops every table.
    advice: Add a migration that goes forward, and leave reverting to the user.
    blocks: [migrate -path db -database "$DSN" down -all]
    allows: [migrate -path db -database "$DSN" down 1]

  - name: down
    severity: high
    group: frameworks.golang_migrate
    match: {program: migrate, command: down}
    reason: Reverts migrations, which drops the tables and columns that they added.
    advice: Prefer a new migration that goes forward.
    blocks: [migrate -path db -database "$DSN" down 1]
    allows: [migrate -path db -database "$DSN" version]
