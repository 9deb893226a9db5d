schema_version: 2
id: cloud.gcp
name: Google Cloud
description: Projects, instances, disks, databases, clusters, backups and keys, through gcloud and cbt.

programs:
  gcloud:
    options: >-
      --project= --account= --configuration= --billing-project= --impersonate-service-account= --access-token-file=
      --flags-file= --format= --flatten= --filter= --verbosity= --trace-token= --zone= --region= --location=
      --instance= -q|--quiet --async --log-http
    harmless: [-h]
    commands:
      # A release track holds the same commands, so the rules of every pack apply to it.
      alpha|beta|preview:
        command_at: 0
        runs: {argv: ["'gcloud'", operands]}
      compute|cloud-shell|workstations ssh: &ssh
        options: --command= --ssh-flag=
        harmless: [--dry-run]
        runs:
          - {language: bash, text: --command, host: remote}
          - {argv: ["'ssh'", "'gcloud-instance'", after--], when: {after_dashes: true}}
      compute tpus tpu-vm ssh: *ssh
      compute instances delete:
        options: --keep-disks= --delete-disks=
      deployment-manager|infra-manager deployments delete:
        options: --delete-policy=
      spanner databases execute-sql:
        options: --sql=
        runs: {language: sql, text: --sql}
      spanner databases ddl update:
        options: --ddl= --ddl-file=
        runs: [{language: sql, text: --ddl}, {language: sql, file: --ddl-file}]
      sql connect:
        runs: {language: sql, text: stdin}
  cbt:
    style: single-dash
    options: -project= -instance= -creds=
    harmless: [-h]

