schema_version: 2
id: frameworks.entity_framework
name: Entity Framework
description: Dropped databases and reverted migrations, through dotnet ef.

programs:
  dotnet-ef:
    same_as: dotnet ef
  dotnet:
    commands:
      ef:
        options: -p|--project= -s|--startup-project= -c|--context= --connection= --configuration= --framework=
        harmless: [-h, --dry-run]
      tool run:
        command_at: 0
        runs: {argv: operands}

rules:
  - name: database-drop
    severity: critical
    match: {program: dotnet, command: ef database drop}
    reason: Deletes the database with every table in it.
    advice: See which database it is with --dry-run, and leave the drop to the user.
    blocks: [dotnet ef database drop --force, dotnet tool run dotnet-ef database drop -f]
    allows: [dotnet ef database drop --dry-run]

  - name: update-to-zero
    severity: critical
    match: {program: dotnet, command: ef database update 0}
    reason: Reverts every migration, which drops every table.
    advice: Add a migration that goes forward, and leave reverting to the user.
    blocks: [dotnet ef database update 0 --project Shop]
    allows: [dotnet ef database update]
