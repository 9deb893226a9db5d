schema_version: 2
id: search.elasticsearch
name: Elasticsearch
description: Indexes, documents, snapshots and settings, through the Elasticsearch API.

rules:
  - name: index-delete-all
    severity: critical
    group: search.elasticsearch
    match: {http: {method: DELETE, path: /_all}}
    reason: Deletes every index in the cluster.
    advice: List the indexes at /_cat/indices, and leave their deletion to the user.
    blocks: [curl -X DELETE https://search.example.test/_all]
    allows: [curl -X DELETE localhost:9200/_search/scroll/_all]

  - name: index-delete
    severity: critical
    group: search.elasticsearch
    match:
      - http:
          method: DELETE
          host: &host "*:9200|*:9243|*elasticsearch*|elastic|elastic.*|*.elastic-cloud.com|*.elastic.cloud|*.es.io|*.found.io"
          path: "/?*"
          unless_path: /_*|/*/*
      - http: {method: DELETE, path: "/?*", unless_path: /_*|/*/*}
        source: '(?i)\$(\{|env:)?(es|elastic|elasticsearch|opensearch)(_\w+)?\}?"?/'
      - http: {method: DELETE, path: /_data_stream/*, unless_path: /_data_stream/*/*}
    reason: Deletes the index or data stream with all its documents.
    advice: Take a snapshot, or build a new index and switch the alias to it.
    blocks: [curl -XDELETE localhost:9200/orders, "curl -X DELETE 'https://elastic.example.test/logs-*'", curl -X DELETE $ES_URL/orders, curl -X DELETE https://search.example.test/_data_stream/logs]
    allows: [curl -XDELETE localhost:9200/orders/_doc/1, curl -X DELETE localhost:3000/orders, curl -X DELETE app.elasticbeanstalk.com/session]

  - name: documents-delete-all
    severity: critical
    group: search.elasticsearch
    match:
      - http: {method: POST, path: "*/_delete_by_query", body: match_all}
      - http: {method: POST, path: "*/_delete_by_query", query: '(^|&)q=\*(:\*)?(&|$)'}
    reason: Deletes every document in the index.
    advice: Take a snapshot, and leave emptying the index to the user.
    blocks: ["curl localhost:9200/orders/_delete_by_query -d '{\"query\":{\"match_all\":{}}}'"]
    allows: ["curl localhost:9200/orders/_count -d '{\"query\":{\"match_all\":{}}}'"]

  - name: snapshot-delete
    severity: critical
    group: search.elasticsearch
    match: {http: {method: DELETE, path: /_snapshot/*/*}}
    reason: Deletes a backup of the cluster's indexes.
    advice: List the snapshots that would remain, and leave the deletion to the user.
    blocks: [curl -X DELETE localhost:9200/_snapshot/backups/nightly]
    allows: [curl -X PUT localhost:9200/_snapshot/backups/nightly]

  - name: delete-by-query
    severity: high
    group: search.elasticsearch
    match: {http: {method: POST, path: "*/_delete_by_query"}}
    reason: Deletes every document that the query finds.
    advice: Send the same query to /_count first.
    blocks: [curl localhost:9200/orders/_delete_by_query -d @query.json]
    allows: [curl localhost:9200/orders/_search -d @query.json]

  - name: document-delete
    severity: medium
    group: search.elasticsearch
    match: {http: {method: DELETE, path: /*/_doc/*}}
    reason: Deletes one document.
    advice: Fetch and save it first.
    blocks: [curl -X DELETE localhost:9200/orders/_doc/1]
    allows: [curl localhost:9200/orders/_doc/1]

  - name: index-close
    severity: medium
    group: search.elasticsearch
    match: {http: {method: POST, host: *host, path: /*/_close}}
    reason: The index refuses reads and writes until it is opened again.
    advice: Block only writes, through /_block/write.
    blocks: [curl -X POST localhost:9200/orders/_close]
    allows: [curl -X POST localhost:9200/orders/_open]

  - name: definition-delete
    severity: high
    group: search.elasticsearch
    match: {http: {method: DELETE, path: /_template/*|/_index_template/*|/_component_template/*|/_ingest/pipeline/*|/_ilm/policy/*|/_slm/policy/*|/_snapshot/*|/*/_alias/*|/*/_aliases/*}}
    reason: Deletes a template, pipeline, policy, alias or snapshot repository that indexes depend on.
    advice: Fetch and save it first, or replace it in place.
    blocks: [curl -X DELETE localhost:9200/_ingest/pipeline/geo]
    allows: [curl localhost:9200/_ingest/pipeline/geo]

  - name: access-delete
    severity: high
    group: search.elasticsearch
    match: {http: {method: DELETE, path: /_security/*}}
    reason: Whoever relies on this user, role or key is cut off at once.
    advice: Disable the user instead, or put a replacement in place first.
    blocks: [curl -X DELETE localhost:9200/_security/user/app]
    allows: [curl localhost:9200/_security/user/app]

  - name: cluster-settings
    severity: medium
    group: search.elasticsearch
    match: {http: {method: PUT, path: /_cluster/settings}}
    reason: Changes the whole cluster, and can stop writes or shard allocation.
    advice: Read and save the current settings first.
    blocks: [curl -X PUT localhost:9200/_cluster/settings -d @settings.json]
    allows: [curl localhost:9200/_cluster/settings]

  - name: shard-discard
    severity: critical
    group: search.elasticsearch
    match: {http: {method: POST, path: /_cluster/reroute, body: allocate_(empty|stale)_primary}}
    reason: Gives up a shard's data, even if the node that holds it comes back.
    advice: Read /_cluster/allocation/explain, and restore from a snapshot.
    blocks: ["curl localhost:9200/_cluster/reroute -d '{\"commands\":[{\"allocate_empty_primary\":{}}]}'"]
    allows: [curl -X POST localhost:9200/_cluster/reroute]
