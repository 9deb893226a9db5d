schema_version: 2
id: heredoc.applescript
name: AppleScript code
description: AppleScript that deletes files for good or starts commands.
wholly_on: true

programs:
  osascript:
    options: -e= -l= -s= -i
    command_at: 0
    runs:
      - {language: javascript, text: -e, join: true, when: {flags: -l=JavaScript}}
      - {language: applescript, text: -e, join: true, otherwise: true}
      - {language: javascript, text: stdin, when: {flags: -l=JavaScript, max_operands: 0}, otherwise: true}
      - {language: applescript, text: stdin, args: operands, when: [{max_operands: 0}, {command: "-"}], otherwise: true}
      - {language: javascript, file: "operands[0]", when: [{flags: -l=JavaScript}, {command: "*.js"}], otherwise: true}
      - {language: applescript, file: "operands[0]", otherwise: true}

  applescript:system:
    spot: [script, write text]
    runs: {text: "operands[0]"}
  applescript:run.script:
    runs: {language: applescript, text: "operands[0]"}
  # Finder's own `delete` moves to the Trash.
  applescript:System.Events.delete:
    effects: {effect: delete-tree, paths: "operands[0]"}

rules:
  - name: system_events_delete
    severity: high
    match:
      program: "applescript:System.Events.delete"
      effect: delete-tree
      path: [other, unresolved, cache, build, protected]
    group: delete-tree
    loss: files
    reason: Deletes the item with everything in it, bypassing the Trash.
    advice: Leave the files where they are, and ask the user whether they can go.
    blocks: [osascript -e 'tell application "System Events" to delete folder "~/Pictures/2020"']
    allows: [osascript -e 'tell application "Finder" to delete folder "~/Pictures/2020"']
  - name: empty_trash
    severity: high
    match: {program: "applescript:Finder.empty"}
    reason: Deletes everything in the Trash for good.
    advice: Leave emptying the Trash to the user.
    blocks: [osascript -e 'tell application "Finder" to empty trash']
    allows: [osascript -e 'tell application "Finder" to open trash']
