schema_version: 2
id: cicd.gitlab_ci
name: GitLab CI
description: Variables, pipelines, schedules and runners, through glab, gitlab-runner and the GitLab API.

programs:
  glab:
    commands:
      ci|pipe|pipeline: {harmless: [--dry-run]}

rules:
  - name: variable-delete
    severity: high
    match:
      - {program: glab, command: [variable|var delete|remove, securefile remove|rm|delete]}
      - http: {method: DELETE, path: /api/v4/*/variables/*}
    reason: Deletes a variable or secure file that pipelines may need.
    advice: Check that no job reads it and that its value is kept elsewhere.
    blocks: [glab variable delete DEPLOY_KEY, glab api -X DELETE projects/7/variables/KEY]
    allows: [glab variable list]

  - name: pipeline-delete
    severity: high
    match:
      - {program: glab, command: ci|pipe|pipeline delete}
      - http: {method: DELETE, path: /api/v4/projects/*/pipelines/*|/api/v4/projects/*/artifacts}
    reason: Deletes pipelines or their artifacts, logs included.
    advice: List what would go with --dry-run.
    blocks: [glab ci delete --status failed]
    allows: [glab ci delete --status failed --dry-run]

  - name: pipeline-cancel
    severity: medium
    match: {program: glab, command: ci|pipe|pipeline cancel}
    reason: Stops jobs part-way, which can leave a deployment half done.
    advice: See which jobs are running first.
    blocks: [glab ci cancel pipeline 12]
    allows: [glab ci retry 12]

  - name: schedule-delete
    severity: high
    match: {program: glab, command: schedule|sched|skd delete}
    reason: Deletes the schedule with its variables.
    advice: Pause it with `glab schedule update --active=false`.
    blocks: [glab schedule delete 10]
    allows: [glab schedule update 10 --active=false]

  - name: runner-unregister
    severity: high
    match:
      - {program: gitlab-runner, command: unregister}
      - {program: gitlab-runner, command: verify, flags: --delete}
      - {program: glab, command: runner delete}
    reason: Removes runners, so their jobs wait until one is registered again.
    advice: Pause the runner in GitLab instead.
    blocks: [gitlab-runner unregister --all-runners, glab runner delete 6]
    allows: [gitlab-runner verify]
