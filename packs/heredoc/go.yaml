schema_version: 2
id: heredoc.go
name: Go code
description: Go files given to `go run` that delete files or start commands.
wholly_on: true

programs:
  go:
    roles: interpreter
    style: single-dash
    options: -C=
    directory: -C
    commands:
      run:
        options: -tags= -ldflags= -gcflags= -mod= -modfile= -exec= -p= -n
        harmless: -n
        command_at: 0
        runs:
          - {language: go, file: "operands[0]", args: "operands[1:]"}
          - {language: go, file: "operands[1]", when: {command: "*.go *.go"}}

  go:os.RemoveAll:
    effects: {effect: delete-tree, paths: "operands[0]"}
  go:os.Remove:
    effects: {effect: delete, paths: "operands[0]"}
  go:os.Rename:
    effects: {effect: move, paths: "operands[0]", to: "operands[1]"}
  go:os.MkdirAll:
    aliases: go:os.Mkdir
    spot: RemoveAll
    effects: {effect: create, paths: "operands[0]"}
  go:os.Chdir:
    builtin: cd
  go:exec.Command:
    runs: {argv: operands, directory: --Dir}
  go:exec.CommandContext:
    runs: {argv: "operands[1:]", directory: --Dir}

rules:
  - name: os_removeall
    severity: high
    excuses: own-work
    match: {program: "go:os.RemoveAll", effect: delete-tree, path: [other, unresolved, cache, build, protected]}
    group: delete-tree
    loss: files
    reason: Deletes the folder with everything in it.
    advice: Leave the folder where it is, and ask the user whether it can go.
    instead: "{lossless}"
    blocks:
      - echo 'package main; import "os"; func main() { os.RemoveAll("src") }' > /tmp/a.go && go run /tmp/a.go
    allows:
      - echo 'package main; import "os"; func main() { os.RemoveAll("/tmp/stage") }' > /tmp/a.go && go run /tmp/a.go
      - echo 'package main; import "os"; func main() { os.RemoveAll("src") }' > /tmp/a.go && go vet /tmp/a.go
