schema_version: 2
id: dns.generic
name: DNS servers
description: Dynamic updates, zone deletion and zone transfers, through nsupdate, rndc, pdnsutil and dig.
order: last

programs:
  rndc:
    style: single-dash
    options: -c= -k= -s= -p= -y= -clean

rules:
  - name: zone-delete
    severity: critical
    match:
      - {program: rndc, command: delzone, flags: -clean}
      - {program: pdnsutil, command: [delete-zone|clear-zone, zone delete|clear]}
    reason: Deletes the zone with all its records.
    advice: Save a copy of the zone, and leave its deletion to the user.
    blocks: [rndc delzone -clean example.test, pdnsutil delete-zone example.test]
    allows: [rndc reload example.test, pdnsutil list-zone example.test]

  - name: nsupdate-delete
    severity: high
    match: {program: nsupdate|knsupdate, input: '(?im)^\s*(update\s+)?del(ete)?\s'}
    reason: Deletes records from the live zone, and all of a name's records when no type is given.
    advice: Look the records up with dig and save them first.
    blocks: ["echo 'update delete www.example.test A' | nsupdate -k update.key"]
    allows: ["echo 'update add www.example.test 300 A 192.0.2.1' | nsupdate -k update.key"]

  - name: nsupdate-local
    severity: medium
    match: {program: nsupdate, flags: -l}
    reason: Changes the zones of this machine's own name server, with its session key.
    advice: Name the server and a key that is limited to the records in question.
    blocks: [nsupdate -l changes.txt]
    allows: [nsupdate -k update.key changes.txt]

  - name: zone-transfer
    severity: medium
    match: {program: dig|kdig, operands: [axfr, ixfr=*]}
    reason: Asks for every record of the zone, which its operator may treat as an attack.
    advice: Query the names that you need.
    blocks: [dig axfr example.test]
    allows: [dig example.test MX]
