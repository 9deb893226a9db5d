schema_version: 2
id: windows.filesystem
name: Windows files
description: Recursive deletion with PowerShell, cmd, .NET, robocopy and sdelete.
wholly_on: true

programs:
  robocopy:
    style: slash
    options: /mir /purge /move /mov /e /s /l
    harmless: ["/?", /l]
    effects:
      - {effect: delete-tree, paths: "operands[1]", when: {flags: /mir|/purge}}
      - {effect: move, paths: "operands[0]", to: "operands[1]", when: {flags: /move|/mov}}
      - {effect: copy, paths: "operands[0]", to: "operands[1]", otherwise: true}
  sdelete:
    aliases: [sdelete64]
    style: slash
    options: -p= -s -r -q -c -z -f -nobanner -accepteula
    harmless: ["/?", -c, -z]
    effects:
      - {effect: delete-tree, paths: operands, when: {flags: -s}}
      - {effect: delete, paths: operands, otherwise: true}
  powershell:clear-recyclebin: {style: powershell, options: -WhatIf|-wi, harmless: [-WhatIf, "-?"]}

rules:
  - name: remove-item-recurse
    severity: high
    excuses: own-work
    match: {program: "powershell:remove-item", effect: delete-tree, path: &kept [other, unresolved, cache, build]}
    group: delete-tree
    loss: files
    reason: Deletes the folder with all that it holds, without using the Recycle Bin.
    advice: Leave the folder where it is, and ask the user whether it can go.
    instead: "{lossless}"
    blocks:
      - powershell> Remove-Item -Recurse -Force src
      - powershell> ri docs -r
      - powershell> Get-ChildItem D:\Clients | Remove-Item -Recurse
    allows:
      - powershell> Remove-Item -Recurse src -WhatIf
      - powershell> Remove-Item "$env:TEMP\unpack" -Recurse

  - name: rd-recursive
    severity: high
    excuses: own-work
    match: {program: "cmd:rd", effect: delete-tree, path: *kept}
    group: delete-tree
    loss: files
    reason: Deletes the folder with all that it holds, without using the Recycle Bin.
    advice: Leave the folder where it is, and ask the user whether it can go.
    instead: "{lossless}"
    blocks: [cmd> rd /s /q src, cmd> RMDIR /S/Q D:\work\site]
    allows: [cmd> rd src, cmd> rd /s /q "%TEMP%\unpack"]

  - name: del-recursive
    severity: high
    excuses: own-work
    match: {program: "cmd:del", effect: delete-tree, path: *kept}
    group: delete-tree
    loss: files
    reason: Deletes every matching file in the folder and beneath it, without using the Recycle Bin.
    advice: Show the user the matches with `dir /s /b`, and ask whether they can go.
    instead: "{lossless}"
    blocks: [cmd> del /s /q src\*, cmd> erase /s *.py]
    allows: [cmd> del src\old.py, cmd> del /s /q "%TEMP%\unpack\*"]

  - name: remove-item-glob
    severity: high
    excuses: own-work
    match: {program: "powershell:remove-item", effect: delete, glob: &sweeping [everything, in-home], path: *kept}
    group: delete-glob
    loss: files
    reason: &sweep The wildcard takes every file in a folder, or files in the home folder outside the project.
    advice: Leave the files where they are, and ask the user whether they can go.
    instead: "{lossless}"
    blocks: [powershell> Remove-Item src\*, powershell> Get-ChildItem notes | Remove-Item]
    allows: [powershell> Remove-Item src\*.orig]

  - name: del-glob
    severity: high
    excuses: own-work
    match: {program: "cmd:del", effect: delete, glob: *sweeping, path: *kept}
    group: delete-glob
    loss: files
    reason: *sweep
    advice: Leave the files where they are, and ask the user whether they can go. For `del`, a folder stands for every file in it.
    instead: "{lossless}"
    blocks: [cmd> del /q src, cmd> del *.*]
    allows: [cmd> del src\*.orig]

  - name: dotnet-delete-directory
    severity: high
    match:
      program:
        - powershell:io.directory.delete
        - powershell:microsoft.visualbasic.fileio.filesystem.deletedirectory
        - powershell:scripting.filesystemobject.deletefolder
      effect: delete-tree
      path: *kept
    group: delete-tree
    loss: files
    reason: Deletes the folder with all that it holds, without using the Recycle Bin.
    advice: Leave the folder where it is, and ask the user whether it can go.
    instead: "{lossless}"
    blocks: ["powershell> [IO.Directory]::Delete('src', $true)", "powershell> (Get-Item src).Delete($true)"]
    allows: ["powershell> [IO.Directory]::Delete('src')"]

  - name: robocopy-mirror
    severity: high
    excuses: own-work
    match: {program: robocopy, effect: delete-tree, path: *kept}
    group: delete-tree
    loss: files
    reason: Deletes everything in the destination that the source does not have.
    advice: Add /L to see what would go, or copy with /E, which deletes nothing.
    blocks: [cmd> robocopy empty src /MIR, powershell> robocopy src D:\backup /E /PURGE]
    allows: [cmd> robocopy src D:\backup /E, cmd> robocopy empty src /MIR /L]

  - name: sdelete-recursive
    severity: high
    match: {program: sdelete, effect: delete-tree, path: *kept}
    group: delete-tree
    loss: files
    reason: Overwrites and deletes the folder's files, so that no tool can recover them.
    advice: Leave secure erasure to the user.
    blocks: [cmd> sdelete -p 3 -s src]
    allows: ["cmd> sdelete -z D:"]

  - name: clear-recycle-bin
    severity: high
    match: {program: "powershell:clear-recyclebin"}
    reason: Removes the last copy of every file in the Recycle Bin.
    advice: Leave emptying the Recycle Bin to the user.
    blocks: [powershell> Clear-RecycleBin -Force]
    allows: [powershell> Clear-RecycleBin -WhatIf]
