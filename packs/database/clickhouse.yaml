schema_version: 2
id: database.clickhouse
name: ClickHouse
description: Databases, tables and partitions, through clickhouse-client.

programs:
  clickhouse-client:
    same_as: clickhouse client
  clickhouse:
    commands:
      client:
        options: -q|--query= --queries-file= -h|--host= --port= -u|--user= -d|--database= -f|--format= -C|--config-file=
        runs:
          - {language: sql, text: --query}
          - {language: sql, file: --queries-file}
          - {language: sql, text: stdin, otherwise: true}
  sql:alter:
    spot: [delete]

rules:
  - name: drop-database
    severity: critical
    group: database
    match: {program: sql:drop, command: database, via: clickhouse}
    reason: Deletes the database with every table in it.
    advice: Take a copy with BACKUP first, and leave the drop to the user.
    blocks: [clickhouse-client -q "DROP DATABASE shop"]
    allows: [clickhouse-client -q "CREATE DATABASE shop"]

  - name: drop-table
    severity: critical
    group: database
    match: {program: sql:drop, command: table, via: clickhouse}
    reason: Deletes the table with all its rows.
    advice: Rename the table instead, so that it can be brought back.
    blocks: [clickhouse-client -q "DROP TABLE IF EXISTS orders"]
    allows: [clickhouse-client -q "SELECT 'DROP TABLE orders'"]

  - name: truncate-table
    severity: critical
    group: database
    match: {program: sql:truncate, via: clickhouse}
    reason: Deletes every row of the table.
    advice: Take a copy with BACKUP, and leave emptying the table to the user.
    blocks: [clickhouse-client -q "TRUNCATE TABLE orders"]
    allows: [clickhouse-client -q "SELECT count(*) FROM orders"]

  - name: delete-without-where
    severity: critical
    group: database
    match:
      - {program: sql:delete, flags: --every-row, via: clickhouse}
      - {program: sql:alter, line: ' delete where (true|1|1 1)$', via: clickhouse}
    reason: No WHERE clause limits this DELETE, so it removes every row.
    advice: If only some rows were meant, select those with WHERE and count them first. Leave emptying the table to the user.
    blocks: [clickhouse-client -q "DELETE FROM orders WHERE 1=1", clickhouse-client -q "ALTER TABLE orders DELETE WHERE 1"]
    allows: [clickhouse-client -q "DELETE FROM orders WHERE id = 7"]

  - name: update-without-where
    severity: critical
    group: database
    match: {program: sql:update, flags: --every-row, via: clickhouse}
    reason: No WHERE clause limits this UPDATE, so it overwrites every row.
    advice: If only some rows were meant, select those with WHERE and count them first. Ask the user before changing them all.
    blocks: [clickhouse-client -q "UPDATE orders SET paid = 0"]
    allows: [clickhouse-client -q "UPDATE orders SET paid = 0 WHERE id = 7"]

  - name: http-drop
    severity: critical
    match:
      - http: {method: POST, host: &host "*:8123|*clickhouse*", body: '(?i)(^|query=)\s*(drop\s+(table|database)|truncate)\s'}
      - http: {method: POST, host: *host, query: '(?i)(^|&)query=(drop(\+|%20| )(table|database)|truncate)(\+|%20| )'}
    reason: Deletes the table or database with all its rows.
    advice: Rename or detach the table instead, so that it can be brought back.
    blocks: ["curl localhost:8123 -d 'DROP DATABASE shop'", "curl -X POST 'localhost:8123/?query=TRUNCATE+events'"]
    allows: ["curl localhost:8123 -d 'SELECT count() FROM events'"]

  - name: drop-partition
    severity: critical
    group: database
    match: {program: sql:alter, command: table ** drop partition|part, via: clickhouse}
    reason: Deletes every row in the partition.
    advice: Use DETACH PARTITION, which keeps the data on disk.
    blocks: [clickhouse client --query "ALTER TABLE events DROP PARTITION 202401"]
    allows: [clickhouse client --query "ALTER TABLE events DETACH PARTITION 202401"]
