schema_version: 2
id: cloud.modal
name: Modal
description: Volumes, environments, dicts, queues, secrets and apps.

programs:
  modal:
    options: -e|--env= --profile= -y|--yes -r|--recursive
    harmless: [-h]
    commands:
      shell:
        options: -c|--cmd=
        runs: {language: bash, text: --cmd, host: container}
      container exec:
        options: --pty --no-pty
        command_at: 1
        runs: {argv: "operands[1:]", host: container}
      queue clear:
        options: -p|--partition= -a|--all

rules:
  - name: volume-delete
    severity: critical
    match: {program: modal, command: volume|nfs delete}
    reason: Deletes the volume with every file on it.
    advice: Download it with modal volume get, and leave the deletion to the user.
    blocks: [modal volume delete checkpoints --yes, python -m modal volume delete checkpoints]
    allows: [modal volume list]

  - name: volume-remove-recursive
    severity: critical
    match: {program: modal, command: volume|nfs rm, flags: -r}
    reason: Deletes a folder of the volume with every file beneath it.
    advice: List the folder with modal volume ls, and leave its deletion to the user.
    blocks: [modal volume rm -r checkpoints /runs]
    allows: [modal volume rm checkpoints /runs/last.pt]

  - name: environment-delete
    severity: critical
    match: {program: modal, command: environment delete}
    reason: Deletes the environment with its apps, volumes and secrets.
    advice: List what it holds, and leave its deletion to the user.
    blocks: [modal environment delete staging --yes]
    allows: [modal environment list]

  - name: dict-delete
    severity: critical
    match: {program: modal, command: dict delete|clear}
    reason: Deletes every entry of the dict.
    advice: Save the entries, and leave the deletion to the user.
    blocks: [modal dict clear results --yes]
    allows: [modal dict items results]

  - name: queue-delete
    severity: critical
    match: {program: modal, command: queue delete|clear}
    reason: Drops every item that waits in the queue.
    advice: Let the consumers drain it first.
    blocks: [modal queue delete jobs]
    allows: [modal queue peek jobs]

  - name: secret-delete
    severity: high
    match: [{program: modal, command: secret delete}, {program: modal, command: secret create, flags: --force}]
    reason: Discards the secret's values, which the CLI cannot read back.
    advice: Create a secret with a new name and switch the app to it.
    blocks: [modal secret delete stripe, modal secret create stripe KEY=x --force]
    allows: [modal secret create stripe KEY=x]

  - name: app-stop
    severity: high
    match: {program: modal, command: app stop}
    reason: A stopped app cannot be restarted, only deployed anew.
    advice: Go back to an earlier version with modal app rollback.
    blocks: [modal app stop api]
    allows: [modal app logs api]
