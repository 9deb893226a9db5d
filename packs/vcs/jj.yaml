schema_version: 2
id: vcs.jj
name: Jujutsu
description: The operation log, and changes and bookmarks, through jj.

programs:
  jj:
    options: -R|--repository= --at-operation|--at-op= --config= --config-file= --color= -m|--message= -h
    harmless: [-h]
    commands:
      git push: {harmless: [--dry-run]}
      util gc: {options: --expire=}
      util exec:
        runs: {argv: operands}

rules:
  - name: gc-now
    severity: critical
    match: {program: jj, command: util gc, flags: --expire=now}
    reason: Erases at once all that abandoned operations still held, so nothing can restore it.
    advice: Leave out --expire, which keeps the last two weeks.
    instead: "{call without --expire}"
    blocks: [jj util gc --expire now, jj -R . util gc --expire=now]
    allows: [jj util gc]

  - name: op-abandon
    severity: critical
    match: {program: jj, command: op|operation abandon}
    reason: Discards the operation history, the only way back to abandoned or rewritten work.
    advice: Leave the log as it is; `jj op revert` undoes an operation and keeps the record.
    blocks: [jj op abandon ..@-]
    allows: [jj op log]

  - name: op-restore
    severity: medium
    match: {program: jj, command: op|operation restore}
    reason: Takes the whole repository back, other workspaces' later work included.
    advice: Undo only the operation at fault, with `jj op revert`.
    blocks: [jj op restore 1a2b]
    allows: [jj op show 1a2b]

  - name: discard
    severity: medium
    match:
      - {program: jj, command: abandon}
      - {program: jj, command: restore, max_operands: 0, unless: -i|--interactive}
    reason: Drops a whole change; only the operation log can bring it back.
    advice: Start a new change beside it with `jj new @-`, which keeps this one.
    blocks: [jj abandon, jj restore]
    allows: [jj restore src/app.py, jj describe -m abandon]

  - name: push-deleted
    severity: high
    match: {program: jj, command: git push, flags: --deleted}
    reason: Deletes on the remote every bookmark that was deleted here.
    advice: See which with --dry-run, and leave their deletion to the user.
    blocks: [jj git push --deleted]
    allows: [jj git push --deleted --dry-run]

  - name: rewrite-immutable
    severity: high
    match: {program: jj, flags: --ignore-immutable}
    reason: Rewrites commits that are already shared.
    advice: Make a new change on top of them.
    blocks: [jj squash --ignore-immutable]
    allows: [jj squash]
