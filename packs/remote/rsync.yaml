schema_version: 2
id: remote.rsync
name: rsync
description: Transfers that remove their sources or write over a remote system folder. Deletion by --delete is judged like any other recursive deletion.

rules:
  - name: remove-source-files
    severity: high
    match: {program: rsync, flags: --remove-source-files|--remove-sent-files}
    reason: Deletes each source file once it is sent, so a wrong destination leaves no original.
    advice: Copy without --remove-source-files, and leave the originals to the user.
    blocks: [rsync -a --remove-source-files photos/ nas.example.test:photos/]
    allows: [rsync -an --remove-source-files photos/ nas.example.test:photos/]

  - name: delete-excluded
    severity: high
    match: {program: rsync, line: '(^| )--delete-excluded( |$)'}
    reason: Also deletes from the destination the files that the exclusions seem to protect.
    advice: See what would go with --dry-run --itemize-changes.
    blocks: [rsync -a --exclude uploads --delete-excluded site/ web.example.test:/srv/site/]
    allows: [rsync -a --exclude uploads --delete site/ web.example.test:/srv/site/]

  - name: to-system-folder
    severity: high
    match: {program: rsync, line: ' [^ ]+:/((etc|boot|bin|sbin|lib|lib64|usr)(/[^ ]*)?)?$'}
    reason: Overwrites files in a system folder of the remote host, and keeps no copy.
    advice: Add --backup, or see what would change with --dry-run --itemize-changes and ask the user.
    blocks: [rsync -a conf/ root@web.example.test:/etc/]
    allows: [rsync -a web.example.test:/etc/nginx/ conf/]
