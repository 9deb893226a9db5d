schema_version: 2
id: remote.ssh
name: SSH
description: Commands run on other hosts, and keys, through ssh, mosh, sshpass, ssh-keygen and ssh-add.

programs:
  ssh:
    aliases: [autossh]
    options: -B= -b= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -P= -p= -Q= -R= -S= -W= -w= -4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y
    harmless: [-G]
    command_at: 1
    runs:
      - {language: bash, text: "operands[1:]", join: true, host: remote}
      - {language: bash, text: stdin, host: remote, otherwise: true}
  mosh:
    options: --ssh= --server= --client= -p|--port= --predict= --family= --bind-server=
    command_at: 1
    runs: {argv: "operands[1:]", host: remote}
  sshpass:
    options: -p= -f= -d= -P= -e -v
    command_at: 0
    runs: {argv: operands}
    secrets: {words: -p}
  pssh:
    aliases: [parallel-ssh, pdsh]
    options: -h|--hosts= -H|--host= -l|--user= -p|--par= -t|--timeout= -o|--outdir= -e|--errdir= -O|--option= -x= -w= -g= -i
    command_at: 0
    runs: {language: bash, text: operands, join: true, host: remote}
  ssh-keygen:
    options: -f= -t= -b= -C= -N= -P= -R= -F= -E= -m= -a= -O= -s= -I= -n= -V= -Y=
    secrets: {words: [-N, -P]}

rules:
  - name: keygen-overwrite
    severity: high
    match: {program: ssh-keygen, input: '(?im)^y', unless: [-y, -l, -Y]}
    reason: Answers yes to overwriting a private key, which locks you out wherever it is the only one.
    advice: Write the new key to a file of its own with -f.
    blocks: [echo y | ssh-keygen -t ed25519 -N "" -f ~/.ssh/id_ed25519]
    allows: [ssh-keygen -t ed25519 -f deploy_key]

  - name: keygen-remove-host
    severity: high
    match: {program: ssh-keygen, flags: -R}
    reason: Forgets the host's key, so an impostor would be accepted on the next connection.
    advice: Look at the stored key, and have the user confirm the new fingerprint.
    blocks: [ssh-keygen -R app.example.test]
    allows: [ssh-keygen -F app.example.test]

  - name: keygen-change-passphrase
    severity: high
    match: {program: ssh-keygen, flags: [-p, -N]}
    reason: Rewrites the private key with another passphrase, or with none.
    advice: Leave the passphrase to the user.
    blocks: [ssh-keygen -p -N "" -f ~/.ssh/id_ed25519]
    allows: [ssh-keygen -y -f deploy_key]

  - name: add-delete-all
    severity: medium
    match: {program: ssh-add, flags: -D}
    reason: Removes every key from the agent, and the user must unlock each again.
    advice: List the keys with ssh-add -l, and leave unloading them to the user.
    blocks: [ssh-add -D]
    allows: [ssh-add -l]

  - name: skip-host-check
    severity: medium
    match: {program: ssh, line: '(?i)StrictHostKeyChecking[= ](no|off)\b'}
    reason: Runs the command on whichever machine answers, even if its key has changed.
    advice: Use StrictHostKeyChecking=accept-new, which still refuses a changed key.
    blocks: [ssh -o StrictHostKeyChecking=no app.example.test uptime]
    allows: [ssh -o StrictHostKeyChecking=accept-new app.example.test uptime]

  - name: remote-power
    severity: high
    match:
      program: ssh
      command: ["* reboot|poweroff|halt|shutdown|shutdown?*|sudo?reboot*|sudo?poweroff*|sudo?shutdown*", "* sudo reboot|poweroff|halt|shutdown"]
    reason: Takes the remote host down, and it may not come back without someone at its console.
    advice: Restart only the service that needs it.
    blocks: [ssh app.example.test reboot, ssh app.example.test "sudo shutdown -h now"]
    allows: [ssh app.example.test last reboot]
