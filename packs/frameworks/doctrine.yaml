schema_version: 2
id: frameworks.doctrine
name: Doctrine
description: Dropped databases and schemas, and fixture loads, through Symfony's console.

programs:
  console:
    aliases: [doctrine, doctrine-migrations]
    options: -e|--env= -f|--force --em= -c|--connection=
    harmless: [-h, --dry-run]
    commands:
      dbal:run-sql|doctrine:query:sql:
        runs: {language: sql, text: operands}
  symfony:
    roles: launcher
    commands:
      console:
        command_at: 0
        runs: {argv: ["'console'", operands]}

# The console takes any prefix of each part of a name: d:d:d is doctrine:database:drop.
rules:
  - name: database-drop
    severity: critical
    match: {program: console, command: d*:d*:d|d*:d*:dr*|d*:s*:d|d*:s*:dr*|orm:schema-tool:drop, flags: --force}
    reason: Drops the database, or every table in it.
    advice: Run only the pending migrations.
    blocks: [php bin/console doctrine:database:drop --force, symfony console d:s:d -f]
    allows: [php bin/console doctrine:schema:drop --dump-sql]

  - name: fixtures-load
    severity: critical
    match: {program: console, command: d*:f*:l*|hautelook:fixtures:load, unless: --append}
    reason: Empties every table before loading the fixtures.
    advice: Add the fixtures to the existing rows with --append.
    instead: "{call without --purge-with-truncate} --append"
    blocks: [bin/console doctrine:fixtures:load -n]
    allows: [bin/console doctrine:fixtures:load --append]

  - name: migrate-to-first
    severity: critical
    match: {program: console, command: d*:m*:m*|migrations:migrate|migrate first|0}
    reason: Reverts every migration, which drops every table.
    advice: Add a migration that goes forward, and leave reverting to the user.
    blocks: [php bin/console doctrine:migrations:migrate first]
    allows: [php bin/console doctrine:migrations:migrate]

  - name: schema-update-force
    severity: high
    match: {program: console, command: d*:s*:u*|orm:schema-tool:update, flags: --force}
    reason: Drops the tables and columns that the entities no longer have, with their data.
    advice: Read the SQL first, and apply it as a migration.
    blocks: [php bin/console doctrine:schema:update --force]
    allows: [php bin/console doctrine:schema:validate]
