schema_version: 2
id: hosting.heroku
name: Heroku
description: Apps, add-ons, Postgres databases and backups, through the CLI and the HTTP API.

programs:
  heroku:
    options: -a|--app= -r|--remote= --confirm=
    harmless: [-h]
    commands:
      # The CLI takes its own options from anywhere before --, and a shell on the dyno reads the rest.
      "run|run:detached|ps:exec":
        options: -e|--env= -s|--size= -d|--dyno= --type= -x|--exit-code --no-tty
        command_at: 0
        runs: {language: bash, text: operands, join: true, host: remote}
      "run:inside":
        command_at: 1
        runs: {language: bash, text: "operands[1:]", join: true, host: remote}
      "local:run":
        options: -e|--env= -p|--port=
        command_at: 0
        runs: {argv: operands}
      "pg:psql|psql|data:pg:psql":
        options: -c|--command= -f|--file= --credential=
        runs:
          - {language: sql, text: --command}
          - {language: sql, file: --file}
          - {language: sql, text: stdin, otherwise: true}
      "redis:cli":
        runs: {argv: "'redis-cli'"}

rules:
  - name: app-destroy
    severity: critical
    match:
      - {program: heroku, command: ["apps:destroy|apps:delete|destroy|spaces:destroy", apps destroy]}
      - {http: {method: DELETE, host: api.heroku.com, path: [/apps/*, /spaces/*], unless_path: [/apps/*/*, /spaces/*/*]}}
    reason: Destroys the app with its add-ons, databases and their backups.
    advice: Take it offline with heroku maintenance:on, and leave the deletion to the user.
    blocks: ["heroku apps:destroy -a shop --confirm shop", "curl -X DELETE https://api.heroku.com/apps/shop"]
    allows: ["heroku apps:info -a shop", "curl -X DELETE https://api.heroku.com/apps/shop/dynos"]

  - name: addon-destroy
    severity: critical
    match:
      - {program: heroku, command: "addons:destroy|addons:remove|data:pg:destroy|kafka:topics:destroy"}
      - {http: {method: DELETE, host: api.heroku.com, path: /apps/*/addons/*, unless_path: /apps/*/addons/*/*}}
    reason: Destroys the add-on with all the data that it stores.
    advice: Download a backup, and leave the deletion to the user.
    blocks: ["heroku addons:destroy heroku-postgresql -a shop --confirm shop"]
    allows: ["heroku addons:detach DATABASE -a shop"]

  - name: pg-reset
    severity: critical
    match: {program: heroku, command: "pg:reset|pg:copy|pg:backups:restore"}
    reason: Discards all the data in the target database.
    advice: Capture a backup, and leave this to the user.
    blocks: ["heroku pg:reset DATABASE_URL -a shop --confirm shop", "heroku pg:backups:restore b101 DATABASE_URL -a shop"]
    allows: ["heroku pg:backups:capture -a shop"]

  - name: backup-delete
    severity: critical
    match: {program: heroku, command: "pg:backups:delete"}
    reason: Deletes a backup, which may be the only copy of that data.
    advice: Download it first, and leave the deletion to the user.
    blocks: ["heroku pg:backups:delete b101 -a shop"]
    allows: ["heroku pg:backups -a shop"]

  - name: setting-remove
    severity: high
    match: {program: heroku, command: "config:unset|config:remove|domains:clear|domains:remove|certs:remove|pipelines:destroy|pg:credentials:destroy"}
    reason: Removes a variable, domain, credential or pipeline that the live app may use.
    advice: Read and save it first.
    blocks: ["heroku config:unset SECRET_KEY -a shop"]
    allows: ["heroku config:get SECRET_KEY -a shop"]

  - name: pg-kill-all
    severity: medium
    match: {program: heroku, command: "pg:killall"}
    reason: Ends every connection to the database, and rolls back their transactions.
    advice: Find the one query with heroku pg:ps, and end it with heroku pg:kill.
    blocks: ["heroku pg:killall -a shop"]
    allows: ["heroku pg:kill 1234 -a shop"]
