schema_version: 2
id: heredoc.awk
name: awk code
description: The commands that awk programs start, which the other packs judge.
wholly_on: true

programs:
  awk:
    aliases: [gawk, mawk, nawk]
    options: -F|--field-separator= -v|--assign= -f|--file= -e|--source= -i|--include= -W=
    harmless: [--version, -S|--sandbox]
    command_at: 0
    runs:
      - {language: awk, file: --file}
      - {language: awk, text: --source}
      - {language: awk, text: "operands[0]", otherwise: true}
    effects: {effect: edit, paths: "operands[1:]", when: {flags: --include=inplace}}

  awk:system:
    spot: [system, getline, '| "', '|"', '|& "']
    runs: {text: "operands[0]"}
