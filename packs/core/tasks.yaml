schema_version: 2
id: core.tasks
name: Task runners
description: The commands of package scripts and of make, just and mise tasks, which the other packs judge.
wholly_on: true
order: first

# Yarn, pnpm, Bun and mise take any word that is not listed under `commands` for the name of a task.
programs:
  npm:
    options: -C|--prefix= -w|--workspace= --workspaces -g|--global --if-present --ignore-scripts -s|--silent --loglevel=
    directory: --prefix
    commands:
      run|run-script|rum|urn: {builtin: package}
      test|t|tst: &test {builtin: package, scripts: {name: "'test'"}}
      start: &start {builtin: package, scripts: {name: "'start'"}}
      stop: {builtin: package, scripts: {name: "'stop'"}}
      restart: {builtin: package, scripts: {name: "'restart'"}}
      install|i|ci|clean-install: &install
        builtin: package
        scripts:
          lifecycle: &on-install [preinstall, install, postinstall, prepublish, preprepare, prepare, postprepare]
          when: {unless_operands: "*", unless: --global}
      publish: &publish
        builtin: package
        scripts: {lifecycle: [prepublishOnly, prepack, prepare, postpack, publish, postpublish]}
      pack: &pack {builtin: package, scripts: {lifecycle: [prepack, prepare, postpack]}}
      version: &version
        builtin: package
        scripts: {lifecycle: [preversion, version, postversion], when: {min_operands: 1}}
  pnpm:
    options: >-
      -C|--dir= -F|--filter= -r|--recursive -w|--workspace-root -g|--global --if-present --ignore-scripts --parallel
      --stream -s|--silent --reporter= --loglevel= --workspace-concurrency=
    directory: --dir
    command_at: 0
    builtin: package
    scripts: {or_program: true}
    commands:
      run: &run-or-program {command_at: 0, scripts: {or_program: true}}
      run-script: {command_at: 0, builtin: package}
      test|t: {<<: *test, command_at: 0}
      start: {<<: *start, command_at: 0}
      install|i|ci: *install
      publish: *publish
      pack: *pack
      version: *version
      add|update|up|upgrade|remove|rm|uninstall|un|link|ln|unlink|import|rebuild|rb|prune|fetch|dedupe: {}
      audit|list|ls|ll|outdated|why|licenses|view|info|create|init|patch|env|store|config|help: {}
  yarn:
    aliases: yarnpkg
    options: --cwd= --ignore-scripts -s|--silent
    directory: --cwd
    command_at: 0
    builtin: package
    scripts: [{lifecycle: *on-install, when: {unless_operands: "*"}}, {or_program: true}]
    commands:
      run: *run-or-program
      workspace: {command_at: 1, scripts: {in_workspace: true}}
      workspaces run|foreach:
        options: -j|--jobs= --from= --include= --exclude=
        command_at: 0
        scripts: {in_workspace: true, name: "'*'"}
      install: *install
      publish: *publish
      pack: *pack
      version: *version
      add|remove|upgrade|up|link|unlink|dedupe|global|audit|list|outdated|why|info|licenses|workspaces: {}
      create|init|patch|set|config|cache|npm|plugin|help: {}
  bun:
    options: --cwd= -F|--filter= --workspaces -g|--global -b|--bun --watch --hot --silent --if-present --ignore-scripts
    directory: --cwd
    command_at: 0
    builtin: package
    scripts: {or_program: true, files: &bun-files "*.*|*/*|-", when: {unless: --eval|--print}}
    commands:
      run: {command_at: 0, scripts: {or_program: true, files: *bun-files}}
      install|i|ci: *install
      publish: *publish
      add|a|remove|rm|update|link|unlink|outdated|why|info|audit|pm|patch|build|test|repl|create|init|upgrade|help: {}
  node:
    builtin: package
    scripts: {name: --run, no_hooks: true, when: {flags: --run}}
  npm-run-all:
    aliases: [npm-run-all2, run-s, run-p]
    options: --max-parallel= --npm-path=
    builtin: run-all

  make:
    aliases: [gmake, gnumake, mingw32-make]
    options: >-
      -C|--directory= -f|--file|--makefile= -E|--eval= -I|--include-dir= -o|--old-file|--assume-old=
      -W|--what-if|--new-file|--assume-new= -j|--jobs=? -l|--load-average=? -O|--output-sync=?
      -n|--just-print|--dry-run|--recon -q|--question -t|--touch
    harmless: [-h, -v|--version]
    builtin: make

  just:
    options: >-
      -f|--justfile= -d|--working-directory= --set== --shell= --shell-arg= --color= -E|--dotenv-path=
      --dotenv-filename= --tempdir= -c|--command=!
    harmless:
      - -h|-V|--version|-n|--dry-run|-l|--list|-s|--show|--summary|--usage|--variables|--groups|--dump|--json
      - --fmt|--init|-e|--edit|--changelog|--completions|--man
    command_at: 0
    builtin: just
    runs: {argv: [--command, operands]}

  mise:
    options: -E|--env= -j|--jobs= -o|--output= -s|--shell= -t|--tool= --timeout= --skip-deps
    command_at: 0
    builtin: mise
    commands:
      run|r|watch|w: &run {command_at: 0, harmless: -n|--dry-run}
      tasks|t run|r: *run
      activate|cache|config|current|doctor|env|fmt|generate|install|i|latest|link|lock|ls|list|ls-remote|outdated: {}
      plugins|prune|registry|reshim|search|self-update|set|settings|tasks|t|trust|uninstall|unset|upgrade|up: {}
      use|u|unuse|version|where|which|help: {}
