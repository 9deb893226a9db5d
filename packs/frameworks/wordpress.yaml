schema_version: 2
id: frameworks.wordpress
name: WordPress
description: Database resets and emptied sites, through WP-CLI.

programs:
  wp:
    commands:
      db query:
        runs:
          - {language: sql, text: operands}
          - {language: sql, text: stdin, otherwise: true}
      eval:
        runs: {language: php, text: operands}

rules:
  - name: db-reset
    severity: critical
    match: {program: wp, command: db reset|drop|clean}
    reason: Drops the site's tables, with every post, user and setting.
    advice: Export the database first, and leave the reset to the user.
    blocks: [wp db reset --yes]
    allows: [wp db check]

  - name: site-empty
    severity: critical
    match: {program: wp, command: site empty|delete}
    reason: Deletes the site's posts, comments and terms.
    advice: Export the database first, and leave the deletion to the user.
    blocks: [wp site empty --uploads --yes]
    allows: [wp site list]
