schema_version: 2
id: secrets.onepassword
name: 1Password
description: Vaults, items, documents and access, through op.

programs:
  op:
    options: --account= --session= --config= --format= --vault= --archive -h
    harmless: [-h]
    commands:
      run:
        options: --env-file= --environment= --no-masking
        runs: {argv: operands}
      plugin run:
        runs: {argv: operands}

rules:
  - name: vault-delete
    severity: critical
    match: {program: op, command: [vault|vaults delete|remove|rm, delete vault]}
    reason: Deletes the vault with every item in it.
    advice: List what it holds, and leave the deletion to the user.
    blocks: [op vault delete Production, op run --env-file .env -- op vault rm Production]
    allows: [op vault get Production]

  - name: item-delete
    severity: high
    match: {program: op, command: [item|items delete|remove|rm, delete item], unless: --archive}
    reason: Deletes the item, which is erased after 30 days.
    advice: Archive it instead.
    instead: "{call} --archive"
    blocks: [op item delete Database --vault Production]
    allows: [op item delete Database --archive]

  - name: document-delete
    severity: high
    match: {program: op, command: [document|documents delete|remove|rm, delete document], unless: --archive}
    reason: Deletes the stored file, which is erased after 30 days.
    advice: Archive it instead.
    instead: "{call} --archive"
    blocks: [op document delete signing-key]
    allows: [op document get signing-key]

  - name: user-delete
    severity: critical
    match: {program: op, command: [user|users delete|remove|rm, delete user]}
    reason: Deletes the person's account with everything in their private vault.
    advice: Suspend them with `op user suspend`, which can be undone.
    blocks: [op user delete dev@example.test]
    allows: [op user suspend dev@example.test]

  - name: group-delete
    severity: high
    match: {program: op, command: [group|groups delete|remove|rm, delete group]}
    reason: Its members lose every vault that the group gave them.
    advice: List its members and vaults first.
    blocks: [op group delete Operations]
    allows: [op group get Operations]

  - name: connect-delete
    severity: high
    match: {program: op, command: connect server|token delete|remove|rm}
    reason: Services that fetch secrets through it are cut off.
    advice: Give them a replacement first.
    blocks: [op connect token delete deploy]
    allows: [op connect token list]
