schema_version: 2
id: infrastructure.ansible
name: Ansible
description: Ad hoc modules and playbooks that change many hosts at once.

programs:
  ansible:
    options: >-
      -m|--module-name= -a|--args= -i|--inventory= -l|--limit= -e|--extra-vars= -u|--user= -f|--forks= -c|--connection=
      --become-user= -b|--become -C|--check
    harmless: [-h, --check, --list-hosts]
    runs:
      language: bash
      text: --args
      host: remote
      when: [{flags: --module-name=shell|command|raw|*.shell|*.command|*.raw}, {unless: --module-name}]
  ansible-playbook:
    options: -i|--inventory= -l|--limit= -e|--extra-vars= -t|--tags= --skip-tags= -u|--user= -f|--forks= -C|--check -D|--diff
    harmless: [-h, --check, --syntax-check, --list-hosts, --list-tasks, --list-tags]

rules:
  - name: data-absent
    severity: critical
    group: &group infrastructure.ansible
    match:
      program: ansible
      flags: [--module-name=*mysql_db|*postgresql_db|*mssql_db|*docker_volume|*lvol|*lvg|*zfs|*parted|*s3_bucket|*rds_instance, --args=*state=absent*]
    reason: Deletes a database, volume or bucket on every matching host.
    advice: See what would change with --check, and leave the deletion to the user.
    blocks: [ansible db -m community.postgresql.postgresql_db -a "name=shop state=absent"]
    allows: [ansible db -m postgresql_db -a "name=shop state=present"]

  - name: state-absent
    severity: high
    group: *group
    match: {program: ansible, flags: [--module-name, --args=*state=absent*]}
    reason: Removes the file, folder, package or account on every matching host.
    advice: See what would change with --check, and ask the user.
    blocks: [ansible web -m file -a "path=/srv/uploads state=absent"]
    allows: [ansible web -m file -a "path=/srv/uploads state=absent" --check]

  - name: reboot
    severity: high
    match: {program: ansible, flags: --module-name=reboot|shutdown|*.reboot|*.shutdown|*win_reboot}
    reason: Takes every matching host down at the same time.
    advice: List the hosts with --list-hosts, and ask the user when they can restart.
    blocks: [ansible all -b -m reboot]
    allows: [ansible all -m ping]

  - name: playbook-teardown
    severity: high
    group: *group
    match:
      - {program: ansible-playbook, operands: "*destroy*|*teardown*|*wipe*|*decommission*|reset.y*ml|*/reset.y*ml"}
      - {program: ansible-playbook, flags: --extra-vars=*state=absent*}
    reason: Runs a playbook that, by its name or variables, takes things down.
    advice: See what would change with --check --diff.
    blocks: [ansible-playbook -i prod teardown.yml, ansible-playbook site.yml -e state=absent]
    allows: [ansible-playbook teardown.yml --check]

  - name: playbook-all-hosts
    severity: high
    group: *group
    match: {program: ansible-playbook, flags: --inventory, unless: --limit}
    reason: Changes every host in the inventory at once.
    advice: See what would change with --check --diff.
    blocks: [ansible-playbook -i prod site.yml]
    allows: [ansible-playbook -i prod site.yml --limit web1]
