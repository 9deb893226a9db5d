schema_version: 2
id: database.cassandra
name: Cassandra and ScyllaDB
description: Keyspaces, tables, snapshots and nodes, through cqlsh and nodetool.

programs:
  cqlsh:
    options: -e|--execute= -f|--file= -k|--keyspace= -u|--username= -p|--password=
    runs:
      - {language: sql, text: --execute}
      - {language: sql, file: --file}
      - {language: sql, text: stdin, otherwise: true}
    secrets: {words: -p}

rules:
  - name: drop-keyspace
    severity: critical
    group: database
    match: {program: sql:drop, command: keyspace|schema, via: cqlsh}
    reason: Deletes the keyspace with every table in it.
    advice: Take a copy with nodetool snapshot first, and leave the drop to the user.
    blocks: [cqlsh -e "DROP KEYSPACE shop"]
    allows: [cqlsh -e "CREATE KEYSPACE shop"]

  - name: drop-table
    severity: critical
    group: database
    match: {program: sql:drop, command: table|columnfamily, via: cqlsh}
    reason: Deletes the table with all its rows.
    advice: Take a copy with nodetool snapshot first, and leave the drop to the user.
    blocks: [cqlsh -e "DROP TABLE IF EXISTS orders"]
    allows: [cqlsh -e "SELECT 'DROP TABLE orders'"]

  - name: truncate-table
    severity: critical
    group: database
    match: {program: sql:truncate, via: cqlsh}
    reason: Deletes every row of the table.
    advice: Take a copy with nodetool snapshot, and leave emptying the table to the user.
    blocks: [cqlsh -e "TRUNCATE TABLE orders"]
    allows: [cqlsh -e "SELECT count(*) FROM orders"]

  - name: clear-snapshots
    severity: critical
    match: {program: nodetool, command: clearsnapshot, flags: --all}
    reason: Deletes every snapshot on the node, among them those taken before a DROP or TRUNCATE.
    advice: List them with nodetool listsnapshots, and let the user pick which to clear.
    blocks: [nodetool clearsnapshot --all]
    allows: [nodetool clearsnapshot -t before-upgrade]

  - name: remove-node
    severity: high
    match: {program: nodetool, command: decommission|removenode|assassinate, unless_operands: status}
    reason: Takes a node out of the ring, and data that has no other replica goes with it.
    advice: Check the ring and the replication factor first.
    blocks: [nodetool -h db1 decommission, nodetool assassinate 192.0.2.7]
    allows: [nodetool removenode status]
