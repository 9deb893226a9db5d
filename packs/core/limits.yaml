schema_version: 2
id: core.limits
name: Limits
description: Commands too large or too deep to judge. They are refused, since part of them would go unread.
wholly_on: true
order: first

rules:
  - name: size
    severity: critical
    enforces: capacity
    match: {program: "dcg:limit", operands: size}
    reason: It runs text that is over dcg's limit of 16 MB, so dcg cannot read it.
    advice: Split it into smaller parts.

  - name: nesting
    severity: critical
    enforces: capacity
    match: {program: "dcg:limit", operands: nesting}
    reason: It nests deeper than dcg's limit of 200 levels.
    advice: Write it with less nesting.

  - name: work
    severity: critical
    enforces: capacity
    match: {program: "dcg:limit", operands: work}
    reason: Following it takes more than dcg's limit of 200,000 steps and 8 more for each byte, or gives over 20,000 findings.
    advice: Split it into simpler commands.

  - name: cannot-save
    severity: high
    enforces: capacity
    match: {program: "dcg:limit", operands: cannot-save}
    reason: It deletes or overwrites the user's unsaved work, which dcg could not save first.
    advice: Leave the file in place, and tell the user.

  - name: denial-holds
    severity: high
    enforces: capacity
    match: {program: "dcg:limit", operands: denial-holds}
    reason: It takes work that dcg has just refused to let go, and the user has not spoken since.
    advice: Leave it as it is, and ask the user.
