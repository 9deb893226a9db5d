schema_version: 2
id: infrastructure.vagrant
name: Vagrant
description: Virtual machines, through vagrant.

programs:
  vagrant:
    harmless: [-h]
    commands:
      ssh:
        options: -c|--command=
        runs: {language: bash, text: --command, host: remote}

rules:
  - name: destroy
    severity: high
    match: {program: vagrant, command: [destroy, snapshot delete|restore]}
    reason: Discards the machine's disk or a snapshot of it.
    advice: Halt the machine, which keeps its disk.
    blocks: [vagrant destroy -f]
    allows: [vagrant halt]
