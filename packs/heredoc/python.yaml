schema_version: 2
id: heredoc.python
name: Python code
description: Python that deletes files or starts commands, inline or in a script.
wholly_on: true

programs:
  python:
    roles: [interpreter, launcher]
    aliases: [py, pypy, pythonw, ipython, micropython]
    options: -c=! -m=! -W= -X= --check-hash-based-pycs= -i
    harmless: [-h, -V|--version]
    command_at: 0
    runs:
      - {language: python, text: -c, args: ["'-e'", operands]}
      - {language: python, module: -m, args: operands}
      - {argv: [-m, operands], when: {flags: -m}}
      - {language: python, text: stdin, args: operands, when: [{max_operands: 0}, {command: "-"}], otherwise: true}
      - {language: python, file: "operands[0]", args: "operands[1:]", otherwise: true}

  python:shutil.rmtree:
    aliases: [python:distutils.dir_util.remove_tree]
    spot: [rmtree, remove_tree]
    effects: {effect: delete-tree, paths: ["operands[0]", --path]}
  python:os.remove:
    aliases: [python:os.unlink, python:pathlib.Path.unlink]
    effects: {effect: delete, paths: ["operands[0]", --path]}
  python:shutil.move:
    aliases: [python:os.rename, python:os.replace]
    spot: [shutil.move, os.rename, os.replace]
    effects: {effect: move, paths: ["operands[0]", --src], to: ["operands[1]", --dst]}
  python:os.makedirs:
    aliases: [python:os.mkdir, python:pathlib.Path.mkdir]
    spot: rmtree
    effects: {effect: create, paths: "operands[0]"}
  python:shutil.copytree:
    spot: rmtree
    effects: {effect: create, paths: ["operands[1]", --dst]}
  python:os.chdir:
    builtin: cd
  python:os.system:
    aliases: [python:os.popen, python:subprocess.getoutput, python:subprocess.getstatusoutput, python:asyncio.create_subprocess_shell, python:pexpect.run]
    runs: {text: ["operands[0]", --command, --cmd], directory: --cwd, input: --input}
  python:subprocess.run:
    aliases: [python:subprocess.call, python:subprocess.check_call, python:subprocess.check_output, python:subprocess.Popen, python:asyncio.create_subprocess_exec, python:pty.spawn, python:pexpect.spawn]
    runs:
      - {text: [operands, --args], join: true, directory: --cwd, input: --input, when: {flags: --shell}}
      - {argv: [operands, --args], directory: --cwd, input: --input, otherwise: true}
  python:os.execvp:
    aliases: [python:os.execv, python:os.execl, python:os.execlp, python:os.execve, python:os.execvpe, python:os.posix_spawn, python:os.posix_spawnp]
    runs: {argv: ["operands[0]", "operands[2:]"]}
  python:os.spawnvp:
    aliases: [python:os.spawnv, python:os.spawnl, python:os.spawnlp]
    runs: {argv: ["operands[1]", "operands[3:]"]}
  python:exec:
    aliases: python:eval
    runs: {language: python, text: "operands[0]"}

rules:
  - name: shutil_rmtree
    severity: high
    excuses: own-work
    match: {program: "python:shutil.rmtree", effect: delete-tree, path: [other, unresolved, cache, build, protected]}
    group: delete-tree
    loss: files
    reason: Deletes the folder with everything in it.
    advice: Leave the folder where it is, and ask the user whether it can go.
    instead: "{lossless}"
    blocks:
      - python3 -c "import shutil; shutil.rmtree('src')"
      - python -c "from shutil import rmtree as r; d = 'src'; r(d, ignore_errors=True)"
    allows:
      - python3 -c "import shutil, tempfile; shutil.rmtree(tempfile.mkdtemp())"
      - python3 -c "print('shutil.rmtree(\"src\")')"
