schema_version: 2
id: platform.github
name: GitHub
description: Repositories, releases, issues and access, through gh and the GitHub API.

programs:
  gh:
    options: -R|--repo= -y|--yes -h
    harmless: [-h]
    commands:
      api:
        options: >-
          -X|--method= -F|--field= -f|--raw-field= -H|--header= --input= --hostname= --cache= -q|--jq=
          -t|--template= -p|--preview= -i|--include --paginate --silent --slurp --verbose
        request: {method: --method, url: "operands[0]", body: [--field, --raw-field, --input], base: "https://api.github.com/"}
      codespace|cs delete:
        options: -c|--codespace= -f|--force --all
      codespace|cs ssh:
        options: -c|--codespace= --profile= --server-port= --repo-owner= --debug-file=
        runs: {language: bash, text: operands, join: true, host: remote}
      pr|issue|release|discussion create|edit|comment|review|merge:
        options: -b|--body= -t|--title= -n|--notes=
      pr checkout:
        options: -f|--force -b|--branch=

rules:
  - name: repo-delete
    severity: critical
    group: platform.github
    match:
      - {program: gh, command: repo delete}
      # A single segment, as in repos/$REPO, can only be a variable that holds owner/name.
      - http: {method: DELETE, host: api.github.com, path: /repos/*|/repositories/*, unless_path: /repos/*/*/*|/repositories/*/*}
      - http: {method: DELETE, path: /api/v3/repos/*/*, unless_path: /api/v3/repos/*/*/*}
    reason: Deletes the repository with its issues, pull requests, releases and wiki.
    advice: Leave the deletion to the user. Archiving makes a repository read-only and can be undone.
    blocks: [gh repo delete acme/app --yes, gh api -X DELETE repos/acme/app, gh api -XDELETE repos/$REPO, curl -X DELETE https://api.github.com/repos/acme/app]
    allows: [gh repo delete --help, gh api -X DELETE repos/acme/app/issues/comments/7, gh api repos/acme/app]

  - name: org-delete
    severity: critical
    group: platform.github
    match:
      - http: {method: DELETE, host: api.github.com, path: /orgs/*, unless_path: /orgs/*/*}
      - http: {method: DELETE, path: /api/v3/orgs/*, unless_path: /api/v3/orgs/*/*}
    reason: Deletes the organization with every repository in it.
    advice: Leave this to an owner of the organization.
    blocks: [gh api --method DELETE /orgs/acme]
    allows: [gh api --method DELETE /orgs/acme/invitations/3]

  - name: project-delete
    severity: critical
    group: platform.github
    match:
      - {program: gh, command: project delete}
      - http: {host: api.github.com, path: /graphql, body: 'deleteProject(V2)?\s*\('}
    reason: Deletes the project with its draft items, fields and views.
    advice: Close the project instead, with `gh project close`; it can be reopened.
    blocks: [gh project delete 4 --owner acme, "gh api graphql -f query='mutation { deleteProjectV2(input: {projectId: 1}) { clientMutationId } }'"]
    allows: [gh project close 4 --owner acme, gh project item-delete 4 --id X]

  - name: package-delete
    severity: critical
    group: platform.github
    match:
      http: {method: DELETE, host: api.github.com, path: /orgs/*/packages/*|/user/packages/*|/users/*/packages/*, unless_path: "*/versions/*"}
    reason: Deletes the package with every published version.
    advice: List its versions, and leave the deletion to the user.
    blocks: [gh api -X DELETE /orgs/acme/packages/container/app]
    allows: [gh api -X DELETE /orgs/acme/packages/container/app/versions/12]

  - name: repo-visibility
    severity: high
    match:
      - {program: gh, command: repo edit, flags: --visibility}
      - http: {method: PATCH, host: api.github.com, path: /repos/*/*, unless_path: /repos/*/*/*, body: '\b(private|visibility)"?\s*[=:]'}
    reason: Publishes private code, or erases a public repository's stars and watchers.
    advice: Leave a change of visibility to the user.
    blocks: [gh repo edit --visibility public, gh api -X PATCH repos/acme/app -F private=false]
    allows: [gh repo edit --description tools]

  - name: repo-transfer
    severity: high
    match: {http: {method: POST, host: api.github.com, path: /repos/*/*/transfer}}
    reason: Hands the repository to another owner, who alone can give it back.
    advice: Leave the transfer to the user.
    blocks: [gh api repos/acme/app/transfer -f new_owner=other]
    allows: [gh api repos/acme/app/forks -f organization=other]

  - name: repo-archive
    severity: medium
    match: {program: gh, command: repo archive}
    reason: Makes the repository read-only for everyone.
    advice: Check for open work first; `gh repo unarchive` undoes it.
    blocks: [gh repo archive acme/app -y]
    allows: [gh repo unarchive acme/app]

  - name: repo-sync-force
    severity: high
    match: {program: gh, command: repo sync, flags: --force}
    reason: Hard-resets the branch to its source, dropping the commits that only it has.
    advice: Sync without --force, which only fast-forwards.
    blocks: [gh repo sync me/app --force]
    allows: [gh repo sync me/app]

  - name: pr-checkout-force
    severity: high
    match: {program: gh, command: pr checkout, flags: --force}
    reason: Resets the local branch to the pull request, dropping unpushed commits.
    advice: Check it out with --detach, or under a new name with --branch.
    instead: "{program} pr checkout {first} --detach"
    blocks: [gh pr checkout 12 -f]
    allows: [gh pr checkout 12]

  - name: ref-delete
    severity: high
    group: platform.github
    match: {http: {method: DELETE, host: api.github.com, path: /repos/*/git/refs/*}}
    reason: Deletes a remote branch or tag, and with it the commits that nothing else reaches.
    advice: Check that it is merged, and note its commit first.
    blocks: [gh api -X DELETE repos/acme/app/git/refs/heads/topic]
    allows: [gh api repos/acme/app/git/refs/heads/topic]

  - name: protection-delete
    severity: high
    group: platform.github
    match: {http: {method: DELETE, host: api.github.com, path: /repos/*/branches/*/protection*|/repos/*/rulesets/*|/orgs/*/rulesets/*}}
    reason: Removes the rules that stop force pushes and unreviewed merges.
    advice: Open a pull request that meets the rules, or ask the user.
    blocks: [gh api -X DELETE repos/acme/app/branches/main/protection]
    allows: [gh api repos/acme/app/branches/main/protection]

  - name: release-delete
    severity: high
    match: {program: gh, command: release delete|delete-asset}
    reason: Deletes a release or its files, which breaks downloads that point to them.
    advice: Download the files first, or hide the release as a draft.
    blocks: [gh release delete v1.2.0 --cleanup-tag, gh -R acme/app release delete-asset v1 app.zip]
    allows: [gh release view v1.2.0]

  - name: issue-delete
    severity: high
    match: {program: gh, command: issue delete}
    reason: Deletes the issue with its comments.
    advice: Close it instead.
    blocks: [gh issue delete 12 --yes]
    allows: [gh issue close 12]

  - name: gist-delete
    severity: high
    match: {program: gh, command: gist delete}
    reason: Deletes the gist with its revisions.
    advice: Clone it first.
    blocks: [gh gist delete 5b0e]
    allows: [gh gist view 5b0e]

  - name: label-delete
    severity: high
    match: {program: gh, command: label delete}
    reason: Takes the label off every issue and pull request.
    advice: Rename it with `gh label edit`, or list what carries it first.
    blocks: [gh label delete bug --yes]
    allows: [gh label edit bug --name defect]

  - name: project-part-delete
    severity: high
    match: {program: gh, command: project field-delete|item-delete}
    reason: Deletes a project's field or item with the values entered in it.
    advice: Archive items with `gh project item-archive`.
    blocks: [gh project field-delete --id F1]
    allows: [gh project item-archive 4 --id I1]

  - name: key-delete
    severity: high
    match: {program: gh, command: [ssh-key|gpg-key delete, repo deploy-key delete]}
    reason: Cuts off whatever signs in or signs commits with this key.
    advice: Add and test its replacement first.
    blocks: [gh ssh-key delete 41, gh repo deploy-key delete 9]
    allows: [gh repo deploy-key list]

  - name: codespace-delete
    severity: high
    match: {program: gh, command: codespace|cs delete}
    reason: Deletes codespaces with their unpushed work.
    advice: Stop the codespace instead, with `gh codespace stop`.
    blocks: [gh cs delete --all -f]
    allows: [gh codespace stop -c shiny]

  - name: api-delete
    severity: high
    group: platform.github
    match:
      - http: {method: DELETE, host: api.github.com, unless_path: "*/reactions/*|*/labels/*|*/assignees|*/requested_reviewers|*/actions/*"}
      - http: {host: api.github.com, path: /graphql, body: '\bdelete(Issue|Discussion|Ref|BranchProtectionRule|RepositoryRuleset|Environment|PackageVersion)\s*\('}
    reason: Deletes something on GitHub, where there is no undo.
    advice: Fetch the same address first, to see and keep what it holds.
    blocks: [gh api -X DELETE repos/acme/app/hooks/3, gh api -XDELETE repos/acme/app/collaborators/dev]
    allows: [gh api repos/acme/app/hooks/3, gh api -X DELETE repos/acme/app/issues/3/labels/bug]
