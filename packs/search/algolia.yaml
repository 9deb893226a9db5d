schema_version: 2
id: search.algolia
name: Algolia
description: Indexes, records, rules and keys, through algolia, the SDKs and the Algolia API.

programs:
  algolia:
    options: -p|--profile= --application-id= --api-key= --admin-api-key= -y|--confirm -h
    harmless: [-h, --dry-run]

rules:
  - name: index-delete
    severity: critical
    match:
      - {program: algolia, command: indices|index delete}
      - http: {method: DELETE, host: &host "*.algolia.net|*.algolianet.com", path: /1/indexes/*, unless_path: /1/indexes/*/*}
    reason: Deletes the index with its records, rules and synonyms.
    advice: Export the records, and leave the deletion to the user.
    blocks: [algolia indices delete products -y, curl -X DELETE https://app1.algolia.net/1/indexes/products]
    allows: [algolia indices list, curl -X DELETE https://app1.algolia.net/1/indexes/products/42]

  - name: index-clear
    severity: critical
    match:
      - {program: algolia, command: indices|index clear}
      - http: {method: POST, host: *host, path: /1/indexes/*/clear, unless_path: /1/indexes/*/*/clear}
    reason: Deletes every record in the index.
    advice: Export the records, and leave clearing the index to the user.
    blocks: [algolia index clear products, curl -X POST https://app1.algolia.net/1/indexes/products/clear]
    allows: [algolia objects browse products]

  - name: sdk-delete
    severity: high
    match:
      program: ["javascript:*.deleteIndex", "javascript:*.clearObjects", "python:*.delete_index", "python:*.clear_objects"]
    reason: Deletes a search index or all its records.
    advice: Export the records, and leave the deletion to the user.
    blocks: ["node -e \"client.clearObjects({indexName: 'products'})\"", "python -c \"client.delete_index('products')\""]
    allows: [node -e "client.listIndices()"]

  - name: index-overwrite
    severity: high
    match: {program: algolia, command: indices|index move|copy}
    reason: Replaces whatever the destination index holds.
    advice: Check that the destination is new or exported.
    blocks: [algolia indices move staging products]
    allows: [algolia indices analyze products]

  - name: records-delete
    severity: high
    match:
      - {program: algolia, command: objects|records delete}
      - http: {method: POST, host: *host, path: /1/indexes/*/deleteByQuery}
    reason: Deletes every record that the ids or filters select.
    advice: Browse with the same filters first.
    blocks: [algolia objects delete products --filters type:old]
    allows: [algolia objects browse products --filters type:old]

  - name: relevance-delete
    severity: high
    match:
      - {program: algolia, command: [rules|rule|synonyms|synonym delete, dictionary|dictionaries|dict entries clear|delete]}
      - {program: algolia, command: rules|synonyms import, flags: -c|-r|--clear-existing-rules|--replace-existing-synonyms}
      - http: {method: POST, host: *host, path: /1/indexes/*/rules/clear|/1/indexes/*/synonyms/clear}
    reason: Deletes rules, synonyms or dictionary entries that shape the results.
    advice: Export them with the browse command first.
    blocks: [algolia rules delete products --rule-ids 1]
    allows: [algolia rules browse products]

  - name: key-delete
    severity: high
    match:
      - {program: algolia, command: apikeys|api-keys|api-key|apikey delete}
      - http: {method: DELETE, host: *host, path: /1/keys/*}
    reason: Clients that hold the key can no longer search.
    advice: Give them a new key first.
    blocks: [algolia apikeys delete k1]
    allows: [algolia apikeys list]
