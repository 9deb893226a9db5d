schema_version: 2
id: secrets.vault
name: Vault
description: Secrets engines, secrets, policies and leases, through vault, bao and the HTTP API.

programs:
  vault:
    aliases: [bao]
    style: single-dash
    options: --address= --namespace|--ns= --mount= --versions= --format= --mode= --prefix --force|-f --self -h
    harmless: [-h, --output-curl-string, --output-policy]
    commands:
      login: {secrets: {words: operands}}

rules:
  - name: engine-disable
    severity: critical
    group: secrets.vault
    match:
      - {program: vault, command: [secrets disable, delete sys/mounts/*|/sys/mounts/*]}
      - http: {method: DELETE, path: /v1/sys/mounts/*}
    reason: Erases every secret and key that the engine stores.
    advice: Save a Raft snapshot, and leave this to the user; `vault secrets move` keeps the data.
    blocks: [vault secrets disable kv/, bao delete sys/mounts/kv, curl -X DELETE https://vault.example.test/v1/sys/mounts/kv]
    allows: [vault secrets list, vault secrets disable -output-curl-string kv/]

  - name: namespace-delete
    severity: critical
    group: secrets.vault
    match:
      - {program: vault, command: namespace delete}
      - http: {method: DELETE, path: /v1/sys/namespaces/*}
    reason: Deletes the namespace with its engines, policies and secrets.
    advice: Save a Raft snapshot, and leave the deletion to the user.
    blocks: [vault namespace delete shop]
    allows: [vault namespace lookup shop]

  - name: snapshot-restore
    severity: critical
    match: {program: vault, command: operator raft snapshot restore}
    reason: Replaces all of Vault's data, losing whatever was written since the snapshot.
    advice: Save a snapshot of the present state, and leave the restore to the user.
    blocks: [vault operator raft snapshot restore -force old.snap]
    allows: [vault operator raft snapshot save now.snap]

  - name: kv-destroy
    severity: high
    match: {program: vault, command: [kv destroy, kv metadata delete]}
    reason: Erases versions of the secret for good.
    advice: On a versioned store, `vault kv delete` can be undone.
    blocks: [vault kv destroy -versions=2 secret/db, vault kv metadata delete -mount=secret db]
    allows: [vault kv metadata get secret/db]

  - name: kv-delete
    severity: medium
    match: {program: vault, command: kv delete}
    reason: Hides the secret from its readers; on an unversioned store it is erased.
    advice: Check that the store keeps versions, so that `vault kv undelete` can bring it back.
    blocks: [vault kv delete secret/db]
    allows: [vault kv undelete -versions=2 secret/db]

  - name: path-delete
    severity: high
    group: secrets.vault
    match:
      - {program: vault, command: delete}
      - http: {method: DELETE, host: "*vault*|*:8200", path: /v1/*}
    reason: Deletes the secret, role or key at that path.
    advice: Check that nothing uses it and that it is kept elsewhere.
    blocks: [vault delete transit/keys/orders]
    allows: [vault read transit/keys/orders]

  - name: policy-delete
    severity: high
    match: {program: vault, command: policy delete}
    reason: Every token with this policy loses its access at once.
    advice: Save the policy first.
    blocks: [vault policy delete deploy]
    allows: [vault policy read deploy]

  - name: auth-disable
    severity: high
    match: {program: vault, command: auth disable}
    reason: Erases the method's roles and revokes every token that it issued.
    advice: Move its clients to another method first.
    blocks: [vault auth disable approle/]
    allows: [vault auth list]

  - name: audit-disable
    severity: high
    match: {program: vault, command: audit disable}
    reason: Stops the audit log and discards the salt that its old entries were hashed with.
    advice: Enable another audit device first.
    blocks: [vault audit disable file/]
    allows: [vault audit list]

  - name: revoke
    severity: high
    match:
      - {program: vault, command: token revoke, unless: --self}
      - {program: vault, command: lease revoke, flags: --prefix}
    reason: Revokes a whole tree of tokens or leases, with the credentials behind them.
    advice: Look up the leases that it covers, and leave revoking them to the user.
    blocks: [vault lease revoke -prefix database/, vault token revoke -accessor a1]
    allows: [vault token revoke -self, vault lease revoke database/creds/app/1]

  - name: seal
    severity: high
    match: {program: vault, command: operator seal}
    reason: Vault serves nothing until the key holders unseal it.
    advice: Leave sealing to the user.
    blocks: [vault operator seal]
    allows: [vault operator unseal]
