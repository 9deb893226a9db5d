schema_version: 2
id: frameworks.prisma
name: Prisma
description: Resets and lossy schema pushes by the Prisma CLI.

programs:
  prisma:
    options: --schema= --config= --url= --name=
    harmless: [-h]
    commands:
      db execute:
        options: --file=
        runs:
          - {language: sql, file: --file}
          - {language: sql, text: stdin, otherwise: true}

rules:
  - name: migrate-reset
    severity: critical
    match: {program: prisma, command: migrate reset}
    reason: Drops the database's schema with all its data, then runs the migrations again.
    advice: Find the drift, and mend it with a new migration or prisma migrate resolve.
    blocks: [npx prisma migrate reset --force, pnpm exec prisma migrate reset]
    allows: [npx prisma migrate deploy, npx prisma migrate reset -h]

  - name: db-push-force-reset
    severity: critical
    match: {program: prisma, command: db push, flags: --force-reset}
    reason: Drops every table before pushing the schema.
    advice: Push without --force-reset, which stops before any loss.
    instead: "{call without --force-reset --accept-data-loss}"
    blocks: [npx prisma db push --force-reset]
    allows: [npx prisma db push]

  - name: db-push-accept-data-loss
    severity: critical
    match: {program: prisma, command: db push, flags: --accept-data-loss}
    reason: Drops the tables and columns that the schema no longer names, with their data.
    advice: Push without --accept-data-loss, and show the user the warnings.
    blocks: [npx prisma db push --accept-data-loss]
    allows: [npx prisma db push --skip-generate]

  - name: shadow-is-main-database
    severity: critical
    match:
      program: prisma
      command: migrate diff
      source: '--shadow-database-url[ =]+"?\$(\{|env:)?(PROD_|PRODUCTION_)?(DATABASE_URL|DIRECT_URL|POSTGRES_URL)(_PROD|_UNPOOLED|_NON_POOLING)?\b'
    reason: Prisma empties the shadow database before it replays migrations, and this is the application's own database.
    advice: Give it a new, empty database as the shadow.
    blocks: [prisma migrate diff --from-migrations m --to-empty --shadow-database-url "$DATABASE_URL"]
    allows: [prisma migrate diff --from-migrations m --to-url "$DATABASE_URL" --shadow-database-url "$SHADOW_DATABASE_URL"]

  - name: db-drop
    severity: critical
    match: {program: prisma, command: db drop}
    reason: Deletes the database with every table in it.
    advice: Point DATABASE_URL at a new, empty database instead.
    blocks: [prisma db drop --force --preview-feature]
    allows: [prisma db pull]
