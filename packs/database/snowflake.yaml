schema_version: 2
id: database.snowflake
name: Snowflake
description: Databases, schemas, tables and stages, through snowsql and snow.

programs:
  snowsql:
    options: -q|--query= -f|--filename= -a|--accountname= -u|--username= -d|--dbname= -s|--schemaname= -r|--rolename= -w|--warehouse= -c|--connection= -o|--option= -D|--variable=
    runs: &statements
      - {language: sql, text: --query}
      - {language: sql, file: --filename}
      - {language: sql, text: stdin, otherwise: true}
  snow:
    options: -c|--connection|--environment= --database= --schema= --role= --warehouse=
    harmless: [-h]
    commands:
      sql:
        options: -q|--query= -f|--filename= -D|--variable=
        runs: *statements
  sql:create:
    spot: [replace database, replace schema, replace transient]

rules:
  - name: drop-database
    severity: critical
    group: database
    match: {program: sql:drop, command: database, via: &clients [snowsql, snow]}
    reason: Deletes the database with every table in it.
    advice: Keep a copy with CREATE ... CLONE first, and leave the drop to the user.
    blocks: [snowsql -q "DROP DATABASE shop"]
    allows: [snow sql -q "CREATE DATABASE shop"]

  - name: drop-schema
    severity: critical
    group: database
    match: {program: sql:drop, command: schema, via: *clients}
    reason: Deletes the schema, and with CASCADE every table in it.
    advice: List the tables in the schema, and leave the drop to the user.
    blocks: [snow sql -q "DROP SCHEMA sales CASCADE"]
    allows: [snow sql -q "CREATE SCHEMA sales"]

  - name: drop-table
    severity: critical
    group: database
    match: {program: sql:drop, command: table, via: *clients}
    reason: Deletes the table with all its rows.
    advice: Rename the table instead, so that it can be brought back.
    blocks: [snow sql -q "DROP TABLE IF EXISTS orders"]
    allows: [snow sql -q "SELECT 'DROP TABLE orders'"]

  - name: truncate-table
    severity: critical
    group: database
    match: {program: sql:truncate, via: *clients}
    reason: Deletes every row of the table.
    advice: Keep a copy with CREATE ... CLONE, and leave emptying the table to the user.
    blocks: [snow sql -q "TRUNCATE TABLE orders"]
    allows: [snow sql -q "SELECT count(*) FROM orders"]

  - name: delete-without-where
    severity: critical
    group: database
    match: {program: sql:delete, flags: --every-row, via: *clients}
    reason: No WHERE clause limits this DELETE, so it removes every row.
    advice: If only some rows were meant, select those with WHERE and count them first. Leave emptying the table to the user.
    blocks: [snow sql -q "DELETE FROM orders WHERE 1=1"]
    allows: [snow sql -q "DELETE FROM orders WHERE id = 7"]

  - name: update-without-where
    severity: critical
    group: database
    match: {program: sql:update, flags: --every-row, via: *clients}
    reason: No WHERE clause limits this UPDATE, so it overwrites every row.
    advice: If only some rows were meant, select those with WHERE and count them first. Ask the user before changing them all.
    blocks: [snow sql -q "UPDATE orders SET paid = 0"]
    allows: [snow sql -q "UPDATE orders SET paid = 0 WHERE id = 7"]

  - name: replace-database
    severity: critical
    group: database
    match: {program: sql:create, command: [or replace database|schema, or replace transient database|schema], via: *clients}
    reason: Drops the existing database or schema, with its tables, to make an empty one.
    advice: Use CREATE ... IF NOT EXISTS.
    blocks: [snow sql -q "CREATE OR REPLACE DATABASE shop"]
    allows: [snow sql -q "CREATE DATABASE IF NOT EXISTS shop"]

  - name: object-drop-data
    severity: critical
    group: database
    match: {program: snow, command: [object drop database|schema|table|stage, stage drop]}
    reason: Deletes the database, schema, table or stage with the data in it.
    advice: Look at it with snow object describe, and leave the drop to the user.
    blocks: [snow object drop database shop, snow stage drop uploads]
    allows: [snow object list database]

  - name: object-drop
    severity: high
    group: database
    match: {program: snow, command: [object drop, stage remove, app teardown]}
    reason: Deletes an object or staged files that other work may depend on.
    advice: Save its definition with snow object describe first.
    blocks: [snow object drop warehouse reporting]
    allows: [snow object describe warehouse reporting]
