schema_version: 2
id: dns.route53
name: Amazon Route 53
description: Hosted zones, records, domains, health checks and DNSSEC.

programs:
  cli53:
    options: --profile= --file=
    harmless: [-h, -n, --dry-run]

rules:
  - name: zone-delete
    severity: critical
    match:
      - {program: aws, command: route53 delete-hosted-zone}
      - {program: cli53, command: delete|rrpurge}
    reason: Deletes the zone. A new one gets other name servers, so the domain stays dark until its delegation changes.
    advice: Save the records, and leave the deletion to the user.
    blocks: [aws route53 delete-hosted-zone --id Z1, cli53 delete --purge example.test]
    allows: [aws route53 get-hosted-zone --id Z1]

  - name: domain-delete
    severity: critical
    match: {program: aws, command: route53domains delete-domain}
    reason: Gives up the registration, and anyone can then register the domain.
    advice: Leave this to the user.
    blocks: [aws route53domains delete-domain --domain-name example.test]
    allows: [aws route53domains get-domain-detail --domain-name example.test]

  - name: record-delete
    severity: high
    match:
      - {program: aws, command: route53 change-resource-record-sets, line: 'Action"?\s*[:=]\s*"?DELETE'}
      - {program: cli53, command: rrdelete|rd}
    reason: The name stops resolving, and resolvers remember that for a while.
    advice: Change the record in place with UPSERT.
    blocks: ["aws route53 change-resource-record-sets --hosted-zone-id Z1 --change-batch 'Changes=[{Action=DELETE}]'"]
    allows: ["aws route53 change-resource-record-sets --hosted-zone-id Z1 --change-batch 'Changes=[{Action=UPSERT}]'"]

  - name: health-check-delete
    severity: high
    match: {program: aws, command: route53 delete-health-check}
    reason: Records that rely on the check no longer fail over.
    advice: Take it off those records first.
    blocks: [aws route53 delete-health-check --health-check-id 1234]
    allows: [aws route53 get-health-check --health-check-id 1234]

  - name: routing-delete
    severity: high
    match: {program: aws, command: route53 delete-traffic-policy*|delete-reusable-delegation-set|delete-cidr-collection|disassociate-vpc-from-hosted-zone}
    reason: Removes routing that records or networks depend on.
    advice: Save it with the matching get operation first.
    blocks: [aws route53 delete-traffic-policy-instance --id 1234]
    allows: [aws route53 list-traffic-policies]

  - name: dnssec-disable
    severity: high
    match: {program: aws, command: route53 disable-hosted-zone-dnssec|delete-key-signing-key|deactivate-key-signing-key}
    reason: Validating resolvers reject the zone while its parent still holds the DS record.
    advice: Remove the DS record at the registrar first, and wait for it to expire.
    blocks: [aws route53 disable-hosted-zone-dnssec --hosted-zone-id Z1]
    allows: [aws route53 get-dnssec --hosted-zone-id Z1]

  - name: query-logging-delete
    severity: medium
    match: {program: aws, command: route53 delete-query-logging-config}
    reason: Queries are no longer logged.
    advice: Check that nothing reads these logs.
    blocks: [aws route53 delete-query-logging-config --id 1234]
    allows: [aws route53 list-query-logging-configs]
