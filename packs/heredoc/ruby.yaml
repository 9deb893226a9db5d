schema_version: 2
id: heredoc.ruby
name: Ruby code
description: Ruby that deletes files or starts commands, inline or in a script.
wholly_on: true

programs:
  ruby:
    roles: interpreter
    aliases: [jruby, truffleruby, irb]
    options: -e= -r= -I= -C= -E= -F=? -i=? -x=? -0=? -W=? -S -n -p -a -l -w
    harmless: [-h, --version, -c]
    command_at: 0
    runs:
      - {language: ruby, text: -e, join: true, directory: -C, args: ["'-e'", operands]}
      - {argv: operands, when: {flags: -S}, otherwise: true}
      - {language: ruby, text: stdin, directory: -C, when: [{max_operands: 0}, {command: "-"}], otherwise: true}
      - {language: ruby, file: "operands[0]", directory: -C, args: "operands[1:]", otherwise: true}
    effects: {effect: edit, paths: operands, when: {flags: [-i, -e]}}

  ruby:FileUtils.rm_rf:
    aliases: [ruby:FileUtils.rm_r, ruby:FileUtils.rmtree, ruby:Pathname.rmtree]
    spot: [rm_r, rmtree]
    effects: {effect: delete-tree, paths: operands, when: {unless: --noop}}
  ruby:FileUtils.remove_entry:
    aliases: [ruby:FileUtils.remove_entry_secure, ruby:FileUtils.remove_dir]
    spot: [remove_entry, remove_dir]
    effects: {effect: delete-tree, paths: "operands[0]"}
  ruby:File.delete:
    aliases: [ruby:File.unlink, ruby:FileUtils.rm, ruby:FileUtils.rm_f, ruby:FileUtils.remove, ruby:FileUtils.remove_file, ruby:FileUtils.safe_unlink, ruby:Pathname.delete, ruby:Pathname.unlink]
    effects: {effect: delete, paths: operands, when: {unless: --noop}}
  ruby:FileUtils.mv:
    aliases: [ruby:FileUtils.move, ruby:File.rename]
    effects: {effect: move, paths: "operands[:-1]", to: "operands[-1]", when: {unless: --noop}}
  ruby:FileUtils.mkdir_p:
    aliases: [ruby:FileUtils.mkdir, ruby:FileUtils.makedirs, ruby:Dir.mkdir]
    spot: rm_r
    effects: {effect: create, paths: operands}
  ruby:FileUtils.cp_r:
    spot: rm_r
    effects: {effect: create, paths: "operands[-1]"}
  ruby:Dir.chdir:
    aliases: [ruby:FileUtils.cd, ruby:FileUtils.chdir]
    builtin: cd
  ruby:system:
    aliases: [ruby:exec, ruby:spawn, ruby:sh, ruby:Process.spawn, ruby:Process.exec, ruby:PTY.spawn, ruby:Open3.capture2, ruby:Open3.capture2e, ruby:Open3.capture3, ruby:Open3.popen2, ruby:Open3.popen2e, ruby:Open3.popen3, ruby:IO.popen]
    spot: [system, exec, spawn, popen, Open3, "`", "%x"]
    runs:
      - {text: operands, directory: --chdir, input: --stdin_data, when: {max_operands: 1}}
      - {text: "operands[0]", directory: --chdir, when: {max_operands: 2, command: "* r|w|r+|w+|rb|wb"}}
      - {argv: operands, directory: --chdir, input: --stdin_data, otherwise: true}
  ruby:eval:
    runs: {language: ruby, text: "operands[0]"}

rules:
  - name: fileutils_rm_rf
    severity: high
    match:
      program: ["ruby:FileUtils.rm_rf", "ruby:FileUtils.remove_entry"]
      effect: delete-tree
      path: [other, unresolved, cache, build, protected]
    group: delete-tree
    excuses: own-work
    loss: files
    reason: Deletes the folder with everything in it.
    advice: Leave the folder where it is, and ask the user whether it can go.
    instead: "{lossless}"
    blocks:
      - ruby -rfileutils -e 'FileUtils.rm_rf("src")'
      - ruby -e 'require "pathname"' -e 'Pathname.new("src").rmtree'
    allows:
      - "ruby -rfileutils -e 'FileUtils.rm_rf(\"src\", noop: true)'"
      - ruby -e 'puts "FileUtils.rm_rf(:src)"'
