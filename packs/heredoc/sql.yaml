schema_version: 2
id: heredoc.sql
name: SQL clients' own commands
description: The shell commands and files that an SQL script tells its client to run.
wholly_on: true
order: last

programs:
  sql:system:
    spot: ['\!', "!!", .shell, "system "]
    runs: {text: "operands[0]"}
  sql:source:
    spot: ['\i', '\. ', .read, ":r ", "source "]
    runs: {language: sql, file: "operands[0]"}
