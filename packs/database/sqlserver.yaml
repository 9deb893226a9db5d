schema_version: 2
id: database.sqlserver
name: SQL Server
description: Databases and tables, through sqlcmd and Invoke-Sqlcmd.

programs:
  sqlcmd:
    aliases: [osql, mssql-cli]
    options: -Q|--query= -q|--initial-query= -i|--input-file= -S|--server= -d|--database-name= -U|--user-name= -P|--password= -o|--output-file= -v= -h= -s=
    runs:
      - {language: sql, dialect: tsql, text: [--query, --initial-query]}
      - {language: sql, dialect: tsql, file: --input-file, encoding: comma-list}
      - {language: sql, dialect: tsql, text: stdin, otherwise: true}
    commands:
      query:
        options: -t|--text=
        runs: {language: sql, dialect: tsql, text: [operands, --text]}
    secrets: {words: -P}
  bcp: {options: -P=, secrets: {words: -P}}
  powershell:invoke-sqlcmd:
    style: powershell
    options: --query= --inputfile= --serverinstance= --database= --username= --password= --connectionstring= --credential= --accesstoken= --querytimeout= --variable=
    runs:
      - {language: sql, dialect: tsql, text: [--query, "operands[0]"]}
      - {language: sql, dialect: tsql, file: --inputfile}

rules:
  - name: drop-database
    severity: critical
    group: database
    match: {program: sql:drop, command: database, via: &clients [sqlcmd, powershell:invoke-sqlcmd]}
    reason: Deletes the database with every table in it.
    advice: Take a copy with BACKUP DATABASE first, and leave the drop to the user.
    blocks: [sqlcmd -d Shop -Q "DROP DATABASE shop", powershell> Invoke-Sqlcmd -ServerInstance db -Query "DROP DATABASE shop"]
    allows: [sqlcmd -d Shop -Q "CREATE DATABASE shop"]

  # A name that starts with # is a temporary table.
  - name: drop-table
    severity: critical
    group: database
    match: {program: sql:drop, command: table, line: " [^#]", via: *clients}
    reason: Deletes the table with all its rows.
    advice: Rename the table instead, so that it can be brought back.
    blocks: [sqlcmd -d Shop -Q "DROP TABLE IF EXISTS orders", 'sqlcmd -Q "DROP TABLE #scratch, orders"', sqlcmd -Q "DROP TABLE $TABLE"]
    allows: [sqlcmd -d Shop -Q "SELECT 'DROP TABLE orders'", 'sqlcmd -Q "DROP TABLE IF EXISTS #scratch"']

  - name: truncate-table
    severity: critical
    group: database
    match: {program: sql:truncate, via: *clients}
    reason: Deletes every row of the table.
    advice: Take a copy with BACKUP DATABASE, and leave emptying the table to the user.
    blocks: [sqlcmd -d Shop -Q "TRUNCATE TABLE orders"]
    allows: [sqlcmd -d Shop -Q "SELECT count(*) FROM orders"]

  - name: delete-without-where
    severity: critical
    group: database
    match: {program: sql:delete, flags: --every-row, via: *clients}
    reason: No WHERE clause limits this DELETE, so it removes every row.
    advice: If only some rows were meant, select those with WHERE and count them first. Leave emptying the table to the user.
    blocks: [sqlcmd -d Shop -Q "DELETE FROM orders WHERE 1=1"]
    allows: [sqlcmd -d Shop -Q "DELETE FROM orders WHERE id = 7"]

  - name: update-without-where
    severity: critical
    group: database
    match: {program: sql:update, flags: --every-row, via: *clients}
    reason: No WHERE clause limits this UPDATE, so it overwrites every row.
    advice: If only some rows were meant, select those with WHERE and count them first. Ask the user before changing them all.
    blocks: [sqlcmd -d Shop -Q "UPDATE orders SET paid = 0"]
    allows: [sqlcmd -d Shop -Q "UPDATE orders SET paid = 0 WHERE id = 7"]

  - name: restore-replace
    severity: critical
    match: {program: sql:restore, command: database, operands: replace, via: *clients}
    reason: Overwrites the live database with a backup, so all that was written since is lost.
    advice: Restore under a new name, with MOVE for its files.
    blocks: [sqlcmd -Q "RESTORE DATABASE Shop FROM DISK = 'shop.bak' WITH REPLACE"]
    allows: [sqlcmd -Q "RESTORE DATABASE ShopCopy FROM DISK = 'shop.bak'"]
