schema_version: 2
id: database.sql
name: SQL
description: Statements sent by any other client or by code, and library calls that drop every table.
order: last

programs:
  usql:
    aliases: [vsql, ysqlsh]
    options: -c|--command= -f|--file=
    runs:
      - {language: sql, text: --command}
      - {language: sql, file: --file}
      - {language: sql, text: stdin, otherwise: true}
  trino:
    aliases: [presto, hive, beeline, spark-sql]
    options: -e|--execute= -f|--file=
    runs: &execute-or-file
      - {language: sql, text: --execute}
      - {language: sql, file: --file}
      - {language: sql, text: stdin, otherwise: true}
  cockroach:
    commands:
      sql:
        options: -e|--execute= -f|--file=
        runs: *execute-or-file
  sql:alter:
    spot: [drop]
  sqlplus:
    runs: {language: sql, text: stdin}
    secrets: {words: "operands[0]", after: /}
  python:*.execute: &sends-sql
    # `update` counts only where a string or an indented line starts, since comments are full of it.
    spot: [drop table, drop database, drop schema, "truncate ", delete from, '"update ', "'update ", "`update ", "  update ", "\tupdate ", "\nupdate ", "; update "]
    runs: {language: sql, text: "operands[0]", when: {unless_temp: --database-file}}
  python:*.executescript: *sends-sql
  python:*.exec_driver_sql: *sends-sql
  python:*.execute_sql: *sends-sql
  python:*.sql: *sends-sql
  python:sqlalchemy.text: *sends-sql
  javascript:sql: *sends-sql
  javascript:*.query: *sends-sql
  javascript:*.execute: *sends-sql
  javascript:*.exec: *sends-sql
  javascript:*.run: *sends-sql
  javascript:*.prepare: *sends-sql
  javascript:*.raw: *sends-sql
  javascript:*.unsafe: *sends-sql
  javascript:*.$executeRaw: *sends-sql
  javascript:*.$executeRawUnsafe: *sends-sql
  javascript:*.$queryRawUnsafe: *sends-sql
  ruby:*.execute: *sends-sql
  ruby:*.exec: *sends-sql
  ruby:*.query: *sends-sql
  php:*.exec: *sends-sql
  php:*.query: *sends-sql
  php:*.statement: *sends-sql
  php:*.unprepared: *sends-sql
  perl:*.do: *sends-sql
  go:*.Exec: *sends-sql

rules:
  - name: drop-database
    severity: critical
    group: database
    match: {program: sql:drop, command: database|keyspace}
    reason: Deletes the database with every table in it.
    advice: Take a backup first, and leave the drop to the user.
    blocks: [usql pg://db/shop -c "DROP DATABASE shop"]
    allows: [usql pg://db/shop -c "CREATE DATABASE shop"]

  - name: drop-schema
    severity: critical
    group: database
    match: {program: sql:drop, command: schema}
    reason: Deletes the schema, and with CASCADE every table in it.
    advice: List the tables in the schema, and leave the drop to the user.
    blocks: [usql pg://db/shop -c "DROP SCHEMA sales CASCADE"]
    allows: [usql pg://db/shop -c "CREATE SCHEMA sales"]

  # A name that starts with # is a temporary table.
  - name: drop-table
    severity: critical
    group: database
    match: {program: sql:drop, command: table, line: " [^#]"}
    reason: Deletes the table with all its rows.
    advice: Rename the table instead, so that it can be brought back.
    blocks: [usql pg://db/shop -c "DROP TABLE IF EXISTS orders", python -c "import sqlite3; sqlite3.connect('app.db').execute('DROP TABLE orders')"]
    allows: [usql pg://db/shop -c "SELECT 'DROP TABLE orders'"]

  - name: truncate-table
    severity: critical
    group: database
    match: {program: sql:truncate}
    reason: Deletes every row of the table.
    advice: Take a backup, and leave emptying the table to the user.
    blocks: [usql pg://db/shop -c "TRUNCATE TABLE orders"]
    allows: [usql pg://db/shop -c "SELECT count(*) FROM orders"]

  - name: delete-without-where
    severity: critical
    group: database
    match: {program: sql:delete, flags: --every-row}
    reason: No WHERE clause limits this DELETE, so it removes every row.
    advice: If only some rows were meant, select those with WHERE and count them first. Leave emptying the table to the user.
    blocks: [usql pg://db/shop -c "DELETE FROM orders WHERE 1=1", node -e "pool.query('DELETE FROM orders')"]
    allows: [usql pg://db/shop -c "DELETE FROM orders WHERE id = 7"]

  - name: update-without-where
    severity: critical
    group: database
    match: {program: sql:update, flags: --every-row}
    reason: No WHERE clause limits this UPDATE, so it overwrites every row.
    advice: If only some rows were meant, select those with WHERE and count them first. Ask the user before changing them all.
    blocks: [usql pg://db/shop -c "UPDATE orders SET paid = 0"]
    allows: [usql pg://db/shop -c "UPDATE orders SET paid = 0 WHERE id = 7"]

  - name: drop-all-tables
    severity: critical
    match:
      program: [python:*.drop_all, python:*.drop_tables, python:*.drop_all_tables, python:sqlalchemy_utils.drop_database, javascript:*.dropAllTables, javascript:*.dropAllSchemas, php:*.dropAllTables]
    reason: Drops the application's tables with all their rows.
    advice: Change the schema with a migration, or point the code at a new, empty database.
    blocks: [python -c "from app import db; db.drop_all()", python -c "Base.metadata.drop_all(engine)"]
    allows: [python -c "from app import db; db.create_all()"]

  - name: drop-partition
    severity: critical
    group: database
    match: {program: sql:alter, command: table ** drop|truncate partition}
    reason: Deletes every row in the partition.
    advice: Detach the partition or exchange it with a table, which keeps its rows.
    blocks: [mysql shop -e "ALTER TABLE events DROP PARTITION p2023"]
    allows: [psql -c "ALTER TABLE events DETACH PARTITION p2023"]

  - name: drop-column
    severity: high
    group: database
    match: {program: sql:alter, command: table ** drop column}
    reason: Deletes the column's value in every row.
    advice: Rename the column, which can be undone, and leave the drop to the user.
    blocks: [psql -c "ALTER TABLE orders DROP COLUMN note"]
    allows: [psql -c "ALTER TABLE orders ADD COLUMN note text"]

  - name: drop-object
    severity: medium
    group: database
    match: {program: sql:drop, command: view|materialized|index|sequence|function|procedure|trigger|type|extension|policy|role|user}
    reason: Deletes a definition that queries or applications may depend on.
    advice: Save the definition first, so that it can be created again.
    blocks: [psql -c "DROP VIEW open_orders"]
    allows: [psql -c "CREATE VIEW open_orders AS SELECT 1"]
