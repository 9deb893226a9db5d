schema_version: 2
id: $id
name: $id
description: Environments of the $program tool.

# How the tool reads its arguments. An option that takes a value ends in "=".
programs:
  $program:
    options: -p|--profile= -y|--yes
    harmless: [--dry-run]

# critical and high deny, medium warns, low logs.
rules:
  - name: env-destroy
    severity: high
    match: {program: $program, command: env|environment destroy|rm}
    reason: Deletes the environment with its databases.
    # Never name another way to cause the same loss.
    advice: Archive the environment, which keeps its data, or leave its deletion to the user.
    # Optional: a command that does the same job and loses nothing. A dry run or a list is only advice.
    instead: "{program} env archive {first}"
    # `dcg pack validate` tries the rule on these. They are never run.
    blocks: [$program -p prod env destroy eu]
    allows: [$program env destroy eu --dry-run, $program env list]
