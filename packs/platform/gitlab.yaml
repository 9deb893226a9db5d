schema_version: 2
id: platform.gitlab
name: GitLab
description: Projects, groups and releases, through glab, the GitLab API and the server's own tools.

programs:
  glab:
    options: -R|--repo= -y|--yes -h
    harmless: [-h]
    commands:
      api:
        options: -X|--method= -F|--field= -f|--raw-field= --form= -H|--header= --input= --hostname= --output= -i|--include --paginate --silent
        request: {method: --method, url: "operands[0]", body: [--field, --raw-field, --form, --input], base: "https://gitlab.com/api/v4/"}
  gitlab-rails:
    commands:
      runner|r:
        options: -e|--environment=
        runs: {language: ruby, text: "operands[0]"}

rules:
  - name: project-delete
    severity: critical
    group: platform.gitlab
    match:
      - {program: glab, command: repo|project delete}
      - http: {method: DELETE, path: /api/v4/projects/*, unless_path: /api/v4/projects/*/*}
    reason: Deletes the project with its repository, issues, merge requests and registry.
    advice: Leave the deletion to the user. Archiving makes a project read-only and can be undone.
    blocks: [glab repo delete acme/app -y, glab api -X DELETE projects/acme%2Fapp, curl --request DELETE https://git.example.test/api/v4/projects/7]
    allows: [glab repo view acme/app, glab api -X DELETE projects/7/labels/bug]

  - name: group-delete
    severity: critical
    group: platform.gitlab
    match: {http: {method: DELETE, path: /api/v4/groups/*, unless_path: /api/v4/groups/*/*}}
    reason: Deletes the group with all its subgroups and projects.
    advice: Leave this to an owner of the group.
    blocks: [glab api --method DELETE groups/12]
    allows: [glab api groups/12/projects]

  - name: instance-reset
    severity: critical
    match:
      - {program: [gitlab-rake, gitlab-rails], operands: "gitlab:setup|gitlab:db:drop_tables|gitlab:backup:restore|db:drop|db:reset|db:schema:load"}
      - {program: gitlab-backup, command: restore}
      - {program: gitlab-ctl, command: cleanse}
    reason: Replaces or erases the data of the whole GitLab server.
    advice: Take a backup, and leave the rest to the server's administrator.
    blocks: [sudo gitlab-rake gitlab:setup, gitlab-backup restore BACKUP=1700, gitlab-ctl cleanse]
    allows: [gitlab-rake gitlab:check, gitlab-backup create]

  - name: rails-bulk-delete
    severity: critical
    match: {program: gitlab-rails, command: runner|r, line: '\b(Project|Group|Namespace|User|Issue|MergeRequest)(\.all)?\.(destroy_all|delete_all)'}
    reason: Deletes every record of that kind on the GitLab server.
    advice: Count the records, and leave their deletion to the server's administrator.
    blocks: [gitlab-rails runner Project.destroy_all]
    allows: [gitlab-rails runner 'puts Project.count']

  - name: state-delete
    severity: critical
    group: platform.gitlab
    match:
      - {program: glab, command: opentofu|terraform|tf state delete, max_operands: 1}
      - http: {method: DELETE, path: /api/v4/projects/*/terraform/state/*, unless_path: "*/lock|*/versions/*"}
    reason: Deletes the infrastructure state with all its versions, so that nothing tracks the resources.
    advice: Download the state first, and leave its deletion to the user.
    blocks: [glab opentofu state delete production -f]
    allows: [glab opentofu state delete production 41, glab api -X DELETE projects/7/terraform/state/production/lock]

  - name: rake-cleanup
    severity: high
    match: {program: gitlab-rake, operands: "gitlab:cleanup:*", unless_operands: DRY_RUN=true}
    reason: Deletes stored files that the server takes for orphans.
    advice: Run it with DRY_RUN=true and read the list.
    blocks: [gitlab-rake gitlab:cleanup:project_uploads DRY_RUN=false]
    allows: [gitlab-rake gitlab:cleanup:project_uploads DRY_RUN=true]

  - name: project-transfer
    severity: high
    match: {program: glab, command: repo|project transfer}
    reason: Moves the project to another namespace, where you may lose control of it.
    advice: Leave the transfer to the user.
    blocks: [glab repo transfer acme/app --target-namespace other]
    allows: [glab repo fork acme/app]

  - name: project-archive
    severity: medium
    match: {http: {method: POST, path: /api/v4/projects/*/archive}}
    reason: Makes the project read-only for everyone.
    advice: Check for open merge requests first.
    blocks: [glab api -X POST projects/7/archive]
    allows: [glab repo archive acme/app]

  - name: release-delete
    severity: high
    match: {program: glab, command: release delete}
    reason: Deletes the release with its notes and links.
    advice: Download its files first.
    blocks: [glab release delete v1.2.0 --with-tag]
    allows: [glab release view v1.2.0]

  - name: item-delete
    severity: high
    match: {program: glab, command: issue|mr|milestone|label delete|del}
    reason: Deletes it with its discussion and its links to other work.
    advice: Close it instead.
    blocks: [glab issue delete 12, glab mr del 4]
    allows: [glab mr close 4]

  - name: access-revoke
    severity: high
    match: {program: glab, command: [ssh-key|deploy-key|gpg-key delete, token revoke|rm|rotate, repo members remove]}
    reason: Cuts off whoever or whatever relies on this access.
    advice: Find out what uses it, and put a replacement in place first.
    blocks: [glab token revoke deploy, glab deploy-key delete 3]
    allows: [glab token list]

  - name: protection-delete
    severity: high
    group: platform.gitlab
    match: {http: {method: DELETE, path: /api/v4/projects/*/protected_*}}
    reason: Removes the protection that stops force pushes and deletions.
    advice: Open a merge request instead, or ask the user.
    blocks: [glab api -X DELETE projects/7/protected_branches/main]
    allows: [glab api projects/7/protected_branches]

  - name: api-delete
    severity: high
    group: platform.gitlab
    match: {http: {method: DELETE, path: /api/v4/projects/*|/api/v4/groups/*|/api/v4/users/*, unless_path: "*/award_emoji/*|*/variables/*|*/pipelines/*|*/artifacts"}}
    reason: Deletes something on GitLab, where there is no undo.
    advice: Fetch the same address first, to see and keep what it holds.
    blocks: [glab api -X DELETE projects/7/repository/branches/topic]
    allows: [glab api projects/7/repository/branches/topic]
