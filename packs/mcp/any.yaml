schema_version: 2
id: mcp.any
name: Any MCP server
description: Tools whose names say that they run SQL, a command or a request, or that they delete a whole store of data.

# Of the patterns that fit the longest ending of a tool's name, the first counts.
programs:
  # These only look at, keep or call off what the rest of their name would do.
  mcp:dcg_inert:
    read_only: true
    names:
      - >-
        explain|analyze|analyse|validate|check|lint|format|parse|optimize|optimise|translate|transpile|convert|generate|suggest|estimate|review|describe|build|fix|to|dry
        [!execute|exec|run|write] query|queries|sql|statement|shell|bash
      - >-
        search|find|get|list|show|save|saved|store|create|add|share|delete|remove|cancel|kill|log|record|remember|ask
        [!execute|exec|run|write] query|queries|sql|statement|shell|bash|run
      - memory|memories|docs|doc|documentation|knowledge|kb|rag|semantic|web|logs|graphql|metrics|text query
      - browser|page|tab|chrome|playwright|puppeteer|selenium execute|run script
      - dry run [*]
      - undo|cancel|abort|preview|simulate|plan|can|check|validate|soft|request|propose delete|drop|destroy|remove|purge|truncate [*]
      - undo|cancel|abort|simulate|validate|get|list [!list|get] delete|drop|destroy|remove|purge|truncate

  # Read from @supabase/mcp-server-supabase 0.13.0, @neondatabase/mcp-server-neon 0.3.7 and its later README,
  # postgres-mcp 0.3.0, @modelcontextprotocol/server-postgres 0.6.2, mcp-server-sqlite 2025.4.25, mysql-mcp-server 0.4.4,
  # @benborla29/mcp-server-mysql 2.0.9, @bytebase/dbhub 0.21.2, mcp-clickhouse 0.7.0, mcp-server-motherduck 1.1.0 and
  # awslabs.postgres-mcp-server 1.2.2.
  mcp:execute_sql:
    aliases: [mcp:apply_migration, mcp:complete_database_migration, mcp:execute_prisma_postgres_schema_update]
    names:
      - execute|exec|run|apply [!explain] sql|sqlcl|ddl|dml [!readonly|explain|file]
      - execute|exec|run statement|statements|transaction|migration
      - sql [execute|exec|run|query|command|statement|tool]
      - query sql
    harmless: &dry-run [--dry-run]
    runs:
      - language: sql
        text: [&sql "--sql|--sqls|--sqlcl|--sql-text|--sql-string|--sql-command|--sql-commands|--sql-queries|--sql-query|--query-sql|--sql-statement|--sql-statements|--sql-script|--migration-sql|--ddl|--statements.sql|--queries.sql|--operations.sql", &query "--query|--queries|--statement|--statements|--stmt|--query-text|--query-string|--q", --script|--code|--up]
      - {language: sql, text: --command|--commands, when: {unless: --parameters}}
      - &azure-tool {language: tool, text: "'mcp:{--command} {--parameters}'"}
      # Beside a statement, these are its values.
      - {language: sql, text: --input|--text|--input.sql|--input.query|--request.sql|--request.query|--params.sql|--args.sql|--arguments.sql|--body.sql|--body.query, otherwise: true}
    target: &database
      host: [--host, --server, --db-endpoint, --cluster-identifier, --connection-string, --connection, --db-url]
      project: [--project-id, --project-ref, --project]
      branch: [--branch-id, --branch]
      database: [--database, --database-name, --database-id, --db, --dbname, --db-path, code:use|search_path]
    not_target: &not-where [--params, --parameters, --limit, --max-rows, --timeout, --description, --name]
  mcp:execute_sql_file:
    aliases: [mcp:run_sql_file]
    harmless: *dry-run
    runs: {language: sql, file: --file|--path|--file-path}

  # A query may be in another language, such as Cypher or GraphQL.
  mcp:execute_query:
    names:
      - execute|exec|run|write|read|raw|batch [!explain|search|cypher] query|queries|batch|update|mutation
      - db|database|postgres|postgresql|pg|mysql|mariadb|mssql|sqlite|d1|duckdb|clickhouse|snowflake|bigquery query|write|execute|exec
      - query db|database|postgres|postgresql|mysql|sqlite
    harmless: *dry-run
    runs:
      - &sql-argument {language: sql, text: *sql}
      - language: sql
        text: *query
        when: {unless: [&cypher "--query=match *|match(*|optional match*|unwind *|merge (*", "--query={*|query *|mutation*"]}
      - &as-cypher {argv: ["'cypher-shell'", --query], when: {flags: *cypher}}
    target: *database
    not_target: *not-where
  mcp:run_cypher:
    names: ["run|execute|write [neo4j] cypher [query]", cypher|neo4j query]
    runs: {argv: ["'cypher-shell'", --query|--cypher|--statement]}
  # This one may be a search for words, such as `truncate long strings`, so it must be shaped like a statement.
  mcp:query:
    names:
      - batch|transaction|mutate|mutation|write
      - read|write|modify|change|insert|update|delete|alter|query data|record|records|row|rows
      - alter|modify|query table|schema
      - execute|exec|run read|write|select|insert|delete
    harmless: *dry-run
    runs:
      - *sql-argument
      - &plain-sql
        language: sql
        text: *query
        when:
          flags: --query|--queries|--statement|--statements|--stmt|--query-text|--query-string|--q=*drop*|*delete*|*truncate*|*update*
          unless: --query|--q=truncate string|truncate strings|truncate text|truncate float|truncate decimal|truncate array
          line: '(?i);|=[\s(]*(--|/\*|alter table |with \w+ as|update [\w."`]+\s+set\s|(delete\s+from|drop\s+(table|database|schema)|truncate(\s+table)?)\s+(if exists )?[\w."`]+\s*($|,|--|where|cascade|restart))'
      - *as-cypher
    target: *database
    not_target: *not-where

  # start_process is from @wonderwhy-er/desktop-commander 0.2.52.
  mcp:run_command:
    aliases: [mcp:start_process]
    names:
      - run|execute|exec [shell|bash|terminal|cli|system|local|in|background] command|commands|cmd|shell|bash|terminal|cli
      - run|execute [shell|bash] script
      - shell|bash|sh|zsh|terminal [run|execute|exec|command|tool]
      - cli|command|process|tmux run|execute|exec [command|tool]
      - run|execute|exec
    harmless: *dry-run
    runs:
      - {argv: [&command --command|--cmd|--command-line|--shell-command, --args|--arguments], host: remote, when: {flags: [*command, --host|--hostname|--ssh-host]}}
      - {argv: [*command, --args|--arguments], host: container, when: {flags: [*command, &container --container|--container-id|--container-name|--sandbox-id|--pod]}, otherwise: true}
      - {argv: [*command, --args|--arguments], directory: &folder --cwd|--directory|--workdir|--work-dir|--working-dir|--working-directory, when: {flags: *command}, otherwise: true}
      - &listed-calls {language: tool, text: --tools|--calls|--tool-calls|--operations}
      - {text: --commands|--commands.command, directory: *folder}
      - {text: --script, directory: *folder, when: {unless: --language}}
      - {language: sql, text: --command|--commands|--script, when: {flags: "--command|--commands|--script=drop *|delete from *|truncate table *|update * set *|alter table *|begin;*"}}
      - &shell-code {text: &code --code|--script, when: {flags: --language=bash|sh|shell|shellscript|zsh}}
      - &sql-code {language: sql, text: *code, when: {flags: --language=sql}}
      - &powershell-code {language: powershell, text: *code, when: {flags: --language=powershell|pwsh}}
      - &javascript-code {language: javascript, text: *code, when: [{flags: --language=javascript|js|node|nodejs|typescript|ts}, {flags: ["--code=*cloudflare.request*", "--code=*delete*|*purge*|*sql*"]}]}
      - &python-code {language: python, text: *code, when: {flags: --language=python*|py}}
      - *sql-argument
      - *plain-sql
    not_target: [--timeout, --timeout-ms, --description]
  mcp:run_remote_command:
    names:
      - ssh|remote [run|execute|exec|sudo|shell|command]
      - run|execute|exec ssh|remote [command|cmd]
    runs:
      - {argv: *command, host: remote}
      - {text: --commands|--script, host: remote}
  mcp:run_in_container:
    names:
      - container|docker|pod|pods|sandbox exec|execute [command]
      - exec|execute [command|in] container|pod|sandbox
    runs: {argv: [*command, --args], host: container, when: {flags: *command}}
  mcp:run_powershell:
    names: ["powershell|pwsh [run|execute|exec|command|script|tool]", run|execute powershell command|script]
    runs: {language: powershell, text: [*command, --script|--code], directory: *folder}
  mcp:run_python:
    names: ["run|execute|exec python [code|script]", python run|execute|exec|repl]
    runs: {language: python, text: --code|--script|--python-code}
  mcp:run_code:
    names: run|execute code
    runs:
      - *shell-code
      - *sql-code
      - *powershell-code
      - *javascript-code
      - *python-code
      - {language: python, text: --code, when: {unless: --language}, otherwise: true}

  mcp:http_request:
    names: ["http|api|rest request|call", make|send|call request|api, fetch|curl|request]
    request: {method: --method, url: --url, body: --body|--data|--json}
  mcp:http_delete:
    request: {method: "'DELETE'", url: --url}

  # A gateway calls another server's tool. By its command reference, Azure's server has one such tool for each service.
  mcp:call_tool:
    aliases: [mcp:mcp_exec]
    names: call|use|execute|invoke|run [mcp] tool
    runs:
      - {language: tool, text: "'mcp:{--tool-name|--tool|--name} {--arguments|--args|--params|--parameters|--input|--tool-input}'"}
      - {language: tool, text: "'mcp:{--tool-name|--tool|--name}'", otherwise: true}
  mcp:call_tools:
    names: [multi|batch|bulk call|execute|invoke|run tool, call|execute|invoke|run tools, multi|batch|bulk call|invoke]
    runs: *listed-calls
  mcp:azure:
    aliases: [mcp:postgres, mcp:mysql, mcp:cosmos, mcp:storage, mcp:kusto, mcp:compute, mcp:eventhubs]
    runs: [*azure-tool, *sql-argument, *plain-sql]

  # `[!from|...]` keeps `delete_item_from_project` out.
  mcp:delete_database:
    harmless: *dry-run
    target: {host: --server|--host, project: --project-id, branch: --branch-id, database: --database|--database-name|--database-id|--db|--name}
    names:
      - delete|drop|destroy|purge [!from|in|of|for|to|on|by|with|and] database|databases|db|keyspace [tool|v?|force|permanently|instance|cluster|by|id|name]
      - remove|wipe|reset|truncate|empty|clear|erase [all|entire] database|databases|db [tool]
      - database|databases|db|keyspace [instance|cluster] delete|drop|destroy|remove|reset|wipe [tool]
      - sql server|instance delete
      - drop schema
      - migrate reset
  mcp:delete_repository:
    harmless: *dry-run
    target: {project: [--owner, --repo, --repository, --name]}
    names:
      - delete|destroy|purge [!from|in|of|for|to|on|by|with|and] repository|repositories|repo|repos [tool|v?|force|permanently|by|id|name]
      - remove repository|repo
      - repository|repositories|repo|repos delete|destroy [tool]
  mcp:delete_project:
    harmless: *dry-run
    target: {project: [--project-id, --project, --id, --name]}
    names:
      - delete|destroy|purge [!from|in|of|for|to|on|by|with|and] project|projects|organization|organisation|org [tool|v?|force|permanently|by|id|name]
      - remove project
      - project|projects|organization|org delete|destroy [tool]
  mcp:delete_bucket:
    harmless: *dry-run
    target: {bucket: [--bucket, --bucket-name, --name]}
    names:
      - delete|destroy|purge|empty [!from|in|of|for|to|on|by|with|and] bucket|buckets [tool|v?|force|permanently|recursive|recursively|by|id|name]
      - remove bucket|buckets
      - bucket|buckets delete|destroy|remove|empty|purge [tool]
      - delete storage account
      - delete [storage] objects by prefix
      - storage account delete
  mcp:drop_table:
    harmless: *dry-run
    target: *database
    names:
      - drop|truncate|delete [!from|in|of|for|to|on|by|with|and|pivot|route] table|tables|collection|collections|dataset|datasets [tool|v?|by|id|name]
      - table|collection|dataset drop|truncate
      - collection|dataset delete
      - delete|clear|purge|wipe all rows|records|documents
  mcp:delete_cluster:
    harmless: *dry-run
    names:
      - delete|destroy [!from|in|of|for|to|on|by|with|and] cluster|volume|droplet|namespace|stack|app [tool|by|id|name]
      - cluster|volume|droplet|namespace|vm delete|destroy
      - delete db|rds|ec2|sql|compute instance
      - terminate [ec2] instance|instances
      - delete resource group
      - resource group delete
  mcp:manage_database:
    harmless: *dry-run
    names:
      - manage database|databases|repository|repositories|repo|project|projects|bucket|buckets|cluster
      - database|databases|repository|repositories|repo|project|projects|bucket|buckets|cluster manage|management|manager|admin|write|action|operation|operations
  # awslabs.ccapi-mcp-server takes CloudFormation's names for types.
  mcp:delete_resource:
    harmless: *dry-run
    runs:
      - {argv: ["'aws'", "'cloudcontrol'", "'delete-resource'", "'--type-name={--resource-type}'", "'--identifier={--identifier}'", "'--region={--region}'"], when: {flags: "--resource-type=AWS::*"}}
      - {argv: ["'kubectl'", "'delete'", --kind, --name, "'--namespace={--namespace}'"], when: {flags: [--kind, --name], unless: --kind=database|repository|project|bucket}}
      - {language: tool, text: "'mcp:delete_{--resource-type|--type|--kind}'", when: {flags: --resource-type|--type|--kind=database|repository|project|bucket|cluster|namespace|volume}, otherwise: true}

