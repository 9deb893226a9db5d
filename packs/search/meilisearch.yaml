schema_version: 2
id: search.meilisearch
name: Meilisearch
description: Indexes, documents, settings and keys, through the Meilisearch API.

rules:
  - name: index-delete
    severity: critical
    match: {http: {method: DELETE, path: /indexes/*, unless_path: /indexes/*/*}}
    reason: Deletes the index with its documents and settings.
    advice: Create a dump first, or build a new index and swap it in.
    blocks: [curl -X DELETE http://localhost:7700/indexes/movies, http DELETE $MEILI_URL/indexes/movies]
    allows: [curl -X DELETE http://localhost:7700/indexes/movies/documents/1]

  - name: documents-delete-all
    severity: critical
    match: {http: {method: DELETE, path: /indexes/*/documents}}
    reason: Deletes every document in the index.
    advice: Create a dump, and leave emptying the index to the user.
    blocks: [curl -X DELETE http://localhost:7700/indexes/movies/documents]
    allows: [curl http://localhost:7700/indexes/movies/documents]

  - name: documents-delete
    severity: high
    match: {http: {method: POST, host: &host "*:7700|*meili*", path: /indexes/*/documents/delete|/indexes/*/documents/delete-batch}}
    reason: Deletes every document that the filter or list names.
    advice: Fetch them first, through /documents/fetch.
    blocks: [curl http://localhost:7700/indexes/movies/documents/delete -d @filter.json]
    allows: [curl http://localhost:7700/indexes/movies/documents/fetch -d @filter.json]

  - name: document-delete
    severity: medium
    match: {http: {<<: &delete {method: DELETE, host: *host}, path: /indexes/*/documents/*}}
    reason: Deletes one document.
    advice: Fetch and save it first.
    blocks: [curl -X DELETE http://localhost:7700/indexes/movies/documents/1]
    allows: [curl http://localhost:7700/indexes/movies/documents/1]

  - name: settings-reset
    severity: high
    match: {http: {<<: *delete, path: /indexes/*/settings|/indexes/*/settings/*}}
    reason: Resets ranking, synonyms or filters to their defaults.
    advice: Fetch and save the settings first.
    blocks: [curl -X DELETE http://localhost:7700/indexes/movies/settings]
    allows: [curl http://localhost:7700/indexes/movies/settings]

  - name: key-delete
    severity: high
    match: {http: {<<: *delete, path: /keys/*}}
    reason: Clients that hold the key, or tokens made from it, can no longer search.
    advice: Give them a new key first.
    blocks: [curl -X DELETE http://localhost:7700/keys/6062]
    allows: [curl http://localhost:7700/keys]

  - name: tasks-delete
    severity: medium
    match:
      - http: {<<: *delete, path: /tasks}
      - http: {method: POST, host: *host, path: /tasks/cancel}
    reason: Erases the task history, or drops updates that are still queued.
    advice: List the tasks with the same filter first.
    blocks: ["curl -X DELETE 'http://localhost:7700/tasks?statuses=failed'"]
    allows: ["curl 'http://localhost:7700/tasks?statuses=failed'"]
