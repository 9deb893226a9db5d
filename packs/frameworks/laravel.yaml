schema_version: 2
id: frameworks.laravel
name: Laravel
description: Artisan commands that drop or rebuild the database.

programs:
  artisan:
    options: --env= --database= --path=
    harmless: [-h, --pretend]
    commands:
      tinker:
        options: --execute=
        runs:
          - {language: php, text: --execute}
          - {language: php, text: stdin, otherwise: true}
  sail:
    commands:
      artisan|art|a:
        command_at: 0
        runs: {argv: ["'artisan'", operands], host: container}
      php:
        command_at: 0
        runs: {argv: ["'php'", operands], host: container}
      run:
        command_at: 0
        runs: {argv: operands, host: container}
      exec:
        command_at: 1
        runs: {argv: "operands[1:]", host: container}

rules:
  - name: migrate-fresh
    severity: critical
    match: {program: artisan, command: migrate:fresh|*:migrate-fresh}
    reason: Drops every table, then runs the migrations again. With --env it still falls back to .env when that file is missing.
    advice: Run only the pending migrations.
    blocks: [php artisan migrate:fresh --seed, ./vendor/bin/sail artisan migrate:fresh]
    allows: [php artisan migrate, php artisan help migrate:fresh]

  - name: migrate-reset
    severity: critical
    match: {program: artisan, command: migrate:reset|migrate:refresh, unless: --step}
    reason: Reverts every migration, which drops every table.
    advice: Run only the pending migrations, and leave reverting to the user.
    blocks: [php artisan migrate:refresh, php artisan migrate:reset --force]
    allows: [php artisan migrate:reset --pretend]

  - name: db-wipe
    severity: critical
    match: {program: artisan, command: db:wipe}
    reason: Drops every table, view and type.
    advice: Look at what the database holds, and leave the wipe to the user.
    blocks: [php artisan db:wipe --force]
    allows: [php artisan db:seed]

  - name: model-truncate
    severity: critical
    match: {program: php:*.truncate, via: artisan, line: ^$}
    reason: Deletes every row of the table.
    advice: Count the records, and leave emptying the table to the user.
    blocks: [php artisan tinker --execute "Order::truncate();"]
    allows: [php artisan tinker --execute "Order::count();"]

  - name: migrate-rollback
    severity: high
    match:
      - {program: artisan, command: migrate:rollback}
      - {program: artisan, command: migrate:refresh, flags: --step}
    reason: Reverts migrations, which drops the tables and columns that they added.
    advice: Read the SQL first, and prefer a new migration that goes forward.
    blocks: [php artisan migrate:rollback --step=2]
    allows: [php artisan migrate:rollback --pretend]

  - name: queue-clear
    severity: high
    match: {program: artisan, command: queue:clear|queue:flush|horizon:clear}
    reason: Deletes the waiting or failed jobs.
    advice: Look at the jobs first, and leave clearing them to the user.
    blocks: [php artisan queue:clear redis]
    allows: [php artisan queue:restart]
