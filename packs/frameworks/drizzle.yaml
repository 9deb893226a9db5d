schema_version: 2
id: frameworks.drizzle
name: Drizzle
description: Lossy schema pushes and dropped migrations by drizzle-kit.

programs:
  drizzle-kit:
    options: --config= --dialect= --schema= --url=
    harmless: [-h, --explain]

rules:
  - name: push-force
    severity: critical
    match: {program: drizzle-kit, command: push|push:*, flags: --force}
    reason: Accepts every statement that loses data, dropped and truncated tables among them.
    advice: Generate a migration, and read its SQL before applying it.
    blocks: [npx drizzle-kit push --force]
    allows: [npx drizzle-kit push, npx drizzle-kit migrate]

  - name: drop
    severity: high
    match: {program: drizzle-kit, command: drop}
    reason: Deletes a migration file and its snapshot, which databases may already have applied.
    advice: Undo the change with a new migration.
    blocks: [npx drizzle-kit drop]
    allows: [npx drizzle-kit check]

  - name: seed-reset
    severity: critical
    match: {program: javascript:drizzle-seed.reset}
    reason: Empties every table in the schema.
    advice: Seed a new, empty database instead.
    blocks: ['node -e "const {reset} = require(''drizzle-seed''); reset(db, schema)"']
    allows: ['node -e "const {seed} = require(''drizzle-seed''); seed(db, schema)"']
