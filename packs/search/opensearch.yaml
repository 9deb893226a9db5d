schema_version: 2
id: search.opensearch
name: OpenSearch
description: Domains, collections, indexes and snapshots, through aws opensearch and the OpenSearch API.

# On port 9200, search.elasticsearch already reports the critical calls.
rules:
  - name: domain-delete
    severity: critical
    match: {program: aws, command: [opensearch delete-domain, es delete-elasticsearch-domain, opensearchserverless delete-collection]}
    reason: Deletes the domain or collection with all its indexes.
    advice: Take a manual snapshot, and leave the deletion to the user.
    blocks: [aws opensearch delete-domain --domain-name logs, aws opensearchserverless delete-collection --id c1]
    allows: [aws opensearch describe-domain --domain-name logs]

  - name: index-delete
    severity: critical
    group: search.opensearch
    match:
      - http: {method: DELETE, host: &host "*opensearch*|*.es.amazonaws.com|*.aoss.amazonaws.com|*.aos.*.on.aws", path: "/?*", unless_path: /_*|/*/*}
      - http: {method: DELETE, host: *host, path: /_all|/_data_stream/*}
      - {program: aws, command: opensearch|opensearchserverless delete-index}
    reason: Deletes indexes with all their documents.
    advice: Take a snapshot, or build a new index and switch the alias to it.
    blocks: [curl -X DELETE https://search-logs.eu-west-1.es.amazonaws.com/orders, curl -X DELETE https://opensearch.example.test/_all]
    allows: [curl -X DELETE https://opensearch.example.test/orders/_doc/1]

  - name: documents-delete-all
    severity: critical
    group: search.opensearch
    match: {http: {method: POST, host: *host, path: "*/_delete_by_query", body: match_all}}
    reason: Deletes every document in the index.
    advice: Take a snapshot, and leave emptying the index to the user.
    blocks: ["curl https://opensearch.example.test/orders/_delete_by_query -d '{\"query\":{\"match_all\":{}}}'"]
    allows: [curl https://opensearch.example.test/orders/_count]

  - name: snapshot-delete
    severity: critical
    group: search.opensearch
    match: {http: {method: DELETE, host: *host, path: /_snapshot/*/*}}
    reason: Deletes a backup of the cluster's indexes.
    advice: List the snapshots that would remain, and leave the deletion to the user.
    blocks: [curl -X DELETE https://opensearch.example.test/_snapshot/backups/nightly]
    allows: [curl https://opensearch.example.test/_snapshot/backups/nightly]

  - name: delete-by-query
    severity: high
    group: search.opensearch
    match: {http: {method: POST, host: &any [*host, "*:9200"], path: "*/_delete_by_query"}}
    reason: Deletes every document that the query finds.
    advice: Send the same query to /_count first.
    blocks: [curl https://opensearch.example.test/orders/_delete_by_query -d @query.json]
    allows: [curl https://opensearch.example.test/orders/_search -d @query.json]

  - name: document-delete
    severity: medium
    group: search.opensearch
    match: {http: {method: DELETE, host: *any, path: /*/_doc/*}}
    reason: Deletes one document.
    advice: Fetch and save it first.
    blocks: [curl -X DELETE https://opensearch.example.test/orders/_doc/1]
    allows: [curl https://opensearch.example.test/orders/_doc/1]

  - name: index-close
    severity: medium
    group: search.opensearch
    match: {http: {method: POST, host: *any, path: /*/_close}}
    reason: The index refuses reads and writes until it is opened again.
    advice: Block only writes, with the index.blocks.write setting.
    blocks: [curl -X POST https://opensearch.example.test/orders/_close]
    allows: [curl -X POST https://opensearch.example.test/orders/_open]

  - name: definition-delete
    severity: high
    group: search.opensearch
    match:
      - http: {method: DELETE, path: /_plugins/*|/_opendistro/*}
      - http: {method: DELETE, host: *any, path: /_*template/*|/_ingest/pipeline/*|/_snapshot/*|/*/_alias/*}
    reason: Deletes a user, role, policy, monitor, template or pipeline.
    advice: Fetch and save it first, or replace it in place.
    blocks: [curl -X DELETE localhost:9200/_plugins/_ism/policies/logs]
    allows: [curl localhost:9200/_plugins/_ism/policies/logs]

  - name: connection-delete
    severity: high
    match: {program: aws, command: opensearch|es|opensearchserverless delete-*-connection|delete-vpc-endpoint|delete-package|delete-*-policy}
    reason: Clients or clusters that rely on it lose their access.
    advice: Describe it first, and check what uses it.
    blocks: [aws opensearch delete-vpc-endpoint --vpc-endpoint-id aos-1]
    allows: [aws opensearch list-vpc-endpoints]
