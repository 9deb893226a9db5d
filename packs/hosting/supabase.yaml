schema_version: 2
id: hosting.supabase
name: Supabase
description: Projects, databases, branches and storage, through the CLI and the HTTP APIs.

programs:
  supabase:
    options: >-
      --workdir= --profile= -o|--output= --network-id= --project-ref= --db-url= --remote=? --linked --local --yes
      --debug --experimental -r|--recursive
    harmless: [-h]
    commands:
      db query:
        options: -f|--file=
        harmless: [--read-only]
        runs:
          - {language: sql, text: operands}
          - {language: sql, file: --file}
          - {language: sql, text: stdin, otherwise: true}

rules:
  - name: db-reset-remote
    severity: critical
    group: hosting.supabase
    match: {program: supabase, command: [db reset, migration|migrations down], flags: --linked|--remote|--db-url|--project-ref}
    reason: Drops every table of the hosted database, with its rows, and replays the migrations.
    advice: Apply only the pending migrations with supabase db push.
    blocks: [bunx supabase db reset --linked, supabase db reset --remote, "supabase migration down --db-url postgres://db.example.test/app"]
    allows: [supabase db push --linked, supabase db reset]

  - name: db-reset-local
    severity: critical
    group: hosting.supabase
    match:
      - {program: supabase, command: [db reset, migration|migrations down]}
      - {program: supabase, command: stop, flags: --no-backup}
    reason: Discards the local database. Only what the migrations and seed files hold comes back.
    advice: Apply only the pending migrations, or save the rows with supabase db dump --local --data-only.
    blocks: [supabase db reset, supabase stop --no-backup]
    allows: [supabase migration up, supabase stop]

  - name: project-delete
    severity: critical
    match:
      - {program: supabase, command: projects delete}
      - {http: {method: DELETE, host: api.supabase.com, path: /v1/projects/*, unless_path: /v1/projects/*/*}}
    reason: Deletes the project with its database, files, users and backups.
    advice: Pause the project in the dashboard, and leave its deletion to the user.
    blocks: [supabase projects delete abcdefgh, "curl -X DELETE https://api.supabase.com/v1/projects/$REF"]
    allows: [supabase projects list, "curl -X DELETE https://api.supabase.com/v1/projects/abcdefgh/functions/hello"]

  - name: backup-restore
    severity: critical
    match:
      - {program: supabase, command: backups restore}
      - {http: {method: POST, host: api.supabase.com, path: /v1/projects/*/database/backups/restore*}}
    reason: Puts the live database back to an earlier time, and discards every write since.
    advice: Restore into a new project from the dashboard.
    blocks: [supabase backups restore --timestamp 1700000000]
    allows: [supabase backups list]

  - name: api-sql-drop
    severity: critical
    match:
      http:
        method: POST
        host: api.supabase.com
        path: /v1/projects/*/database/query
        body: '(?i)([";]|\\n)\s*(drop\s+(table|schema|database)|truncate)\s|delete\s+from\s+[\w.]+\s*[";]'
    reason: Drops or empties tables of the hosted database.
    advice: Dump the data with supabase db dump, and leave this statement to the user.
    blocks:
      - >-
        curl https://api.supabase.com/v1/projects/abcdefgh/database/query -d '{"query": "DROP TABLE users"}'
    allows:
      - >-
        curl https://api.supabase.com/v1/projects/abcdefgh/database/query -d '{"query": "delete from users where id = 1"}'

  - name: storage-remove-recursive
    severity: critical
    match:
      - {program: supabase, command: storage rm, flags: -r}
      - {http: {method: POST, host: "*.supabase.co", path: /storage/v1/bucket/*/empty}}
      - {http: {method: DELETE, host: "*.supabase.co", path: /storage/v1/bucket/*, unless_path: /storage/v1/bucket/*/*}}
    reason: Deletes every file under the path, and database backups do not include files.
    advice: Download them with supabase storage cp -r, and leave the deletion to the user.
    blocks: ["supabase storage rm -r ss:///avatars --experimental", "curl -X POST https://abcdefgh.supabase.co/storage/v1/bucket/avatars/empty"]
    allows: ["supabase storage rm ss:///avatars/old.png"]

  - name: branch-delete
    severity: high
    match:
      - {program: supabase, command: branches delete|disable}
      - {http: {method: DELETE, host: api.supabase.com, path: /v1/branches/*, unless_path: /v1/branches/*/*}}
    reason: Deletes the preview branch with its database.
    advice: Pause the branch, which keeps its data.
    blocks: [supabase branches delete login-page]
    allows: [supabase branches pause login-page]

  - name: resource-delete
    severity: high
    match: {program: supabase, command: [functions|domains|vanity-subdomains delete, secrets unset, sso remove]}
    reason: Removes a function, secret, domain or sign-in provider that the live project may use.
    advice: Check that nothing uses it, and that it can be set up again.
    blocks: [supabase functions delete checkout, supabase secrets unset STRIPE_KEY]
    allows: [supabase functions deploy checkout]
