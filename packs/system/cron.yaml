schema_version: 2
id: system.cron
name: cron
description: A user's scheduled jobs, through crontab.

programs:
  crontab:
    options: -u= -r -l -e -i
    harmless: [-n, -T]

rules:
  - name: crontab-remove
    severity: critical
    group: system.cron
    match:
      - {program: crontab, flags: -r}
      - {program: crontab, operands: /dev/null}
      - {program: crontab, operands: "-", input: '^\s+$'}
    reason: Deletes all of the user's scheduled jobs, and cron keeps no copy.
    advice: Save the table with crontab -l, and leave its removal to the user.
    blocks: [crontab -r, sudo crontab -u app -ir, crontab /dev/null]
    allows: [crontab -l, crontab -e]

  - name: crontab-replace
    severity: medium
    group: system.cron
    match: {program: crontab, min_operands: 1}
    reason: Replaces the whole table, so jobs that the new text lacks are lost.
    advice: Save the table with crontab -l, and build the new one from that.
    blocks: [echo "@daily backup" | crontab -, crontab jobs.txt]
    allows: [crontab -u app -l]
