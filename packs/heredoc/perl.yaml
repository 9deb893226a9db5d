schema_version: 2
id: heredoc.perl
name: Perl code
description: Perl that deletes files or starts commands, inline or in a script.
wholly_on: true

programs:
  perl:
    roles: interpreter
    options: -e|-E= -I= -M|-m=? -F=? -i=? -x=? -C=? -D=? -V=? -n -p -a -l -w -0
    harmless: [-h, -v|--version]
    command_at: 0
    runs:
      - {language: perl, text: -e, join: true, args: ["'-e'", operands]}
      - {language: perl, text: stdin, args: operands, when: [{max_operands: 0}, {command: "-"}], otherwise: true}
      - {language: perl, file: "operands[0]", args: "operands[1:]", when: {unless: -c}, otherwise: true}
    effects: {effect: edit, paths: operands, when: {flags: [-i, -e]}}

  perl:rmtree:
    aliases: [perl:remove_tree, "perl:*.rmtree", "perl:*.remove_tree", perl:pathrmdir, perl:pathempty]
    effects:
      # The old form ends with two switches: rmtree($path, 0, 1).
      - {effect: delete-tree, paths: "operands[:-2]", when: {command: "?* 0|1 0|1"}}
      - {effect: delete-tree, paths: "operands[:-1]", when: {command: "?* 0|1"}, otherwise: true}
      - {effect: delete-tree, paths: operands, otherwise: true}
  perl:unlink:
    aliases: perl:Path.Tiny.remove
    effects: {effect: delete, paths: operands}
  perl:rename:
    aliases: perl:File.Copy.move
    effects: {effect: move, paths: "operands[0]", to: "operands[1]"}
  perl:mkdir:
    aliases: [perl:make_path, perl:mkpath, "perl:*.make_path", "perl:*.mkpath"]
    spot: [rmtree, remove_tree]
    effects: {effect: create, paths: "operands[0]"}
  perl:chdir:
    builtin: cd
  perl:system:
    aliases: [perl:exec, perl:readpipe]
    spot: [system, exec, readpipe, "`", qx, open]
    runs:
      - {text: operands, when: {max_operands: 1}}
      - {argv: operands, otherwise: true}
  perl:eval:
    runs: {language: perl, text: "operands[0]"}

rules:
  - name: file_path_rmtree
    severity: high
    excuses: own-work
    match: {program: "perl:rmtree", effect: delete-tree, path: [other, unresolved, cache, build, protected]}
    group: delete-tree
    loss: files
    reason: Deletes the folder with everything in it.
    advice: Leave the folder where it is, and ask the user whether it can go.
    instead: "{lossless}"
    blocks:
      - perl -MFile::Path=remove_tree -e 'remove_tree("src")'
      - perl -le 'use File::Path; File::Path::rmtree(["src"], 0, 1)'
    allows:
      - perl -MFile::Path -e 'rmtree("/tmp/stage", 0, 1)'
      - perl -pe 's/rmtree("src")/1/' README.md