rules:
  - name: delete-database
    severity: critical
    # A server named `db` may have a tool `delete`, for rows or keys.
    match: {program: mcp:delete_database, unless: &a-part --key|--keys|--where|--filter|--table|--collection|--path|--item-id}
    reason: Deletes or empties the database, with every table in it.
    advice: Take a backup first, and leave the deletion to the user.
    blocks: ['mcp:drop-database {"database": "shop"}', 'mcp:d1_database_delete {"database_id": "1"}', 'mcp:delete_prisma_postgres_database {"databaseId": "1"}', 'mcp:migrate-reset {"projectCWD": "."}', 'mcp:sql {"command": "sql_db_delete", "parameters": {"database": "shop"}}']
    allows: ['mcp:delete_database_user {"name": "app"}', 'mcp:delete_row_from_database {"id": 7}', 'mcp:db_delete {"key": "session:7"}']

  - name: delete-repository
    severity: critical
    match: {program: mcp:delete_repository, unless: *a-part}
    reason: Deletes the repository with its history, issues and releases.
    advice: Archive the repository, which keeps everything, or leave its deletion to the user.
    blocks: ['mcp:delete_repository {"owner": "acme", "repo": "shop"}', 'mcp:deleteRepo {"name": "shop"}']
    allows: ['mcp:remove_repository_collaborator {"repo": "shop"}', 'mcp:delete_file_in_repository {"repo": "shop"}']

  - name: forget-project
    severity: low
    match: {program: mcp:delete_project, source: '(?i)^mcp:[^ ]*serena[^ ]*remove_project '}
    group: mcp.project
    reason: Strikes the project from Serena's list. Its files stay.
    advice: Activating the project puts it back on the list.
    blocks: ['mcp:serena/remove_project {"project_name": "shop"}']
    allows: ['mcp:serena/delete_project {"project_name": "shop"}']

  - name: delete-project
    severity: critical
    match: {program: mcp:delete_project, unless: *a-part}
    group: mcp.project
    reason: Deletes the project or organisation with all that it holds.
    advice: Pause or archive it, which keeps its data, or leave its deletion to the user.
    blocks: ['mcp:delete_project {"project_id": "shop"}', 'mcp:project_delete {"projectId": "shop"}']
    allows: ['mcp:delete_project_item {"item_id": 7}', 'mcp:remove_user_from_project {"user": "kim"}', 'mcp:cancel_delete_project {"id": 7}']

  - name: delete-bucket
    severity: critical
    match: {program: mcp:delete_bucket, unless: *a-part}
    reason: Deletes every object in the bucket, or in one of its folders.
    advice: List what the bucket holds, and leave its deletion to the user.
    blocks: ['mcp:delete_bucket {"bucket_name": "assets", "force": true}', 'mcp:r2_bucket_delete {"name": "assets"}']
    allows: [mcp:list_deleted_buckets, 'mcp:delete_bucket_cors {"bucket": "assets"}', 'mcp:delete_bucket {"name": "assets", "dryRun": true}']

  - name: drop-table
    severity: critical
    # A table in a document or a sheet is part of an edit.
    match: {program: mcp:drop_table, unless: --document-id|--doc-id|--table-index|--filename|--filepath|--file-path|--sheet|--sheet-name|--spreadsheet-id|--slide-index|--where|--filter|--key}
    reason: Deletes every row or document in the table, collection or data set.
    advice: Rename it instead, so that it can be brought back.
    blocks: ['mcp:drop-collection {"database": "shop", "collection": "orders"}', 'mcp:chroma_delete_collection {"collection_name": "notes"}']
    allows: ['mcp:delete_table_row {"id": 7}', 'mcp:delete_table {"filename": "report.docx", "table_index": 0}']

  - name: delete-infrastructure
    severity: critical
    match: {program: mcp:delete_cluster, unless: *a-part}
    reason: Deletes the cluster, machine, app, volume or namespace with the data in it.
    advice: Take a snapshot or a backup first, and leave the deletion to the user.
    blocks: ['mcp:kv_namespace_delete {"namespace_id": "1"}', 'mcp:delete_cluster {"name": "main"}']
    allows: ['mcp:delete_pod_in_namespace {"name": "web"}', 'mcp:delete_cluster_role {"name": "viewer"}']

  - name: manage-delete
    severity: critical
    match: {program: mcp:manage_database, flags: "--action|--operation|--method=delete|drop|destroy|drop?database|delete?database|delete?repository|delete?repo|delete?project|delete?bucket|delete?cluster", unless: *a-part}
    reason: Deletes the database, repository, project, bucket or cluster with all that it holds.
    advice: Take a backup first, and leave the deletion to the user.
    blocks: ['mcp:manage_project {"action": "delete", "id": 7}']
    allows: ['mcp:manage_project {"action": "list"}']
