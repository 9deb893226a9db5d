schema_version: 2
id: frameworks.django
name: Django
description: Management commands that empty or drop the database.

programs:
  manage.py:
    aliases: [django-admin, django-admin.py, django]
    options: --settings= --pythonpath= --database= -v|--verbosity=
    harmless: [-h]
    commands:
      migrate:
        harmless: [--plan, --check, --fake]
      shell|shell_plus:
        options: -c|--command=
        runs:
          - {language: python, text: --command}
          - {language: python, text: stdin, otherwise: true}
      sqlflush:
        prints: {text: ";TRUNCATE {};"}
      dbshell:
        runs: {language: sql, text: stdin}

rules:
  - name: flush
    severity: critical
    match: {program: manage.py, command: flush}
    reason: Deletes every row of every table.
    advice: See what it would run with sqlflush, and leave the flush to the user.
    blocks: [python manage.py flush --noinput, django-admin flush, python -m django flush]
    allows: [python manage.py sqlflush, python manage.py test flush]

  - name: reset-db
    severity: critical
    match: {program: manage.py, command: reset_db|reset_schema}
    reason: Drops the database or its schema with every table.
    advice: Bring the schema up to date with migrate, or point the settings at a new database.
    blocks: [./manage.py reset_db --noinput]
    allows: [./manage.py migrate]

  - name: migrate-zero
    severity: critical
    match: {program: manage.py, command: migrate * zero}
    reason: Reverts every migration of the app, which drops its tables.
    advice: Add a migration that goes forward, and leave reverting to the user.
    blocks: [python manage.py migrate orders zero]
    allows: [python manage.py migrate orders 0004, python manage.py migrate orders zero --plan]

  - name: delete-all
    severity: critical
    # A call's name does not tell `all()` from `filter(...)`, so this reads the code's text.
    match:
      - {program: manage.py, command: shell|shell_plus, line: &whole-model '\.objects\.all\(\)\.delete\(\)'}
      - {program: manage.py, command: shell|shell_plus, input: *whole-model}
    reason: Deletes every row of the model's table, and the rows that cascade from them.
    advice: If only some records were meant, filter for those and count them first. Leave emptying the table to the user.
    blocks: [python manage.py shell -c "Order.objects.all().delete()"]
    allows: [python manage.py shell -c "Order.objects.filter(id=7).delete()"]
