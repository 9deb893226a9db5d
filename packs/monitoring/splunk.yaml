schema_version: 2
id: monitoring.splunk
name: Splunk
description: Indexes, events, inputs and users, through splunk and its REST API.

programs:
  splunk:
    style: single-dash
    options: --index= --auth= --uri= --app= --collection= -f

rules:
  - name: data-clean
    severity: critical
    match: {program: splunk, command: clean eventdata|all|kvstore|userdata|globaldata}
    reason: Erases the stored events, the key-value store or all user data.
    advice: Back up the data, and leave this to a Splunk administrator.
    blocks: [splunk clean eventdata -index main -f, /opt/splunk/bin/splunk clean all]
    allows: [splunk clean locks, splunk help clean]

  - name: index-remove
    severity: critical
    group: monitoring.splunk
    match:
      - {program: splunk, command: remove|delete index}
      - http: {method: DELETE, path: /services*/data/indexes/*}
    reason: Deletes the index with all its events.
    advice: Disable the index instead, which keeps its data.
    blocks: [splunk remove index web, curl -k -X DELETE https://localhost:8089/services/data/indexes/web]
    allows: [splunk disable index web]

  - name: search-delete
    severity: high
    match:
      - {program: splunk, command: search, line: &delete '\|\s*delete\b'}
      - http: {method: POST, path: /services*/search/*jobs*, body: *delete}
    reason: Makes every event that the search finds unsearchable for good.
    advice: Run the search without `| delete`, and show the user what it finds.
    blocks: [splunk search 'index=web | delete']
    allows: [splunk search 'index=web action=delete']

  - name: config-remove
    severity: high
    group: monitoring.splunk
    match:
      - {program: splunk, command: remove|delete user|role|app|monitor|forward-server|saved-search|tcp|udp}
      - http: {method: DELETE, host: "*splunk*|*:8089", path: /services*, unless_path: "*/search/*jobs/*"}
    reason: Removes a user, app, input or saved search, and data may stop arriving.
    advice: Disable it instead.
    blocks: [splunk remove app web, curl -X DELETE https://localhost:8089/services/authentication/users/dev]
    allows: [splunk list user]
