schema_version: 2
id: cicd.github_actions
name: GitHub Actions
description: Secrets, variables, workflows and runs, through gh and the GitHub API.

rules:
  - name: secret-delete
    severity: high
    group: cicd.github_actions
    match:
      - {program: gh, command: secret delete|remove}
      - http: {method: DELETE, host: api.github.com, path: "*/actions/secrets/*"}
    reason: Deletes a secret whose value GitHub never shows again.
    advice: Check that no workflow reads it and that its value is kept elsewhere.
    blocks: [gh secret delete DEPLOY_KEY --env production, gh api -X DELETE repos/acme/app/actions/secrets/KEY]
    allows: [gh secret list]

  - name: variable-delete
    severity: high
    match: {program: gh, command: variable delete|remove}
    reason: Deletes a variable that workflows may read.
    advice: Note its value first.
    blocks: [gh variable delete REGION]
    allows: [gh variable get REGION]

  - name: workflow-disable
    severity: medium
    match: {program: gh, command: workflow disable}
    reason: Stops the workflow from running, required checks and schedules included.
    advice: Fix the workflow instead; `gh workflow enable` turns it on again.
    blocks: [gh workflow disable ci.yml]
    allows: [gh workflow enable ci.yml]

  - name: run-cancel
    severity: medium
    match: {program: gh, command: run cancel}
    reason: Stops a run part-way, which can leave a deployment half done.
    advice: See which step it has reached first.
    blocks: [gh run cancel 123]
    allows: [gh run watch 123]

  - name: run-delete
    severity: high
    match: {program: gh, command: run delete}
    reason: Deletes the run with its logs and artifacts.
    advice: Download what it holds first.
    blocks: [gh run delete 123]
    allows: [gh run rerun 123]

  - name: cache-delete-all
    severity: medium
    match: {program: gh, command: cache delete, flags: -a|--all}
    reason: Empties the repository's caches, so every job starts cold.
    advice: Change the cache key in the workflow, so that the next run starts afresh.
    blocks: [gh cache delete --all]
    allows: [gh cache delete linux-node-1a2b]

  - name: api-delete
    severity: high
    group: cicd.github_actions
    match: {http: {method: DELETE, host: api.github.com, path: "*/actions/*", unless_path: "*/actions/caches*"}}
    reason: Deletes runners, runs, artifacts or settings of GitHub Actions.
    advice: Fetch the same address first, to see and keep what it holds.
    blocks: [gh api -X DELETE repos/acme/app/actions/runners/4]
    allows: [gh api repos/acme/app/actions/runners]
