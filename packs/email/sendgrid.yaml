schema_version: 2
id: email.sendgrid
name: SendGrid
description: Contacts, templates, keys, senders and suppressions, through the SendGrid API.

rules:
  - name: contacts-delete-all
    severity: critical
    group: email.sendgrid
    match:
      http:
        <<: &delete {method: DELETE, host: api.sendgrid.com|api.eu.sendgrid.com}
        path: /v3/marketing/contacts|/v3/marketing/lists/*
        query: delete_(all_)?contacts=true
    reason: Deletes every contact of the account or the list.
    advice: Export the contacts, and leave the deletion to the user.
    blocks: ["curl -X DELETE 'https://api.sendgrid.com/v3/marketing/contacts?delete_all_contacts=true'"]
    allows: ["curl -X DELETE 'https://api.sendgrid.com/v3/marketing/contacts?ids=1'"]

  - name: suppressions-clear
    severity: critical
    group: email.sendgrid
    match: {http: {<<: *delete, path: /v3/suppression/*, body: 'delete_all"?\s*:=?\s*true'}}
    reason: Erases the whole record of who bounced or reported spam.
    advice: Export the list, and leave clearing it to the user.
    blocks: ["curl -X DELETE https://api.sendgrid.com/v3/suppression/bounces -d '{\"delete_all\": true}'"]
    allows: [curl -X DELETE https://api.sendgrid.com/v3/suppression/bounces/a@example.test]

  - name: subuser-delete
    severity: critical
    match: {http: {<<: *delete, path: /v3/subusers/*, unless_path: /v3/subusers/*/*}}
    reason: Deletes the subuser's account with its templates, contacts and statistics.
    advice: Disable the subuser instead.
    blocks: [curl -X DELETE https://api.sendgrid.com/v3/subusers/shop]
    allows: [curl -X DELETE https://api.sendgrid.com/v3/subusers/shop/monitor]

  - name: contacts-delete
    severity: high
    group: email.sendgrid
    match: {http: {<<: *delete, path: /v3/marketing/*|/v3/contactdb/*}}
    reason: Deletes contacts, lists, segments or campaigns.
    advice: Export them first.
    blocks: [curl -X DELETE https://api.sendgrid.com/v3/marketing/lists/9]
    allows: [curl https://api.sendgrid.com/v3/marketing/lists/9]

  - name: suppression-delete
    severity: high
    group: email.sendgrid
    match: {http: {<<: *delete, path: /v3/suppression/*|/v3/asm/*}}
    reason: Resumes mail to addresses that bounced or opted out.
    advice: Check that their owners asked for this.
    blocks: [curl -X DELETE https://api.sendgrid.com/v3/asm/groups/4]
    allows: [curl https://api.sendgrid.com/v3/asm/groups/4]

  - name: template-delete
    severity: high
    match: {http: {<<: *delete, path: /v3/templates/*|/v3/designs/*}}
    reason: Deletes the template or a version of it, and messages that name it fail.
    advice: Save its content first, or activate another version.
    blocks: [curl -X DELETE https://api.sendgrid.com/v3/templates/d-1]
    allows: [curl https://api.sendgrid.com/v3/templates/d-1]

  - name: access-delete
    severity: high
    match: {http: {<<: *delete, path: /v3/api_keys/*|/v3/teammates/*}}
    reason: Whoever relies on this key or login is cut off at once.
    advice: Put a replacement in place first.
    blocks: [curl -X DELETE https://api.sendgrid.com/v3/api_keys/k1]
    allows: [curl https://api.sendgrid.com/v3/api_keys]

  - name: sender-delete
    severity: high
    match: {http: {<<: *delete, path: /v3/whitelabel/*|/v3/verified_senders/*|/v3/senders/*|/v3/ips/pools/*}}
    reason: Mail from this sender, domain or pool is refused or lands in spam.
    advice: Authenticate its replacement first.
    blocks: [curl -X DELETE https://api.sendgrid.com/v3/whitelabel/domains/5]
    allows: [curl -X POST https://api.sendgrid.com/v3/whitelabel/domains/5/validate]

  - name: webhook-delete
    severity: high
    match: {http: {<<: *delete, path: /v3/user/webhooks/*}}
    reason: Events or incoming mail stop reaching your service.
    advice: Update the webhook instead.
    blocks: [curl -X DELETE https://api.sendgrid.com/v3/user/webhooks/parse/settings/in.example.test]
    allows: [curl https://api.sendgrid.com/v3/user/webhooks/parse/settings]
