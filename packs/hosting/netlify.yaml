schema_version: 2
id: hosting.netlify
name: Netlify
description: Sites, DNS zones, forms, blobs and variables, through the CLI and the HTTP API.

programs:
  netlify:
    aliases: [netlify-cli, ntl]
    options: --auth= --filter= --context= -f|--force --debug --json
    harmless: [-h]
    commands:
      "dev:exec": {command_at: 0, runs: {argv: operands}}
      database|db connect:
        options: -q|--query=
        runs: {language: sql, text: --query}

rules:
  - name: site-delete
    severity: critical
    group: hosting.netlify
    match:
      - {program: netlify, command: ["sites:delete", api deleteSite|cancelAccount]}
      - {http: {method: DELETE, host: api.netlify.com, path: [/api/v1/sites/*, /api/v1/accounts/*], unless_path: [/api/v1/sites/*/*, /api/v1/accounts/*/*]}}
    reason: Deletes the site with its deploys, form submissions, blobs and variables.
    advice: Leave the deletion of a site to the user.
    blocks: ["netlify sites:delete 1234 --force", "curl -X DELETE https://api.netlify.com/api/v1/sites/1234"]
    allows: [netlify unlink, "curl -X DELETE https://api.netlify.com/api/v1/sites/1234/snippets/0"]

  - name: data-delete
    severity: critical
    group: hosting.netlify
    match:
      - {program: netlify, command: api deleteDnsZone|deleteSiteForm|deleteSiteDatabase}
      - {http: {method: DELETE, host: api.netlify.com, path: [/api/v1/dns_zones/*, /api/v1/sites/*/forms/*, /api/v1/sites/*/database], unless_path: [/api/v1/dns_zones/*/*, /api/v1/sites/*/forms/*/*]}}
    reason: Deletes the zone, form or database with all its records.
    advice: Export the records, and leave the deletion to the user.
    blocks: [netlify api deleteDnsZone --data "$ZONE"]
    allows: [netlify api getDnsZones]

  - name: database-reset
    severity: critical
    match: {program: netlify, command: database|db reset}
    reason: Drops every table of the local development database.
    advice: Apply only the pending migrations.
    blocks: [netlify db reset]
    allows: [netlify db status]

  - name: env-replace
    severity: high
    match: {program: netlify, command: "env:import", flags: -r|--replace-existing}
    reason: Deletes every variable of the site that the file lacks.
    advice: Import without --replace-existing, which merges.
    blocks: ["netlify env:import .env --replace-existing"]
    allows: ["netlify env:import .env"]

  - name: resource-delete
    severity: high
    group: hosting.netlify
    match: {program: netlify, command: ["env:unset|env:delete|env:remove|blobs:delete", api delete*]}
    reason: Removes a variable, blob or setting that the live site may use.
    advice: Read and save its value first.
    blocks: ["ntl env:unset DATABASE_URL"]
    allows: ["ntl env:list"]
