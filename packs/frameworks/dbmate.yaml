schema_version: 2
id: frameworks.dbmate
name: dbmate
description: Dropped databases and reverted migrations by dbmate.

programs:
  dbmate:
    options: -u|--url= -e|--env= --env-file= -d|--migrations-dir= -s|--schema-file=
    harmless: [-h]

rules:
  - name: drop
    severity: critical
    match: {program: dbmate, command: drop}
    reason: Deletes the database with every table in it.
    advice: Run only the pending migrations.
    blocks: [dbmate -e TEST_URL drop]
    allows: [dbmate new drop]

  - name: rollback
    severity: high
    match: {program: dbmate, command: rollback|down}
    reason: Reverts the latest migration, which drops the tables and columns that it added.
    advice: Prefer a new migration that goes forward.
    blocks: [dbmate rollback]
    allows: [dbmate up]
