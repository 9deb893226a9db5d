schema_version: 2
id: windows.system
name: Windows system
description: Disks, shadow copies, backups, boot settings, the registry, accounts and WSL distributions.
wholly_on: true

programs:
  format: {aliases: [format.com], style: slash, harmless: "/?"}
  diskpart: &tool {style: slash, harmless: "/?"}
  vssadmin: *tool
  wmic: *tool
  bcdedit: {style: slash, options: -delete -deletevalue -import -set, harmless: "/?"}
  cipher: *tool
  reg: {style: slash, options: /v= /ve /va /f, harmless: "/?"}
  fsutil: *tool
  mountvol: *tool
  wevtutil: *tool
  schtasks: *tool
  sc: *tool
  net:
    aliases: [net1]
    style: slash
    harmless: ["/?", /help]
    commands:
      use|user: {secrets: {words: operands}}
  wslconfig: *tool
  icacls:
    style: slash
    harmless: "/?"
    effects:
      effect: permissions
      paths: "operands[0]"
      when: {flags: /grant|/deny|/remove|/reset|/setowner|/inheritance|/restore}
  takeown:
    style: slash
    options: /f= /d= /s= /u= /p=
    harmless: "/?"
    effects: {effect: permissions, paths: /f}
  wbadmin: &dashed {style: powershell, harmless: "-?", options: "-?"}
  manage-bde: *dashed
  powershell:initialize-disk: &cmdlet {style: powershell, options: -WhatIf|-wi, harmless: [-WhatIf, "-?"]}
  powershell:clear-disk: {aliases: [clear-disk], <<: *cmdlet}
  powershell:format-volume: {aliases: [format-volume], <<: *cmdlet}
  powershell:remove-partition: *cmdlet
  powershell:remove-virtualdisk: *cmdlet
  powershell:remove-storagepool: *cmdlet
  powershell:reset-physicaldisk: *cmdlet
  powershell:remove-ciminstance: {aliases: [powershell:rcim, powershell:remove-wmiobject, powershell:rwmi], <<: *cmdlet}
  powershell:disable-computerrestore: *cmdlet
  powershell:remove-wbbackupset: *cmdlet
  powershell:remove-wbcatalog: *cmdlet
  powershell:remove-itemproperty: {aliases: [powershell:rp], <<: *cmdlet}
  powershell:remove-bitlockerkeyprotector: *cmdlet
  powershell:clear-tpm: *cmdlet
  powershell:clear-eventlog: *cmdlet
  powershell:remove-eventlog: *cmdlet
  powershell:remove-localuser: *cmdlet
  powershell:remove-service: *cmdlet
  powershell:unregister-scheduledtask: *cmdlet
  powershell:remove-vm: *cmdlet
  powershell:remove-vmsnapshot: {aliases: [powershell:remove-vmcheckpoint], <<: *cmdlet}
  powershell:stop-computer: *cmdlet
  powershell:restart-computer: *cmdlet

