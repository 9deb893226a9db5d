schema_version: 2
id: frameworks.sequelize
name: Sequelize
description: Dropped databases, reverted migrations and forced syncs.

programs:
  sequelize:
    aliases: [sequelize-cli]
    options: --env= --config= --url= --to=
  javascript:*.sync:
    spot: ["sync({force", "sync({ force"]

rules:
  - name: db-drop
    severity: critical
    match: {program: sequelize, command: db:drop}
    reason: Deletes the database with every table in it.
    advice: Run only the pending migrations.
    blocks: [npx sequelize-cli db:drop]
    allows: [npx sequelize-cli db:create]

  - name: undo-all
    severity: critical
    group: frameworks.sequelize
    match: {program: sequelize, command: db:migrate:undo:all, unless: --to}
    reason: Reverts every migration, which drops every table.
    advice: Add a migration that goes forward, and leave reverting to the user.
    blocks: [npx sequelize db:migrate:undo:all]
    allows: [npx sequelize db:migrate:undo]

  - name: sync-force
    severity: critical
    match: {program: javascript:*.sync, flags: --force=true, max_operands: 0}
    reason: Drops every model's table before creating it again.
    advice: Change the schema with a migration, or call sync() without force.
    blocks: ['node -e "sequelize.sync({ force: true })"']
    allows: ['node -e "sequelize.sync({ force: false })"']

  - name: undo
    severity: high
    group: frameworks.sequelize
    match: {program: sequelize, command: db:migrate:undo|db:migrate:undo:all|db:seed:undo|db:seed:undo:all}
    reason: Reverts migrations or seeds, which deletes the tables, columns or rows that they added.
    advice: Prefer a new migration that goes forward.
    blocks: [npx sequelize db:migrate:undo]
    allows: [npx sequelize db:migrate]
