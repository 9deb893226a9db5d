schema_version: 2
id: core.targets
name: Targets
description: Which arguments and variables say where a client acts, and which say nothing about that.

programs:
  # An offered command carries these options, whatever its program.
  dcg:any:
    target:
      host: [--host, --hostname, --port, --url, --endpoint, --endpoint-url, --server]
      context: [--context, --kubeconfig, --kube-context, --kubecontext, --cluster, --namespace, --config]
      region: [--region, --zone, --location]
      profile: [--profile, --account, --subscription, --org, --team, --user, --username]
      project: [--project, --resource-group, --app, --repo, --repository]
      workspace: [--workspace, --stack, --stage, --env, --environment]
      database: [--database, --dbname, --vault]
  psql:
    target:
      <<: &postgres
        host: [--host, $PGHOST, $PGHOSTADDR, $PGSERVICE, 'code:\c|\connect']
        port: [--port, $PGPORT]
        user: [--username, $PGUSER]
      database: [--dbname, "operands[0]", $PGDATABASE, code:search_path]
    not_target: [--command, --file, --output, --pset, "-q|--quiet|-t|--tuples-only|-A|--no-align|-X|--no-psqlrc|-1|--single-transaction|-w|--no-password"]
  pgcli:
    target: {<<: *postgres, host: [-h|--host, $PGHOST, 'code:\c|\connect'], database: [-d|--dbname, $PGDATABASE, code:use]}
  dropdb:
    target: {<<: *postgres, database: operands}
    not_target: [--if-exists, -f|--force, -e|--echo]
  pg_restore:
    target: {<<: *postgres, database: [--dbname, $PGDATABASE]}
  mysql:
    target:
      <<: &mysql
        host: [--host, --socket, --login-path, $MYSQL_HOST, 'code:connect|\r']
        port: [--port, $MYSQL_TCP_PORT]
        user: --user
      database: [--database, "operands[0]", 'code:use|\u']
    not_target: [--execute, --password, "-s|--silent|-N|--skip-column-names|-B|--batch|-v|--verbose"]
  mysqladmin:
    target: *mysql
    not_target: [--password, -f|--force]
  sqlite3: &database-file
    target: {database: ["operands[0]", code:open|attach|use]}
    not_target: ["operands[1:]", --cmd, -c]
  duckdb: *database-file
  sqlcmd:
    target:
      host: [--server, $SQLCMDSERVER, code:connect]
      database: [--database-name, $SQLCMDDBNAME, code:use]
      user: --user-name
    not_target: [--query, --initial-query, --input-file, --password]
  cqlsh:
    target: {host: ["operands[0]", $CQLSH_HOST], port: "operands[1]", database: [--keyspace, code:use], user: --username}
    not_target: [--execute, --file, --password]
  snowsql:
    target: {host: [--accountname, --connection, code:connect], database: [--dbname, code:use], user: --username}
    not_target: [--query, --filename]
  clickhouse:
    target: {host: [-h|--host, $CLICKHOUSE_HOST], port: --port, database: [-d|--database, code:use]}
  usql: &by-address
    target: {host: [-h|--host|--server, 'code:\c|\connect|connect'], database: [-d|--dbname|--catalog, code:use]}
  trino: *by-address
  cockroach: *by-address
  sqlplus: *by-address
  mongosh:
    target:
      host: [--host, code:connect|Mongo]
      port: --port
      database: ["operands[0]", code:use|getSiblingDB|getSisterDB|getDB]
      user: --username
    not_target: [--eval, --file, --password, --quiet, --norc]
  redis-cli:
    target: {host: [-h, -s, -u], port: -p, database: -n}
    not_target: [--pass, --no-auth-warning]
    commands:
      del|unlink|flushall|flushdb: {not_target: operands}

  sql:drop:
    commands:
      table|view|index|sequence|trigger|function|type: &in-a-database {not_target: operands}
  sql:truncate: *in-a-database
  sql:delete: *in-a-database
  sql:update: *in-a-database

  kubectl:
    target:
      context: [--context, --cluster, --server, --kubeconfig, $KUBECONFIG]
      namespace: [--namespace, --all-namespaces]
    not_target: [--wait, --now, --force, --ignore-not-found, --timeout, --grace-period, --output]
    commands:
      delete po|pod*|deploy*|sts|statefulset*|svc|service*|job*|pvc|persistentvolumeclaim*|secret*|cm|configmap*: {not_target: operands}
      delete ns|namespace|namespaces: {target: {namespace: operands}}
      config use-context|use|set-context|set-cluster|set: &sets-context {retargets: context}
  kubectx: *sets-context
  kubens: {retargets: namespace}
  helm:
    target:
      context: [--kube-context, --kubeconfig, --kube-apiserver, $KUBECONFIG, $HELM_KUBECONTEXT]
      namespace: [--namespace, $HELM_NAMESPACE]
    not_target: [--timeout, --wait]
    commands:
      uninstall|delete|del|un: {not_target: operands}
  docker:
    target: {host: [--host, --context, $DOCKER_HOST, $DOCKER_CONTEXT]}
    commands:
      context use: {retargets: host}
      volume rm|remove|prune: &local-objects {not_target: [operands, -f|--force]}
      system|image|container|network prune: *local-objects
      compose: {target: {project: [-p|--project-name, $COMPOSE_PROJECT_NAME]}}

  aws:
    target:
      profile: [--profile, $AWS_PROFILE, $AWS_DEFAULT_PROFILE]
      region: [--region, $AWS_REGION, $AWS_DEFAULT_REGION]
      host: [--endpoint-url, $AWS_ENDPOINT_URL]
    not_target: [--output, --query, --no-cli-pager]
    commands:
      configure set: {retargets: profile}
      eks update-kubeconfig: *sets-context
  gcloud:
    target:
      project: [--project, --configuration, $CLOUDSDK_CORE_PROJECT]
      region: [--region, --zone, --location]
    not_target: [-q|--quiet, --format, --verbosity]
    commands:
      config set|configurations: {retargets: project}
      container clusters get-credentials: *sets-context
  az:
    target: {project: --subscription, namespace: --resource-group}
    not_target: [-y|--yes, --no-wait, --output, --query]
    commands:
      account set: {retargets: project}
      aks get-credentials: *sets-context
  terraform: &terraform
    target: {workspace: $TF_WORKSPACE}
    not_target: [--auto-approve, --no-color, --input, --parallelism, --lock-timeout]
    commands:
      workspace select|new: {retargets: workspace}
  tofu: *terraform
  pulumi:
    target: {workspace: --stack}
    not_target: [-y|--yes, --skip-preview, --message]
    commands:
      stack select: {retargets: workspace}
  heroku:
    target: {app: [--app, --remote, $HEROKU_APP]}
  fly:
    target: {app: [--app, $FLY_APP]}
    not_target: -y|--yes
  firebase:
    target: {project: --project}
    commands:
      use: {retargets: project}
  supabase:
    target: {project: --project-ref, host: --db-url}
    commands:
      link: {retargets: project}
  gh:
    target: {project: [--repo, $GH_REPO], host: $GH_HOST}
    not_target: -y|--yes
  git:
    target: {worktree: [--work-tree, $GIT_WORK_TREE]}
    commands:
      push: {target: {remote: ["operands[0]", --repo, -c], branch: ["operands[1:]", --all, --mirror, --tags]}}
