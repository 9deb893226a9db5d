schema_version: 2
id: frameworks.knex
name: Knex and Lucid
description: Reverted migrations and wiped databases, through knex and AdonisJS's ace.

programs:
  knex:
    options: --knexfile= --env= --cwd=
    harmless: [-h]
  ace:
    options: -c|--connection= --batch=
    harmless: [--dry-run]

rules:
  - name: rollback-all
    severity: critical
    group: frameworks.knex
    match:
      - {program: knex, command: migrate:rollback, flags: --all}
      - {program: ace, command: migration:reset|migration:refresh}
      - {program: ace, command: migration:rollback, flags: --batch=0}
    reason: Reverts every migration, which drops every table.
    advice: Add a migration that goes forward, and leave reverting to the user.
    blocks: [npx knex migrate:rollback --all, node ace migration:refresh]
    allows: [npx knex migrate:rollback, node ace migration:reset --dry-run]

  - name: wipe
    severity: critical
    match: {program: ace, command: db:wipe|db:truncate|migration:fresh}
    reason: Drops or empties every table.
    advice: Run only the pending migrations.
    blocks: [node ace migration:fresh --seed]
    allows: [node ace migration:run]

  - name: rollback
    severity: high
    group: frameworks.knex
    match: {program: [knex, ace], command: migrate:rollback|migrate:down|migration:rollback}
    reason: Reverts migrations, which drops the tables and columns that they added.
    advice: Prefer a new migration that goes forward.
    blocks: [npx knex migrate:down]
    allows: [npx knex migrate:latest]
