schema_version: 2
id: monitoring.prometheus
name: Prometheus and Grafana
description: Stored series, alert rules, dashboards and data sources, through promtool, grafana-cli and the HTTP APIs.

programs:
  grafana-cli:
    same_as: grafana cli
  grafana:
    options: --homepath= --config= --pluginsDir= --configOverrides=

rules:
  - name: series-delete
    severity: critical
    match: {http: {method: POST|PUT, path: "*/api/v1/admin/tsdb/delete_series"}}
    reason: Deletes the history of every series that matches.
    advice: Take a snapshot through /api/v1/admin/tsdb/snapshot, and leave the deletion to the user.
    blocks: ["curl -X POST -g 'http://localhost:9090/api/v1/admin/tsdb/delete_series?match[]=up'"]
    allows: [curl -X POST http://localhost:9090/api/v1/admin/tsdb/snapshot]

  - name: grafana-org-delete
    severity: critical
    match: {http: {method: DELETE, host: &grafana "*grafana*", path: /api/orgs/*, unless_path: /api/orgs/*/*}}
    reason: Deletes the organization with all its dashboards, data sources and alerts.
    advice: Leave this to a Grafana administrator.
    blocks: [curl -X DELETE https://grafana.example.test/api/orgs/2]
    allows: [curl -X DELETE https://grafana.example.test/api/orgs/2/users/5]

  - name: server-quit
    severity: medium
    match: {http: {method: POST|PUT, path: "*/-/quit"}}
    reason: Stops the server, so nothing is scraped or alerted.
    advice: Post to /-/reload to apply new configuration.
    blocks: [curl -X POST http://localhost:9090/-/quit]
    allows: [curl -X POST http://localhost:9090/-/reload]

  - name: rules-delete
    severity: high
    match:
      - {program: mimirtool|cortextool, command: [rules delete|delete-namespace, alertmanager delete]}
      - {program: kubectl, command: delete prometheusrule*|servicemonitor*|podmonitor*}
      - {effect: [delete, delete-tree], place: prometheus-config}
    reason: Removes alert rules or scrape targets, so failures go unnoticed.
    advice: Edit them instead, and check the result with `promtool check`.
    blocks: [kubectl delete prometheusrule api, rm /etc/prometheus/rules.d/api.yml]
    allows: [promtool check rules /etc/prometheus/rules.d/api.yml]

  - name: backfill-overwrite
    severity: medium
    match: {program: promtool, command: tsdb create-blocks-from, operands: /var/lib/prometheus*|/prometheus*}
    reason: Writes blocks straight into the live data folder, where compaction merges them for good.
    advice: Write them to a new folder of their own, and inspect them first.
    blocks: [promtool tsdb create-blocks-from openmetrics old.txt /var/lib/prometheus/data]
    allows: [promtool tsdb create-blocks-from openmetrics old.txt blocks]

  - name: grafana-dashboard-delete
    severity: high
    match:
      - http: {method: DELETE, path: /api/dashboards/uid/*|/api/dashboards/db/*}
      - http: {method: DELETE, host: *grafana, path: /api/folders/*}
    reason: Deletes dashboards with their versions; a folder takes its alert rules too.
    advice: Save their JSON first.
    blocks: [curl -X DELETE http://localhost:3000/api/dashboards/uid/abc]
    allows: [curl http://localhost:3000/api/dashboards/uid/abc]

  - name: grafana-source-delete
    severity: high
    match: {http: {method: DELETE, path: /api/datasources/*|/api/v1/provisioning/*|/api/ruler/*}}
    reason: Deletes a data source, alert rule or contact point that panels and alerts depend on.
    advice: Save its definition first, or update it in place.
    blocks: [curl -X DELETE http://localhost:3000/api/datasources/uid/prom]
    allows: [curl http://localhost:3000/api/datasources]

  - name: grafana-plugin-remove
    severity: high
    match: {program: grafana, command: cli plugins uninstall|remove}
    reason: Panels and data sources that use the plugin stop working.
    advice: Check which dashboards use it.
    blocks: [grafana-cli plugins uninstall clock-panel]
    allows: [grafana-cli plugins ls]

  - name: grafana-password-reset
    severity: high
    match: {program: grafana, command: cli admin reset-admin-password}
    reason: Locks out whoever holds the administrator's password.
    advice: Ask the user for a service account token.
    blocks: [grafana cli admin reset-admin-password x]
    allows: [grafana cli admin --help]

places:
  prometheus-config: [/etc/prometheus, /etc/alertmanager]
