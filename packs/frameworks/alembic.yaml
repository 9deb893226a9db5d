schema_version: 2
id: frameworks.alembic
name: Alembic
description: Downgrades by Alembic and Flask-Migrate.

programs:
  alembic:
    options: -c|--config= -n|--name= -x= --tag=
    harmless: [-h, --sql]
  flask:
    commands:
      db downgrade:
        options: -d|--directory= -x|--x-arg= --tag=
        harmless: [--sql]

rules:
  - name: downgrade-base
    severity: critical
    group: frameworks.alembic
    match:
      - {program: alembic, command: downgrade base|*@base}
      - {program: flask, command: db downgrade base|*@base}
    reason: Reverts every migration, which drops every table.
    advice: Add a migration that goes forward, and leave reverting to the user.
    blocks: [alembic -c app.ini downgrade base, flask --app shop db downgrade base]
    allows: [alembic downgrade -1, alembic downgrade head:base --sql]

  - name: downgrade
    severity: high
    group: frameworks.alembic
    match:
      - {program: alembic, command: downgrade}
      - {program: flask, command: db downgrade}
    reason: Reverts migrations, which drops the tables and columns that they added.
    advice: Read the SQL with --sql first, and prefer a new revision that goes forward.
    blocks: [alembic downgrade -1]
    allows: [alembic upgrade head]
