schema_version: 2
id: backup.velero
name: Velero
description: Backups, schedules and storage locations of Kubernetes clusters.

programs:
  velero:
    options: -n|--namespace= --kubeconfig= --kubecontext= -l|--selector= --existing-resource-policy= --confirm --all
    harmless: [-h]

rules:
  - name: backup-delete
    severity: critical
    match: {program: velero, command: [backup delete, delete backup|backups]}
    reason: Deletes the backup from object storage, with its volume snapshots.
    advice: List the backups that would remain, and leave the deletion to the user.
    blocks: [velero backup delete nightly --confirm, velero delete backup --all]
    allows: [velero backup describe nightly]

  - name: uninstall
    severity: critical
    match: {program: velero, command: uninstall}
    reason: Deletes Velero's whole namespace, with its schedules and the password of its backup repositories.
    advice: Leave the removal to the user.
    blocks: [velero uninstall --force]
    allows: [velero version]

  - name: schedule-delete
    severity: high
    match: {program: velero, command: [schedule delete, delete schedule|schedules]}
    reason: No more backups are made, and those that exist expire.
    advice: Pause the schedule, which can be undone.
    blocks: [velero schedule delete nightly]
    allows: [velero schedule pause nightly]

  - name: location-delete
    severity: high
    match: {program: velero, command: [backup-location|snapshot-location delete, delete backup-location]}
    reason: The cluster loses sight of the backups stored there.
    advice: Save the location's settings first.
    blocks: [velero backup-location delete default]
    allows: [velero backup-location get]

  - name: restore-overwrite
    severity: high
    match: {program: velero, command: [restore create, create restore], flags: --existing-resource-policy=update}
    reason: Overwrites live resources with their state in the backup.
    advice: Restore into another namespace with --namespace-mappings.
    blocks: [velero restore create --from-backup nightly --existing-resource-policy update]
    allows: [velero restore create --from-backup nightly]

  - name: restore-delete
    severity: medium
    match: {program: velero, command: [restore delete, delete restore|restores]}
    reason: Deletes the record and logs of the restore.
    advice: Save its logs first.
    blocks: [velero restore delete monday]
    allows: [velero restore logs monday]
