schema_version: 2
id: featureflags.launchdarkly
name: LaunchDarkly
description: Projects, environments, flags and segments, through ldcli and the LaunchDarkly API.

programs:
  ldcli:
    options: --access-token= --base-uri= -o|--output= -d|--data= --project= --flag= --environment= -h
    harmless: [-h]

rules:
  - name: project-delete
    severity: critical
    group: featureflags.launchdarkly
    match:
      - {program: ldcli, command: projects delete}
      - http:
          <<: &delete {method: DELETE, host: app.launchdarkly.com|app.eu.launchdarkly.com|app.launchdarkly.us}
          path: /api/v2/projects/*
          unless_path: /api/v2/projects/*/*
    reason: Deletes the project with every environment, flag and segment.
    advice: Export its flags, and leave the deletion to the user.
    blocks: [ldcli projects delete --project shop, curl -X DELETE https://app.launchdarkly.com/api/v2/projects/shop]
    allows: [ldcli projects get --project shop, ldcli dev-server remove-project --project shop]

  - name: environment-delete
    severity: critical
    group: featureflags.launchdarkly
    match:
      - {program: ldcli, command: environments delete}
      - http: {<<: *delete, path: /api/v2/projects/*/environments/*, unless_path: /api/v2/projects/*/environments/*/*}
    reason: Deletes the environment with the targeting of every flag in it, and voids its SDK keys.
    advice: Export its flags, and leave the deletion to the user.
    blocks: [ldcli environments delete --project shop --environment production, curl -X DELETE https://app.launchdarkly.com/api/v2/projects/shop/environments/production]
    allows: [ldcli environments list --project shop]

  - name: flag-delete
    severity: high
    group: featureflags.launchdarkly
    match:
      - {program: ldcli, command: flags delete}
      - http: {<<: *delete, path: /api/v2/flags/*}
    reason: Deletes the flag in every environment, so code falls back to its default.
    advice: Remove it from the code, then archive it.
    blocks: [ldcli flags delete --project shop --flag checkout, curl -X DELETE https://app.launchdarkly.com/api/v2/flags/shop/checkout]
    allows: [ldcli flags get --project shop --flag checkout]

  - name: flag-archive
    severity: medium
    match: {program: ldcli, command: flags archive}
    reason: Code that still reads the flag falls back to its default.
    advice: Check that it is no longer evaluated.
    blocks: [ldcli flags archive --project shop --flag checkout]
    allows: [ldcli flags list --project shop]

  - name: segment-delete
    severity: high
    group: featureflags.launchdarkly
    match:
      - {program: ldcli, command: segments delete}
      - http: {<<: *delete, path: /api/v2/segments/*}
    reason: Deletes the segment with its members and rules.
    advice: Save it first, and check which flags target it.
    blocks: [ldcli segments delete --project shop --environment production --segment beta]
    allows: [ldcli segments list --project shop --environment production]

  - name: metric-delete
    severity: high
    match: {program: ldcli, command: metrics delete*}
    reason: Deletes a metric that experiments measure by.
    advice: Check that no experiment uses it.
    blocks: [ldcli metrics delete --project shop --metric sales]
    allows: [ldcli metrics list --project shop]

  - name: access-delete
    severity: high
    match: {program: ldcli, command: members|teams|custom-roles|access-tokens delete|reset*}
    reason: Whoever relies on this access is cut off at once.
    advice: Put a replacement in place first.
    blocks: [ldcli members delete --id 5f]
    allows: [ldcli members list]

  - name: sdk-key-reset
    severity: high
    match:
      - {program: ldcli, command: environments reset-*}
      - http: {<<: *delete, method: POST, path: "*/environments/*/apiKey|*/environments/*/mobileKey"}
    reason: Applications that hold the old key stop receiving flags.
    advice: Leave key rotation to the user, who can give the old key time to expire.
    blocks: [curl -X POST https://app.launchdarkly.com/api/v2/projects/shop/environments/production/apiKey]
    allows: [ldcli environments get --project shop --environment production]

  - name: api-delete
    severity: high
    group: featureflags.launchdarkly
    match:
      - {program: ldcli, command: webhooks|flag-triggers|workflows|destinations delete*}
      - http: {<<: *delete, path: /api/v2/*}
    reason: Deletes a LaunchDarkly resource, with no undo.
    advice: Fetch and save it first.
    blocks: [curl -X DELETE https://app.launchdarkly.com/api/v2/webhooks/3]
    allows: [curl https://app.launchdarkly.com/api/v2/webhooks/3]
