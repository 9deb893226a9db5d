schema_version: 2
id: heredoc.php
name: PHP code
description: PHP that deletes files or starts commands, inline or in a script.
wholly_on: true

programs:
  php:
    roles: [interpreter, launcher]
    options: -r|--run= -B|--process-begin= -R|--process-code= -E|--process-end= -f|--file= -d|--define= -c|--php-ini= -S|--server= -t|--docroot=
    harmless: [-h, -v|--version, -l|--syntax-check]
    command_at: 0
    runs:
      - {language: php, text: [-B, -r, -R, -E], args: ["'-e'", operands]}
      - {language: php, file: --file, args: operands}
      - {language: php, text: stdin, when: {max_operands: 0}, otherwise: true}
      - {language: php, file: "operands[0]", args: "operands[1:]", otherwise: true}

  php:*.deleteDirectory:
    aliases: ["php:*.cleanDirectory", "php:*.removeDirectory", php:Symfony.Component.Filesystem.Filesystem.remove]
    effects:
      - {effect: delete-tree, paths: "operands[0]", when: {command: "* true|false"}}
      - {effect: delete-tree, paths: operands, otherwise: true}
  php:unlink:
    effects: {effect: delete, paths: "operands[0]"}
  php:rename:
    effects: {effect: move, paths: "operands[0]", to: "operands[1]"}
  php:chdir:
    builtin: cd
  php:system:
    aliases: [php:exec, php:shell_exec, php:passthru, php:popen]
    spot: [system, exec, passthru, popen, "`"]
    runs: {text: ["operands[0]", --command]}
  php:proc_open:
    aliases: php:pcntl_exec
    runs: {argv: operands}
  php:eval:
    runs: {language: php, text: "operands[0]"}

rules:
  - name: delete_directory
    severity: high
    excuses: own-work
    match: {program: "php:*.deleteDirectory", effect: delete-tree, path: [other, unresolved, cache, build, protected]}
    group: delete-tree
    loss: files
    reason: Deletes the folder with everything in it.
    advice: Leave the folder where it is, and ask the user whether it can go.
    instead: "{lossless}"
    blocks:
      - php -r 'File::deleteDirectory("src");'
      - php -r 'use Symfony\Component\Filesystem\Filesystem; (new Filesystem())->remove("src");'
    allows:
      - php -r 'File::deleteDirectory(sys_get_temp_dir() . "/stage");'