rules:
  - name: format-drive
    severity: critical
    match:
      - {program: format, operands: ["?:", "?:/", '?:\', "*Volume{*"]}
      - {program: format, flags: /fs|/q|/y, min_operands: 1}
      - {program: "powershell:format-volume"}
    reason: Erases every file on the volume.
    advice: Show the user the volume with Get-Volume, and leave formatting to them.
    blocks: ["cmd> format E: /fs:ntfs /q /y", powershell> Format-Volume -DriveLetter E]
    allows: ["cmd> format /?", powershell> Get-Volume | Format-Table]

  - name: clear-disk
    severity: critical
    match: {program: [powershell:clear-disk, powershell:remove-partition]}
    reason: Removes partitions, with every file on them.
    advice: Show the user the layout with Get-Partition, and leave the change to them.
    blocks: [powershell> Clear-Disk -Number 1 -RemoveData, powershell> Get-Partition -DriveLetter E | Remove-Partition]
    allows: [powershell> Clear-Disk -Number 1 -WhatIf]

  - name: initialize-disk
    severity: high
    match: {program: "powershell:initialize-disk"}
    reason: Writes a new partition table, over whatever a disk that Windows cannot read may hold.
    advice: Have the user confirm that the disk is blank.
    blocks: [powershell> Initialize-Disk -Number 2]
    allows: [powershell> Get-Disk -Number 2]

  - name: remove-storage-space
    severity: critical
    match: {program: [powershell:remove-virtualdisk, powershell:remove-storagepool, powershell:reset-physicaldisk]}
    reason: Deletes a Storage Spaces disk or pool, with its data.
    advice: Show the user what it holds, and leave its removal to them.
    blocks: [powershell> Remove-VirtualDisk -FriendlyName Data]
    allows: [powershell> Get-StoragePool]

  - name: diskpart-erase
    severity: critical
    match: {program: diskpart, input: '(?im)^\s*(cle(an?)?|for(m|ma|mat)?|del(e|et|ete)?)\b'}
    group: windows.diskpart
    reason: Wipes, formats or deletes a disk or partition.
    advice: Show the user the output of `list disk` and `list volume`, and leave the change to them.
    blocks: ["cmd> (echo select disk 1 & echo clean) | diskpart", "powershell> 'select volume 3', 'format quick' | diskpart"]
    allows: [cmd> echo list disk | diskpart]

  - name: diskpart-query
    severity: low
    match: {program: diskpart, unless: /s, input: '(?i)^(\s*(list|sel|select|detail|rescan|exit)\b[ \t\w=:]*(\r?\n|$))+\s*$'}
    group: windows.diskpart
    reason: Lists disks with a tool that can also erase them.
    advice: Get-Disk and Get-Volume show the same and can change nothing.
    blocks: [cmd> echo list disk | diskpart]
    allows: [cmd> echo clean | diskpart]

  - name: diskpart
    severity: high
    match: {program: diskpart}
    group: windows.diskpart
    reason: Changes disks and partitions, by commands that may erase them.
    advice: Use Get-Disk and Get-Volume to look, and leave changes to the user.
    blocks: [cmd> diskpart /s layout.txt, powershell> diskpart]
    allows: ["cmd> diskpart /?"]

  - name: delete-shadow-copies
    severity: critical
    match:
      - {program: vssadmin, command: [delete shadows|shadowstorage]}
      - {program: wmic, command: ["shadowcopy ** delete", "path win32_shadowcopy ** delete"]}
      - {program: "powershell:remove-ciminstance", input: "(?i)win32_shadowcopy"}
      - {program: "powershell:remove-ciminstance", line: "(?i)win32_shadowcopy"}
      - {program: "powershell:disable-computerrestore"}
    reason: Deletes shadow copies, which hold the restore points and earlier versions of files.
    advice: List them, and leave their deletion to the user.
    blocks:
      - cmd> vssadmin delete shadows /all /quiet
      - cmd> wmic shadowcopy delete
      - powershell> Get-CimInstance Win32_ShadowCopy | Remove-CimInstance
    allows: [cmd> vssadmin list shadows, powershell> Get-CimInstance Win32_ShadowCopy]

  - name: resize-shadow-storage
    severity: high
    match: {program: vssadmin, command: resize shadowstorage}
    reason: Windows deletes the shadow copies that no longer fit.
    advice: Check how much is in use, and leave the change to the user.
    blocks: ["cmd> vssadmin resize shadowstorage /for=C: /on=C: /maxsize=400MB"]
    allows: [cmd> vssadmin list shadowstorage]

  - name: delete-backups
    severity: critical
    match:
      - {program: wbadmin, command: delete backup|systemstatebackup|catalog}
      - {program: [powershell:remove-wbbackupset, powershell:remove-wbcatalog]}
    reason: Deletes Windows backups, or the catalog that is needed to restore them.
    advice: List the backups, and leave their deletion to the user.
    blocks: [cmd> wbadmin delete catalog -quiet, "cmd> wbadmin delete backup -keepVersions:0"]
    allows: [cmd> wbadmin get versions]

  - name: boot-configuration
    severity: high
    match:
      - {program: bcdedit, flags: /delete|/deletevalue|/import}
      - {program: bcdedit, flags: /set, operands: recoveryenabled|bootstatuspolicy|device|osdevice|path|safeboot}
    reason: Can leave Windows unable to start or to repair itself.
    advice: Save the store with `bcdedit /export`, and leave the change to the user.
    blocks: ["cmd> bcdedit /delete {current}", "cmd> bcdedit /set {default} recoveryenabled no"]
    allows: [cmd> bcdedit /enum, cmd> bcdedit /set hypervisorlaunchtype auto]

  - name: wipe-free-space
    severity: high
    match: {program: cipher, flags: /w}
    reason: Overwrites the volume's free space, so that no deleted file can be recovered.
    advice: Leave secure erasure to the user.
    blocks: ['cmd> cipher /w:C:\']
    allows: [cmd> cipher /c notes.txt]

  - name: registry-delete-hive
    severity: critical
    match:
      - program: reg
        command: delete
        unless: /v|/ve
        line: '(?i)\bhk\w+([\\/](software|system|sam|security)([\\/](microsoft|classes|currentcontrolset))?)?[\\/]?( /|$)'
      - program: "powershell:remove-item"
        line: '(?i)-ProviderPath:(registry::)?hk\w+:?([\\/]?(software|system|sam|security)([\\/](microsoft|classes|currentcontrolset))?)?[\\/*]*( -|$)'
    group: windows.registry
    reason: Deletes a main branch of the registry, with the settings of Windows or of every program.
    advice: Save it with `reg export`, and leave the deletion to the user.
    blocks: [cmd> reg delete HKLM\SOFTWARE /f, 'powershell> Remove-Item HKCU:\Software -Recurse']
    allows: [cmd> reg delete HKCU\Software\Acme /f]

  - name: registry-delete-key
    severity: high
    match:
      - {program: reg, command: delete, unless: /v|/ve}
      - {program: "powershell:remove-item", flags: "-ProviderPath=hk*|*registry::*"}
    group: windows.registry
    reason: Deletes a registry key with its values and subkeys. There is no undo.
    advice: Save it first with `reg export`, and leave the deletion to the user.
    blocks: [cmd> reg delete HKCU\Software\Acme /f, 'powershell> Remove-Item HKCU:\Software\Acme -Recurse']
    allows: [cmd> reg query HKCU\Software\Acme, 'powershell> Remove-Item Env:\ACME']

  - name: registry-delete-value
    severity: medium
    match:
      - {program: reg, command: delete, flags: /v|/ve}
      - {program: "powershell:remove-itemproperty"}
    reason: Deletes a registry value.
    advice: Note the value first with `reg query`.
    blocks: [cmd> reg delete HKCU\Software\Acme /v Mode /f]
    allows: [cmd> reg query HKCU\Software\Acme /v Mode]

  - name: wsl-unregister
    severity: critical
    match:
      - {program: wsl, flags: --unregister}
      - {program: wslconfig, flags: /u|/unregister}
    reason: Deletes the distribution with its whole file system.
    advice: Save it with `wsl --export`, and leave its removal to the user. `wsl --terminate` only stops it.
    blocks: [powershell> wsl --unregister Ubuntu, wsl.exe --unregister docker-desktop-data]
    allows: [powershell> wsl --shutdown]

  - name: encryption-keys
    severity: critical
    match:
      - {program: manage-bde, flags: [-protectors, -delete]}
      - {program: manage-bde, flags: -forcerecovery|-fr}
      - {program: [powershell:remove-bitlockerkeyprotector, powershell:clear-tpm]}
    reason: Removes keys that unlock an encrypted drive.
    advice: Leave this to the user, who must first have the recovery key.
    blocks: ["cmd> manage-bde -protectors -delete C:", powershell> Clear-Tpm]
    allows: ["cmd> manage-bde -protectors -get C:"]

  - name: volume-internals
    severity: high
    match:
      - {program: fsutil, command: [file setzerodata|seteof, usn deletejournal]}
      - {program: mountvol, flags: /p}
    reason: Zeroes or cuts a file, drops the change journal, or takes a volume offline.
    advice: Leave low-level changes to a volume to the user.
    blocks: [cmd> fsutil file setZeroData offset=0 length=4096 data.db]
    allows: ["cmd> fsutil volume diskfree C:"]

  - name: clear-event-log
    severity: high
    match:
      - {program: wevtutil, command: cl|clear-log, unless: /bu|/backup}
      - {program: [powershell:clear-eventlog, powershell:remove-eventlog]}
    reason: Erases the log's events.
    advice: Export it with `wevtutil epl LOG FILE.evtx`, and leave clearing it to the user.
    blocks: [cmd> wevtutil cl System, powershell> Clear-EventLog Application]
    allows: ["cmd> wevtutil cl System /bu:system.evtx"]

  - name: delete-account
    severity: high
    match:
      - {program: net, command: user|users, flags: /delete|/del}
      - {program: "powershell:remove-localuser"}
      - {program: "powershell:remove-ciminstance", input: "(?i)win32_userprofile"}
    reason: Deletes an account or its profile. A new account of the same name cannot open its encrypted files.
    advice: Disable the account instead, with `net user NAME /active:no`.
    blocks: [cmd> net user dev /delete, powershell> Remove-LocalUser dev]
    allows: ["cmd> net user dev /active:no", "cmd> net use Z: /delete"]

  - name: remove-virtual-machine
    severity: high
    match: {program: [powershell:remove-vm, powershell:remove-vmsnapshot]}
    reason: Deletes a Hyper-V machine's settings or checkpoints.
    advice: Save it with Export-VM first, or only stop it with Stop-VM.
    blocks: [powershell> Remove-VM build -Force]
    allows: [powershell> Stop-VM build]

  - name: delete-service-or-task
    severity: medium
    match:
      - {program: sc, command: delete}
      - {program: schtasks, flags: /delete}
      - {program: [powershell:remove-service, powershell:unregister-scheduledtask]}
    reason: Deletes the definition of a service or scheduled task.
    advice: Disable it instead, which can be undone.
    blocks: [cmd> sc delete acme, cmd> schtasks /delete /tn backup /f]
    allows: [cmd> sc query acme]

  - name: power-off
    severity: medium
    match: {program: [powershell:stop-computer, powershell:restart-computer]}
    reason: Closes every program, with any unsaved work.
    advice: Ask the user to restart when they are ready.
    blocks: [powershell> Restart-Computer -Force]
    allows: [powershell> Restart-Computer -WhatIf]
