schema_version: 2
id: email.ses
name: Amazon SES
description: Identities, contact lists, templates and receipt rules, through aws ses and aws sesv2.

rules:
  - name: contact-list-delete
    severity: critical
    match: {program: aws, command: sesv2 delete-contact-list}
    reason: Deletes the list with every contact and their subscription choices.
    advice: Export the contacts, and leave the deletion to the user.
    blocks: [aws sesv2 delete-contact-list --contact-list-name news]
    allows: [aws sesv2 get-contact-list --contact-list-name news]

  - name: contact-delete
    severity: high
    match: {program: aws, command: sesv2 delete-contact}
    reason: Deletes the contact with their subscription choices.
    advice: Unsubscribe them with update-contact instead.
    blocks: [aws sesv2 delete-contact --contact-list-name news --email-address a@example.test]
    allows: [aws sesv2 list-contacts --contact-list-name news]

  - name: identity-delete
    severity: high
    match: {program: aws, command: ses|sesv2 delete-identity|delete-email-identity|delete-verified-email-address}
    reason: Mail from this address or domain fails until it is verified again.
    advice: Check that nothing sends from it.
    blocks: [aws ses delete-identity --identity example.test, aws --region eu-west-1 sesv2 delete-email-identity --email-identity example.test]
    allows: [aws ses list-identities]

  - name: identity-policy-delete
    severity: high
    match: {program: aws, command: ses|sesv2 delete-identity-policy|delete-email-identity-policy}
    reason: Other accounts can no longer send as this identity.
    advice: Save the policy first.
    blocks: [aws ses delete-identity-policy --identity example.test --policy-name shop]
    allows: [aws ses list-identity-policies --identity example.test]

  - name: template-delete
    severity: high
    match: {program: aws, command: ses|sesv2 delete-*template}
    reason: Deletes the template, and messages that name it fail.
    advice: Save its content first, or update it in place.
    blocks: [aws ses delete-template --template-name welcome, aws sesv2 delete-email-template --template-name welcome]
    allows: [aws ses get-template --template-name welcome]

  - name: configuration-set-delete
    severity: high
    match: {program: aws, command: ses|sesv2 delete-configuration-set*}
    reason: Messages that name the set fail, or their events go unreported.
    advice: Move senders to another set first.
    blocks: [aws sesv2 delete-configuration-set --configuration-set-name main]
    allows: [aws sesv2 list-configuration-sets]

  - name: receipt-rule-delete
    severity: high
    match: {program: aws, command: ses delete-receipt-*}
    reason: Incoming mail is no longer stored or filtered by these rules.
    advice: Copy the set with clone-receipt-rule-set first.
    blocks: [aws ses delete-receipt-rule-set --rule-set-name inbound]
    allows: [aws ses describe-receipt-rule-set --rule-set-name inbound]

  - name: ip-pool-delete
    severity: high
    match: {program: aws, command: sesv2 delete-dedicated-ip-pool}
    reason: Gives up a pool of addresses with the reputation that it has built.
    advice: Move its addresses to another pool first.
    blocks: [aws sesv2 delete-dedicated-ip-pool --pool-name bulk]
    allows: [aws sesv2 list-dedicated-ip-pools]

  - name: suppression-delete
    severity: medium
    match: {program: aws, command: sesv2 delete-suppressed-destination}
    reason: Resumes mail to an address that bounced or complained.
    advice: Check that its owner asked for this.
    blocks: [aws sesv2 delete-suppressed-destination --email-address a@example.test]
    allows: [aws sesv2 list-suppressed-destinations]

  - name: sending-pause
    severity: medium
    match: {program: aws, command: ses|sesv2 update-account-sending-enabled|put-account-sending-attributes, flags: --no-enabled|--no-sending-enabled}
    reason: Stops all mail from the account in this region.
    advice: Pause only the configuration set at fault.
    blocks: [aws ses update-account-sending-enabled --no-enabled]
    allows: [aws ses update-account-sending-enabled --enabled]
