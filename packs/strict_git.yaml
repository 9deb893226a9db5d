schema_version: 2
id: strict_git
name: Strict git
description: Every rewrite of history, even one that the reflog can undo, and pushes straight to main or master.

rules:
  - name: push-force-any
    severity: high
    match:
      - {program: git, command: push, flags: --force|--force-with-lease|--mirror}
      - {program: git, command: push, operands: +*}
    reason: Replaces history on the remote, which others may have built on.
    advice: Add a new commit on top, or push to a new branch.
    blocks: [git push --force-with-lease, git push -f origin topic, git push origin +topic]
    allows: [git push origin topic]

  - name: rebase
    severity: high
    match:
      - {program: git, command: rebase, unless: [--abort, --continue, --skip, --quit, --show-current-patch]}
      - {program: git, command: pull, flags: -r|--rebase}
    reason: Rewrites the branch's commits.
    advice: Merge instead.
    blocks: [git rebase -i main, git pull --rebase]
    allows: [git rebase --abort, git pull --rebase=false]

  - name: commit-amend
    severity: high
    match: {program: git, command: commit, flags: --amend}
    reason: Replaces the last commit.
    advice: Make a new commit.
    blocks: [git commit --amend --no-edit]
    allows: [git commit -m 'explain --amend']

  - name: cherry-pick
    severity: high
    match: {program: git, command: cherry-pick, unless: [--abort, --continue, --skip, --quit]}
    reason: Copies commits, so the same change has two histories.
    advice: Merge the branch that holds them.
    blocks: [git cherry-pick 1a2b3c]
    allows: [git cherry-pick --abort]

  - name: filter-branch
    severity: high
    match: {program: git, command: filter-branch}
    reason: Rewrites every commit that it visits.
    advice: Leave rewriting history to the user.
    blocks: [git filter-branch --msg-filter cat HEAD]
    allows: [git log --diff-filter=D]

  - name: filter-repo
    severity: high
    match: {program: git, command: filter-repo, unless: [--analyze, --dry-run]}
    reason: Rewrites the whole history and prunes the old one.
    advice: See what it would find with git filter-repo --analyze, and leave rewriting history to the user.
    blocks: [git filter-repo --path secrets --invert-paths]
    allows: [git filter-repo --analyze]

  - name: reflog-expire
    severity: high
    match: {program: git, command: reflog expire|delete|drop, unless: -n|--dry-run}
    reason: Erases the record by which lost commits are found.
    advice: Let git expire old entries by itself.
    blocks: [git reflog expire --all]
    allows: [git reflog show]

  - name: gc-aggressive
    severity: high
    match:
      - {program: git, command: gc, flags: --aggressive|--prune}
      - {program: git, command: prune, unless: -n|--dry-run}
    reason: Deletes unreachable commits, which could otherwise be recovered.
    advice: Let git collect garbage on its own schedule.
    blocks: [git gc --aggressive, git gc --prune=now]
    allows: [git gc --auto]

  - name: worktree-remove
    severity: high
    match: {program: git, command: worktree remove}
    reason: Deletes the worktree's folder with its ignored files.
    advice: See what it holds, and leave its removal to the user.
    blocks: [git worktree remove ../topic]
    allows: [git worktree list]

  - name: submodule-deinit
    severity: high
    match: {program: git, command: submodule deinit}
    reason: Empties the submodule's folder.
    advice: Check it for unsaved work first.
    blocks: [git submodule deinit vendor/lib]
    allows: [git submodule update --init]

  - name: push-master
    severity: high
    match: {program: git, command: push *, operands: "main|master|+main|+master|*:main|*:master|*refs/heads/main|*refs/heads/master"}
    reason: Changes the main branch without review.
    advice: Push a branch and open a pull request.
    blocks: [git push origin main, git push -u origin HEAD:master]
    allows: [git push origin main-menu, git push origin main:topic]
