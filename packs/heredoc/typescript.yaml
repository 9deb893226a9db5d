schema_version: 2
id: heredoc.typescript
name: TypeScript code
description: Code run by Bun, Deno, tsx or ts-node. Its calls are listed in heredoc.javascript.
wholly_on: true

programs:
  tsx:
    roles: interpreter
    aliases: [ts-node, ts-node-esm, vite-node, esno, jiti]
    options: >-
      -e|--eval= -p|--print -r|--require= --import= -P|--project|--tsconfig= -O|--compiler-options= --env-file=
    harmless: [-h, -v|--version]
    command_at: 0
    runs:
      - {language: typescript, text: --eval, args: ["'-e'", operands]}
      - {language: typescript, text: [--print, "operands[0]"], when: {flags: --print, unless: --eval}}
      - {language: typescript, text: stdin, args: operands, when: [{max_operands: 0}, {command: "-"}], otherwise: true}
      - {language: typescript, file: "operands[1]", args: "operands[2:]", when: {command: watch}, otherwise: true}
      - {language: typescript, file: "operands[0]", args: "operands[1:]", otherwise: true}
  bun:
    roles: [interpreter, launcher]
    options: -e|--eval= -p|--print= -r|--preload= --env-file=
    runs:
      - {language: typescript, text: [--eval, --print]}
      - {language: typescript, text: stdin, when: {command: ["-", "run -"]}, otherwise: true}
      - {language: typescript, file: "operands[1]", args: "operands[2:]", when: {command: run *.*}, otherwise: true}
      - {language: typescript, file: "operands[0]", args: "operands[1:]", when: {command: "*.*"}, otherwise: true}
  deno:
    roles: interpreter
    options: -c|--config= --import-map= --ext= --cert= --location= --seed= -A -p|--print
    runs:
      - {language: typescript, file: "operands[0]", args: "operands[1:]", when: {command: "*.*"}}
      - {language: typescript, text: stdin, when: [{max_operands: 0}, {command: ["-", "run -", repl]}]}
    commands:
      eval:
        runs: {language: typescript, text: "operands[0]"}
      run:
        command_at: 0
        runs: {language: typescript, file: "operands[0]", args: "operands[1:]"}

rules:
  - name: fs_rmsync
    severity: high
    match:
      program: ["javascript:fs.rmSync", "javascript:fs.removeSync", "javascript:rimraf"]
      via: [tsx, bun, deno]
      effect: delete-tree
      path: [other, unresolved, cache, build, protected]
    group: delete-tree
    excuses: own-work
    loss: files
    reason: Deletes the folder with everything in it.
    advice: Leave the folder where it is, and ask the user whether it can go.
    instead: "{lossless}"
    blocks:
      - "tsx -e \"import {rmSync} from 'node:fs'; const d: string = 'src'; rmSync(d, {recursive: true})\""
      - "deno eval \"await Deno.remove('src', {recursive: true})\""
      - "bun -e \"require('fs').rmSync('src', {recursive: true})\""
    allows:
      - deno eval "await Deno.remove('src/app.py')"
