schema_version: 2
id: remote.scp
name: scp
description: Copies that write over system folders, keys or live data on another host.

programs:
  scp:
    options: -c= -D= -F= -i= -J= -l= -o= -P= -S= -X= -r

# The destination is the last word, hence the patterns on the end of the line.
rules:
  - name: to-root
    severity: high
    match: {program: scp, flags: -r, line: ' [^ ]+:/$'}
    reason: Copies a tree over the remote host's root folder.
    advice: Show the user which files it would replace, and leave the copy to them.
    blocks: [scp -r rootfs/etc root@web.example.test:/]
    allows: [scp -r site web.example.test:/tmp/]

  - name: to-etc
    severity: high
    match: {program: scp, line: ' [^ ]+:/etc(/[^ ]*)?$'}
    reason: Overwrites the remote host's configuration, and keeps no copy.
    advice: Show the user how it differs from the live file, and leave the copy to them.
    blocks: [scp nginx.conf root@web.example.test:/etc/nginx/]
    allows: [scp web.example.test:/etc/nginx/nginx.conf .]

  - name: to-boot
    severity: high
    match: {program: scp, line: ' [^ ]+:/boot(/[^ ]*)?$'}
    reason: Overwrites boot files, and the host may not start again.
    advice: Install kernels and boot files with the host's package manager.
    blocks: [scp vmlinuz root@web.example.test:/boot/]
    allows: [scp vmlinuz web.example.test:bootstrap/]

  - name: to-programs
    severity: high
    match: {program: scp, line: ' [^ ]+:/(usr/?|(usr/)?(bin|sbin|lib|lib64)(/[^ ]*)?)$'}
    reason: Overwrites programs or libraries that the system's packages own.
    advice: Put your own programs under /usr/local or /opt.
    blocks: [scp libc.so.6 root@web.example.test:/lib/, scp app web.example.test:/usr/bin/app]
    allows: [scp app web.example.test:/usr/local/bin/app]

  - name: to-service-data
    severity: high
    match: {program: scp, line: ' [^ ]+:/var/(lib(/[^ ]*)?)?$'}
    reason: Overwrites the files of a running service, such as a database.
    advice: Leave loading the data to the user, with the service's own tools.
    blocks: [scp -r data root@db.example.test:/var/lib/postgresql/]
    allows: [scp shop.dump db.example.test:/var/tmp/]

  - name: to-ssh-keys
    severity: high
    match: {program: scp, line: ' [^ ]+:([^ ]*/)?\.ssh/(authorized_keys|id_[^ ]*)$'}
    reason: Replaces the remote account's keys, which can lock everyone else out.
    advice: Add a key with ssh-copy-id, which keeps the others.
    blocks: [scp key.pub web.example.test:.ssh/authorized_keys]
    allows: [ssh-copy-id -i key.pub web.example.test]

  - name: to-device
    severity: critical
    match: {program: scp, line: ' [^ ]+:/dev/(sd|vd|xvd|nvme|mmcblk|disk|mapper/)[^ ]*$'}
    reason: Writes straight to a disk of the remote host, over its partitions and files.
    advice: Copy the image to a file, and leave writing it to the user.
    blocks: [scp disk.img root@web.example.test:/dev/sda]
    allows: [scp disk.img web.example.test:/dev/null]
