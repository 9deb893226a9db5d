schema_version: 2
id: heredoc.javascript
name: JavaScript code
description: JavaScript that deletes files or starts commands, inline or in a script.
wholly_on: true

programs:
  node:
    roles: [interpreter, launcher]
    aliases: nodejs
    options: >-
      -e|--eval= -p|--print -r|--require= --import= --loader|--experimental-loader= -C|--conditions=
      --input-type= --env-file= --env-file-if-exists= --run= --test --title= --watch-path= --disable-warning=
    harmless: [-h, -v|--version, -c|--check]
    command_at: 0
    runs:
      - {language: javascript, text: --eval, args: ["'-e'", operands]}
      - {language: javascript, text: [--print, "operands[0]"], when: {flags: --print, unless: --eval}}
      - &stdin {language: javascript, text: stdin, args: operands, when: [{max_operands: 0}, {command: "-"}], otherwise: true}
      - {language: javascript, file: "operands[0]", args: "operands[1:]", otherwise: true}
  zx:
    options: -e|--eval= --cwd= --shell= --prefix= --ext=
    command_at: 0
    runs:
      - {language: javascript, text: --eval, directory: --cwd}
      - *stdin
      - {language: javascript, file: "operands[0]", args: "operands[1:]", directory: --cwd, otherwise: true}

  javascript:fs.rmSync:
    aliases: [javascript:fs.rm, javascript:fs.rmdirSync, javascript:fs.rmdir, javascript:Deno.remove, javascript:Deno.removeSync]
    effects:
      # A second operand is an object of options that is not known.
      - {effect: delete-tree, paths: "operands[0]", when: [{flags: --recursive}, {min_operands: 2}]}
      - {effect: delete, paths: "operands[0]", otherwise: true}
  javascript:fs.removeSync:
    aliases: [javascript:fs.remove, javascript:fs.emptyDirSync, javascript:fs.emptyDir]
    spot: [fs-extra, fs.remove, fs.emptyDir]
    effects: {effect: delete-tree, paths: "operands[0]"}
  javascript:rimraf:
    aliases: [javascript:rimraf.sync, javascript:rimraf.rimraf, javascript:rimraf.rimrafSync, javascript:rimraf.rimraf.sync, javascript:del.deleteAsync, javascript:del.deleteSync]
    effects: {effect: delete-tree, paths: operands}
  javascript:shelljs.rm:
    runs: {argv: ["'rm'", operands]}
  javascript:fs.unlinkSync:
    aliases: javascript:fs.unlink
    effects: {effect: delete, paths: "operands[0]"}
  javascript:fs.renameSync:
    aliases: javascript:fs.rename
    spot: [renameSync, fs.rename]
    effects: {effect: move, paths: "operands[0]", to: "operands[1]"}
  # Most code writes files, so only a name that may be protected is a reason to parse it.
  javascript:fs.writeFileSync:
    aliases: [javascript:fs.writeFile, javascript:Bun.write, javascript:Deno.writeTextFile]
    spot: [.ssh, .gnupg, .git/, /etc/, dcg, settings.json, hooks.json]
    effects: {effect: overwrite, paths: "operands[0]"}
  javascript:fs.mkdirSync:
    aliases: javascript:fs.mkdir
    spot: &removes [rmSync, rmdirSync, .rm(, rimraf]
    effects: {effect: create, paths: "operands[0]"}
  javascript:fs.cpSync:
    aliases: [javascript:fs.cp, javascript:fs.copySync, javascript:fs.copy]
    spot: *removes
    effects: {effect: create, paths: "operands[1]"}
  javascript:process.chdir:
    aliases: [javascript:Deno.chdir, javascript:shelljs.cd]
    builtin: cd
  javascript:child_process.execSync:
    aliases: [javascript:child_process.exec, javascript:shelljs.exec, javascript:execa.execaCommand, javascript:execa.execaCommandSync, "javascript:*.doShellScript"]
    runs: {text: "operands[0]", directory: --cwd, input: --input}
  javascript:system:
    spot: ["$`", "$.sync`", "execa"]
    runs: {text: "operands[0]"}
  javascript:child_process.spawnSync:
    aliases: [javascript:child_process.spawn, javascript:child_process.execFileSync, javascript:child_process.execFile, javascript:execa, javascript:execa.execa, javascript:execa.execaSync, javascript:cross-spawn, javascript:cross-spawn.sync, javascript:Bun.spawn, javascript:Bun.spawnSync, javascript:Deno.Command, javascript:Deno.run]
    runs:
      - {text: operands, join: true, directory: --cwd, input: --input, when: {flags: --shell}}
      - {argv: [operands, --cmd, --args], directory: --cwd, input: --input, otherwise: true}
  javascript:eval:
    aliases: javascript:vm.runInThisContext
    runs: {language: javascript, text: "operands[-1]"}

rules:
  - name: fs_rmsync
    severity: high
    match:
      program: ["javascript:fs.rmSync", "javascript:fs.removeSync", "javascript:rimraf"]
      via: [node, zx, osascript]
      effect: delete-tree
      path: [other, unresolved, cache, build, protected]
    group: delete-tree
    excuses: own-work
    loss: files
    reason: Deletes the folder with everything in it.
    advice: Leave the folder where it is, and ask the user whether it can go.
    instead: "{lossless}"
    blocks:
      - "node -e \"require('fs').rmSync('src', {recursive: true})\""
      - node -e "require('rimraf').sync('src')"
    allows:
      - node -e "require('fs').rmSync('src/app.py')"
      - "node -e \"fs.rmSync(os.tmpdir() + '/stage', {recursive: true})\""
