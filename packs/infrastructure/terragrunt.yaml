schema_version: 2
id: infrastructure.terragrunt
name: Terragrunt
description: Infrastructure and state of one unit or a whole stack, through terragrunt.

programs:
  terragrunt:
    style: single-dash
    options: --working-dir|--terragrunt-working-dir= --config|--terragrunt-config= --var= --var-file= --target= --out=
    harmless: [-h, --dry-run]
    commands:
      exec:
        runs: {argv: after--}

rules:
  - name: destroy
    severity: critical
    group: &group infrastructure.terragrunt
    match:
      - {program: terragrunt, command: [destroy|destroy-all, run|run-all|graph destroy, stack run destroy]}
      - {program: terragrunt, command: &apply [apply|apply-all, run|run-all|graph apply, stack run apply], line: '(^| )--?destroy( |=true|$)'}
    reason: Destroys the infrastructure of the unit, or with --all of every unit below.
    advice: Show the user the plan from terragrunt plan -destroy, and leave the destroy to them.
    blocks: [terragrunt run-all destroy, terragrunt run --all -- apply -destroy, terragrunt destroy --all]
    allows: [terragrunt run --all -- plan -destroy]

  - name: backend-delete
    severity: critical
    match: {program: terragrunt, command: backend delete}
    reason: Deletes the remote state, so nothing manages the resources any more.
    advice: Save the state with terragrunt state pull, and leave its deletion to the user.
    blocks: [terragrunt backend delete --all]
    allows: [terragrunt backend bootstrap]

  - name: apply-all
    severity: high
    group: *group
    match:
      - {program: terragrunt, command: [apply-all, run-all apply, stack run apply]}
      - {program: terragrunt, command: *apply, flags: --all|-a|--auto-approve}
    reason: Applies plans that nobody has read, which may destroy or replace resources.
    advice: Show the user the plan, and let them approve it.
    blocks: [terragrunt run --all apply, terragrunt apply -auto-approve]
    allows: [terragrunt apply]

  - name: state-change
    severity: high
    match: {program: terragrunt, command: [state rm|push, force-unlock|taint, run state rm|push, run force-unlock|taint]}
    reason: Drops resources from the state, overwrites or unlocks it, or marks a resource for replacement.
    advice: Save the state with terragrunt state pull first.
    blocks: [terragrunt state rm aws_db_instance.main]
    allows: [terragrunt state list]
