schema_version: 2
id: frameworks.liquibase
name: Liquibase
description: Drop-all and rollbacks, through the Liquibase CLI and its Maven plugin.

programs:
  liquibase:
    harmless: [-h]
    commands:
      execute-sql|executeSql:
        options: --sql= --sql-file|--sqlFile=
        runs:
          - {language: sql, text: --sql}
          - {language: sql, file: --sql-file}

rules:
  - name: drop-all
    severity: critical
    match:
      - {program: liquibase, command: drop-all|dropAll}
      - {program: mvn, operands: liquibase:dropAll}
    reason: Drops every table and other object that the database user owns.
    advice: See which changesets are pending, and apply only those.
    blocks: [liquibase --defaults-file=db.properties drop-all, mvn liquibase:dropAll]
    allows: [liquibase update]

  - name: rollback
    severity: high
    match:
      - {program: liquibase, command: rollback|rollback-count|rollbackCount|rollback-to-date|rollbackToDate|rollback-one-changeset|rollback-one-update}
      - {program: mvn, operands: liquibase:rollback}
    reason: Reverts changesets, which drops the tables and columns that they added.
    advice: Read the SQL first with the matching -sql command, such as rollback-count-sql.
    blocks: [liquibase rollback-count 2]
    allows: [liquibase rollback-count-sql 2]