rules:
  - name: project-delete
    severity: critical
    group: cloud.gcp
    match:
      - {program: gcloud, command: [projects delete, resource-manager folders delete]}
      - {http: {method: DELETE, host: cloudresourcemanager.googleapis.com, path: /v*/projects/*, unless_path: /v*/projects/*/*}}
    reason: Shuts the project down with every resource in it. Some data is gone before the recovery period ends.
    advice: Leave the deletion of a project to the user.
    blocks: [gcloud projects delete acme-prod --quiet, gcloud --account me beta projects delete acme-prod]
    allows: [gcloud projects undelete acme-prod, gcloud beta projects delete --help, gcloud help projects delete]

  - name: instance-delete
    severity: critical
    group: cloud.gcp
    match:
      - {program: gcloud, command: compute instances delete, unless: --keep-disks=all}
      - program: gcloud
        command:
          - compute instances bulk delete
          - compute instance-groups managed delete
          - compute tpus tpu-vm delete
          - workbench|notebooks instances delete
    reason: Deletes the instance and, by default, its boot disk.
    advice: Take a snapshot of its disks, and leave the deletion to the user.
    blocks: [gcloud compute instances delete web --zone europe-west1-b -q]
    allows: [gcloud compute instances delete web --keep-disks=all, gcloud compute instances delete-access-config web]

  - name: disk-delete
    severity: critical
    group: cloud.gcp
    match: {program: gcloud, command: [compute disks delete, filestore|lustre|parallelstore instances delete, netapp volumes|storage-pools delete]}
    reason: Deletes the disk or file share with every file on it.
    advice: Take a snapshot, and leave the deletion to the user.
    blocks: [gcloud compute disks delete data --zone europe-west1-b, gcloud filestore instances delete shared]
    allows: [gcloud compute disks snapshot data]

  - name: sql-delete
    severity: critical
    group: cloud.gcp
    match:
      - {program: gcloud, command: [sql instances|databases delete, alloydb clusters delete]}
      - {http: {method: DELETE, host: sqladmin.googleapis.com, path: [/v1/projects/*/instances/*, /sql/*/projects/*/instances/*], unless_path: [/v1/projects/*/instances/*/*, /sql/*/projects/*/instances/*/*]}}
      - {http: {method: DELETE, host: sqladmin.googleapis.com, path: /v1/projects/*/instances/*/databases/*}}
    reason: Deletes the database. Deleting an instance takes its backups too, unless it is set to retain them.
    advice: Export the data with gcloud sql export, and leave the deletion to the user.
    blocks: [gcloud sql instances delete main, gcloud sql databases delete shop --instance main]
    allows: [gcloud sql users delete old --instance main]

  - name: sql-restore
    severity: critical
    group: cloud.gcp
    match: {program: gcloud, command: [sql backups restore, sql instances restore-backup]}
    reason: Overwrites all the data on the target instance.
    advice: Clone the instance to the earlier time with gcloud sql instances clone.
    blocks: [gcloud sql backups restore 1234 --restore-instance main]
    allows: [gcloud sql backups list --instance main]

  - name: data-store-delete
    severity: critical
    group: cloud.gcp
    match:
      program: gcloud
      command:
        - spanner instances|databases delete
        - bigtable instances|tables delete
        - bigtable instances tables delete
        - redis|memorystore instances|clusters delete
        - bq datasets|tables delete
        - healthcare datasets|*-stores delete
        - oracle-database autonomous-databases|cloud-vm-clusters delete
        - metastore services delete
        - managed-kafka clusters|topics delete
    reason: Deletes the data store with everything that it holds.
    advice: Take a backup or an export, and leave the deletion to the user.
    blocks: [gcloud spanner databases delete shop --instance main, gcloud alpha bq datasets delete events]
    allows: [gcloud spanner databases describe shop --instance main]

  - name: bigtable-delete
    severity: critical
    match: {program: cbt, command: deleteinstance|deletetable|deletefamily|deleteallrows}
    reason: Deletes every row of the instance, table or column family.
    advice: Take a backup, and leave the deletion to the user.
    blocks: [cbt -instance main deletetable events]
    allows: [cbt -instance main deleterow events 42]

  - name: firestore-delete
    severity: critical
    group: cloud.gcp
    match: {program: gcloud, command: [firestore databases delete, firestore bulk-delete]}
    reason: Deletes every document in the database or in the named collection groups.
    advice: Export the documents with gcloud firestore export, and leave the deletion to the user.
    blocks: [gcloud firestore databases delete --database shop, gcloud firestore bulk-delete --collection-ids users]
    allows: [gcloud firestore indexes composite delete 1]

  - name: cluster-delete
    severity: critical
    group: cloud.gcp
    match: {program: gcloud, command: [container clusters delete, container aws|azure|bare-metal|vmware clusters delete, composer environments delete]}
    reason: Deletes the cluster with all its workloads and their state.
    advice: List what runs on the cluster, and leave its deletion to the user.
    blocks: [gcloud container clusters delete prod --region europe-west1]
    allows: [gcloud container clusters get-credentials prod]

  - name: backup-delete
    severity: critical
    group: cloud.gcp
    match:
      program: gcloud
      command:
        - compute snapshots|machine-images|instant-snapshots delete
        - "* backups|backup-vaults delete"
        - "* * backups|snapshots delete"
    reason: Deletes a backup, which may be the only copy of that data.
    advice: List the backups that would remain, and leave the deletion to the user.
    blocks: [gcloud compute snapshots delete nightly, gcloud sql backups delete 1234 --instance main, gcloud container backup-restore backups delete nightly]
    allows: [gcloud pubsub snapshots delete replay, gcloud firestore backups schedules delete --backup-schedule 1]

  - name: deployment-delete
    severity: critical
    group: cloud.gcp
    match: {program: gcloud, command: deployment-manager|infra-manager deployments delete, unless: --delete-policy=abandon}
    reason: Deletes every resource of the deployment, databases among them.
    advice: List its resources, and leave the deletion to the user.
    blocks: [gcloud deployment-manager deployments delete prod]
    allows: [gcloud deployment-manager deployments delete prod --delete-policy=ABANDON]

  - name: repository-delete
    severity: critical
    group: cloud.gcp
    match: {program: gcloud, command: [artifacts repositories delete, source|source-manager repos delete]}
    reason: Deletes the repository with every image, package or commit in it.
    advice: List what it holds, and leave the deletion to the user.
    blocks: [gcloud artifacts repositories delete images --location europe]
    allows: [gcloud artifacts repositories delete-cleanup-policies images]

  - name: kms-key-destroy
    severity: critical
    group: cloud.gcp
    match: {program: gcloud, command: kms keys versions destroy}
    reason: Once the key version is gone, nothing that it encrypted can be read again.
    advice: Disable the version, which can be undone.
    blocks: [gcloud kms keys versions destroy 1 --key data --keyring prod]
    allows: [gcloud kms keys versions disable 1 --key data --keyring prod]

  - name: logs-delete
    severity: critical
    group: cloud.gcp
    match: {program: gcloud, command: logging logs|buckets delete}
    reason: Deletes every entry that was ever logged there.
    advice: Copy the entries, and leave the deletion to the user.
    blocks: [gcloud logging logs delete requests]
    allows: [gcloud logging sinks delete archive]

  - name: dns-zone-delete
    severity: critical
    group: cloud.gcp
    match:
      - {program: gcloud, command: [dns managed-zones delete, domains registrations delete]}
      - {program: gcloud, command: dns record-sets import, flags: --delete-all-existing}
    reason: Removes the zone or all its records, and the domain stops resolving.
    advice: Save the records with gcloud dns record-sets export, and leave the deletion to the user.
    blocks: [gcloud dns managed-zones delete prod, gcloud dns record-sets import empty.yaml --zone prod --delete-all-existing]
    allows: [gcloud dns record-sets import more.yaml --zone prod]

  - name: identity-delete
    severity: high
    group: cloud.gcp
    match: {program: gcloud, command: iam ** delete}
    reason: Whatever signs in or gets its rights this way stops working.
    advice: Disable it first, which can be undone.
    blocks: [gcloud iam service-accounts delete deploy]
    allows: [gcloud iam service-accounts disable deploy]

  - name: resource-delete
    severity: high
    catch_all: true
    group: cloud.gcp
    match: {program: gcloud, command: "** delete"}
    reason: Deletes a Google Cloud resource with its configuration.
    advice: Save its description with the matching describe command first.
    blocks: [gcloud run services delete api, gcloud pubsub topics delete orders]
    allows: [gcloud run services describe api]
