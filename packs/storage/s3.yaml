schema_version: 2
id: storage.s3
name: Amazon S3
description: Buckets and objects, through aws s3, aws s3api, s3cmd and s5cmd.

programs:
  aws:
    commands:
      s3:
        options: --recursive --dryrun --delete --quiet --only-show-errors --include= --exclude=
        harmless: [--dryrun]
      s3api put-bucket-versioning:
        options: --versioning-configuration=
  s3cmd:
    options: -c|--config= -r|--recursive -f|--force -n|--dry-run --include= --exclude=
    harmless: [-n, -h]
  s5cmd:
    options: --endpoint-url= --profile= --credentials-file= --log= --numworkers= -r|--retry-count= --include= --exclude=
    harmless: [--dry-run, -h]

rules:
  - name: bucket-delete
    severity: critical
    match:
      - {program: aws, command: [s3 rb, s3api|s3control delete-bucket]}
      - {program: s3cmd|s5cmd, command: rb}
    reason: Deletes the bucket, with all its objects when forced, and frees its name for anyone to take.
    advice: List what the bucket holds, and leave its deletion to the user.
    blocks: ["aws s3 rb s3://acme-backups --force", aws s3api delete-bucket --bucket acme-backups, "s3cmd rb -r s3://acme-backups"]
    allows: ["aws s3 ls s3://acme-backups", aws s3 rb help]

  - name: remove-recursive
    severity: critical
    group: storage.s3
    match:
      - {program: aws, command: s3 rm, flags: --recursive}
      - {program: s3cmd, command: del|rm, flags: -r}
      - {program: s3cmd|s5cmd, command: del|rm, line: '\*'}
    reason: Deletes every object under the prefix. Without versioning they cannot be restored.
    advice: Preview it with a dry run, and leave the deletion to the user.
    blocks: ["aws --profile prod s3 rm s3://acme-assets --recursive", "aws s3 rm --rec s3://acme-assets/img/", "s5cmd rm 's3://acme-assets/*'"]
    allows: ["aws s3 rm s3://acme-assets --recursive --dryrun", "aws s3 rm s3://acme-assets/old.png"]

  - name: delete-objects
    severity: critical
    match: {program: aws, command: s3api delete-objects}
    reason: Deletes up to a thousand objects or versions at once. A deleted version cannot be restored.
    advice: List the versions, and leave their deletion to the user.
    blocks: ["aws s3api delete-objects --bucket acme-assets --delete file://keys.json"]
    allows: [aws s3api list-objects-v2 --bucket acme-assets]

  - name: table-delete
    severity: critical
    match: {program: aws, command: [s3tables delete-table|delete-table-bucket, s3vectors delete-index|delete-vector-bucket]}
    reason: Deletes the table or index with all its data.
    advice: Export the data, and leave the deletion to the user.
    blocks: [aws s3tables delete-table --table-bucket-arn arn --namespace sales --name orders]
    allows: [aws s3tables delete-table-policy --table-bucket-arn arn --namespace sales --name orders]

  - name: sync-delete
    severity: high
    match:
      - {program: aws, command: s3 sync, flags: --delete}
      - {program: s3cmd|s5cmd, command: sync, flags: --delete|--delete-removed}
    reason: Deletes everything at the destination that the source lacks.
    advice: Preview it with a dry run, or sync without deleting.
    blocks: ["aws s3 sync dist s3://acme-site --delete"]
    allows: ["aws s3 sync dist s3://acme-site", "aws s3 sync dist s3://acme-site --delete --dryrun"]

  - name: object-delete
    severity: high
    group: storage.s3
    match:
      - {program: aws, command: [s3 rm, s3api delete-object]}
      - {program: s3cmd|s5cmd, command: del|rm}
    reason: Deletes the object. Without versioning it cannot be restored.
    advice: Copy it to another key first.
    blocks: ["aws s3 rm s3://acme-assets/old.png", aws s3api delete-object --bucket acme-assets --key old.png]
    allows: ["aws s3 cp s3://acme-assets/old.png ."]

  - name: safeguard-remove
    severity: high
    match:
      - {program: aws, command: s3api delete-bucket-replication|delete-bucket-policy|delete-public-access-block}
      - {program: aws, command: s3api put-bucket-versioning, flags: "--versioning-configuration=*Suspended*"}
    reason: Removes the versioning, replication or access rules that protect the bucket's objects.
    advice: Save the current setting with the matching get operation, and ask the user.
    blocks: [aws s3api put-bucket-versioning --bucket acme-assets --versioning-configuration Status=Suspended]
    allows: [aws s3api put-bucket-versioning --bucket acme-assets --versioning-configuration Status=Enabled]
