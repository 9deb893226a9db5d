schema_version: 2
id: backup.rclone
name: rclone
description: Deleting, syncing and moving files on rclone remotes.

programs:
  rclone:
    options: >-
      --config= --include= --include-from= --exclude= -f|--filter= --filter-from= --files-from= --min-age= --max-age=
      --min-size= --max-size= --backup-dir= --dedupe-mode= --log-file= --log-level= --transfers= -n|--dry-run -P|--progress -v|--verbose
    harmless: [-h, -n]

rules:
  - name: purge
    severity: critical
    match: {program: rclone, command: purge}
    reason: Deletes the path with all that it holds, and ignores filters.
    advice: Measure what is there with rclone size, and leave the deletion to the user.
    blocks: ["rclone purge remote:backups"]
    allows: ["rclone purge remote:backups --dry-run"]

  - name: delete-all
    severity: critical
    group: backup.rclone
    match:
      - {program: rclone, command: delete, unless: [--include, --include-from, --filter, --filter-from, --files-from, --min-age, --max-age, --min-size, --max-size]}
      - {program: rclone, command: delete, line: '--include[ =]/?\*+( |$)', unless: [--min-age, --max-age, --min-size, --max-size]}
    reason: With no filter, deletes every file under the path.
    advice: Measure what is there with rclone size, and leave the deletion to the user.
    blocks: ["rclone delete remote:backups", "rclone --config ci.conf delete remote:backups --rmdirs", "rclone delete remote:backups --include '*'"]
    allows: ["rclone delete remote:backups --min-age 90d", "rclone -n delete remote:backups"]

  - name: delete
    severity: high
    group: backup.rclone
    match: {program: rclone, command: delete|deletefile}
    reason: Deletes the matching files from the remote.
    advice: Preview it with --dry-run.
    blocks: ["rclone delete remote:backups --min-age 90d", "rclone deletefile remote:backups/old.tar"]
    allows: ["rclone ls remote:backups --min-age 90d"]

  - name: sync
    severity: high
    match: {program: rclone, command: sync|bisync, unless: --backup-dir}
    reason: Deletes everything at the destination that the source lacks.
    advice: Use rclone copy, or keep what is replaced with --backup-dir.
    blocks: ["rclone sync photos remote:photos"]
    allows: ["rclone copy photos remote:photos", "rclone sync photos remote:photos --backup-dir remote:old"]

  - name: cleanup
    severity: high
    match: {program: rclone, command: [cleanup, backend cleanup-hidden]}
    reason: Empties the remote's trash and drops old versions of files.
    advice: Check that nothing there is still needed.
    blocks: ["rclone cleanup remote:"]
    allows: ["rclone about remote:"]

  - name: dedupe
    severity: high
    match: {program: rclone, command: dedupe, unless_operands: list, unless: --dedupe-mode=list}
    reason: Deletes files that share a name or a hash with another.
    advice: See the duplicates with rclone dedupe list.
    blocks: ["rclone dedupe newest remote:photos"]
    allows: ["rclone dedupe list remote:photos"]

  - name: config-delete
    severity: high
    match: {program: rclone, command: config delete}
    reason: Deletes the remote's settings. For a crypt remote they hold the only key to its files.
    advice: Copy the file that rclone config file names first.
    blocks: [rclone config delete vault]
    allows: [rclone config file]

  - name: move
    severity: medium
    match: {program: rclone, command: move|moveto}
    reason: Removes the source files, and overwrites those of the same name at the destination.
    advice: Use rclone copy, verify it with rclone check, and leave the originals to the user.
    blocks: ["rclone move photos remote:photos"]
    allows: ["rclone copyto a.jpg remote:photos/a.jpg"]
