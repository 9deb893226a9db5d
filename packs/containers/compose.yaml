schema_version: 2
id: containers.compose
name: Compose
description: Volumes, images and containers of a Compose project, under Docker or Podman.

programs:
  docker-compose:
    same_as: docker compose
  podman-compose:
    same_as: podman compose
  docker: &compose
    commands:
      compose:
        options: -f|--file= -p|--project-name= --profile= --env-file= --project-directory= --ansi= --progress= --parallel=
        harmless: [--dry-run]
      compose down:
        options: -v|--volumes|--volume -t|--timeout= --rmi= --remove-orphans
        harmless: [-h]
      compose rm:
        options: -f|--force -s|--stop -v|--volumes
      compose exec:
        options: -e|--env= -u|--user= -w|--workdir= --index= -d|--detach -i|--interactive -t|--tty -T|--no-tty --privileged
        command_at: 1
        runs: {argv: "operands[1:]", host: container, directory: --workdir, env: --env}
      compose run:
        options: >-
          -e|--env= -u|--user= -w|--workdir= -v|--volume= -p|--publish= -l|--label= --name= --entrypoint= --pull= --cap-add=
          --cap-drop= --env-from-file= -d|--detach -i|--interactive -t|--tty -T|--no-tty -P|--service-ports --rm --build
          --no-deps --remove-orphans --use-aliases
        command_at: 0
        runs: {argv: [--entrypoint, "operands[1:]"], host: container, directory: --workdir, env: --env}
  podman: *compose

rules:
  - name: down-volumes
    severity: critical
    match:
      - {program: &engines [docker, podman], command: compose down, flags: --volumes}
      - {program: sail, command: down, flags: -v|--volumes}
    reason: Deletes the project's volumes with the data in them, often its database.
    advice: Run the same command without -v, which keeps the volumes.
    instead: "{call without -v --volumes}"
    blocks: [docker compose down -v, docker-compose -f dev.yml down --remove-orphans --volumes, podman-compose down -v]
    allows: [docker compose down, docker compose --dry-run down -v]

  - name: down-rmi-all
    severity: high
    match: {program: *engines, command: compose down, flags: --rmi=all}
    reason: Deletes every image that the project uses, those shared with other projects too.
    advice: Leave out --rmi, which keeps the images.
    blocks: [docker compose down --rmi all]
    allows: [docker compose down --rmi local]

  - name: rm-volumes
    severity: high
    group: containers.compose
    match:
      - {program: *engines, command: compose rm, flags: --volumes}
      - {program: *engines, command: compose up, flags: -V|--renew-anon-volumes}
    reason: Discards the services' anonymous volumes with the data in them.
    advice: Leave out -v or -V, which keeps the volumes.
    blocks: [docker compose rm -fsv db, docker compose up -d -V]
    allows: [docker compose rm db]

  - name: rm-force
    severity: medium
    group: containers.compose
    match: {program: *engines, command: compose rm, flags: --force}
    reason: Removes the services' containers without asking, with the files written in them.
    advice: Stop them with docker compose stop, which keeps the containers.
    blocks: [docker compose rm -f]
    allows: [docker compose -f dev.yml stop]
