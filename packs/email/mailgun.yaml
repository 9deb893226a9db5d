schema_version: 2
id: email.mailgun
name: Mailgun
description: Domains, lists, routes, templates and suppressions, through the Mailgun API.

rules:
  - name: domain-delete
    severity: critical
    match: {http: {<<: &delete {method: DELETE, host: api.mailgun.net|api.eu.mailgun.net}, path: "/v?/domains/*", unless_path: "/v?/domains/*/*"}}
    reason: Deletes the domain with its keys, logs, templates and suppression lists.
    advice: Export its suppression lists, and leave the deletion to the user.
    blocks: [curl -X DELETE https://api.mailgun.net/v3/domains/mg.example.test]
    allows: [curl -X DELETE https://api.mailgun.net/v3/domains/mg.example.test/webhooks/opened]

  - name: list-delete
    severity: critical
    match: {http: {<<: *delete, path: /v3/lists/*, unless_path: /v3/lists/*/*}}
    reason: Deletes the mailing list with all its members.
    advice: Export the members, and leave the deletion to the user.
    blocks: [curl -X DELETE https://api.mailgun.net/v3/lists/news@example.test]
    allows: [curl -X DELETE https://api.mailgun.net/v3/lists/news@example.test/members/a@example.test]

  - name: suppressions-clear
    severity: critical
    match: {http: {<<: *delete, path: /v3/*/bounces|/v3/*/complaints|/v3/*/unsubscribes}}
    reason: Erases the whole record of who bounced, complained or unsubscribed.
    advice: Export the list, and leave clearing it to the user.
    blocks: [curl -X DELETE https://api.mailgun.net/v3/mg.example.test/unsubscribes]
    allows: [curl -X DELETE https://api.mailgun.net/v3/mg.example.test/bounces/a@example.test]

  - name: suppression-delete
    severity: medium
    match: {http: {<<: *delete, path: /v3/*/bounces/*|/v3/*/complaints/*|/v3/*/unsubscribes/*}}
    reason: Resumes mail to an address that bounced or opted out.
    advice: Check that its owner asked for this.
    blocks: [curl -X DELETE https://api.mailgun.net/v3/mg.example.test/bounces/a@example.test]
    allows: [curl https://api.mailgun.net/v3/mg.example.test/bounces/a@example.test]

  - name: route-delete
    severity: high
    match: {http: {<<: *delete, path: /v3/routes/*}}
    reason: Incoming mail that the route handled is dropped.
    advice: Save the route first, or update it in place.
    blocks: [curl -X DELETE https://api.eu.mailgun.net/v3/routes/4f3b]
    allows: [curl https://api.eu.mailgun.net/v3/routes/4f3b]

  - name: template-delete
    severity: high
    match: {http: {<<: *delete, path: "*/templates|*/templates/*"}}
    reason: Deletes templates with their versions, and messages that name them fail.
    advice: Save the content first, or add a new version.
    blocks: [curl -X DELETE https://api.mailgun.net/v3/mg.example.test/templates/welcome]
    allows: [curl https://api.mailgun.net/v3/mg.example.test/templates/welcome]

  - name: webhook-delete
    severity: high
    match: {http: {<<: *delete, path: "*/webhooks|*/webhooks/*"}}
    reason: Delivery events stop reaching your service.
    advice: Update the webhook's address instead.
    blocks: [curl -X DELETE https://api.mailgun.net/v3/domains/mg.example.test/webhooks/opened]
    allows: [curl https://api.mailgun.net/v3/domains/mg.example.test/webhooks]

  - name: credential-delete
    severity: high
    match: {http: {<<: *delete, path: "*/credentials|*/credentials/*|/v1/keys/*"}}
    reason: Whatever sends with these credentials stops sending.
    advice: Put new credentials in place first.
    blocks: [curl -X DELETE https://api.mailgun.net/v3/domains/mg.example.test/credentials/app]
    allows: [curl https://api.mailgun.net/v3/domains/mg.example.test/credentials]

  - name: tag-delete
    severity: high
    match: {http: {<<: *delete, path: /v3/*/tags/*|/v3/*/tag}}
    reason: Deletes the tag with its statistics.
    advice: Export the statistics first.
    blocks: [curl -X DELETE https://api.mailgun.net/v3/mg.example.test/tags/launch]
    allows: [curl https://api.mailgun.net/v3/mg.example.test/tags/launch]
