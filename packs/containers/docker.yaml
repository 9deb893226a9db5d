schema_version: 2
id: containers.docker
name: Docker
description: Volumes, containers, images and swarm objects, through docker, nerdctl and finch.

programs:
  docker:
    aliases: [nerdctl, finch]
    leading_options: -H|--host= -c|--context= -l|--log-level= --config= --tlscacert= --tlscert= --tlskey= -D|--debug --tls --tlsverify -n|--namespace=
    commands: &container-commands
      exec: &exec
        options: -e|--env= --env-file= -u|--user= -w|--workdir= --detach-keys= -d|--detach -i|--interactive -t|--tty --privileged
        command_at: 1
        runs: {argv: "operands[1:]", host: container, directory: --workdir, env: --env}
      container exec: *exec
      run: &run
        options: >-
          -d|--detach -i|--interactive -t|--tty -P|--publish-all -q|--quiet --rm --init --privileged --read-only --replace
          -a|--attach= -c|--cpu-shares= -e|--env= -h|--hostname= -l|--label= -m|--memory= -p|--publish= -u|--user=
          -v|--volume= -w|--workdir= --add-host= --annotation= --arch= --cap-add= --cap-drop= --cgroup-parent= --cgroupns=
          --cidfile= --cpu-period= --cpu-quota= --cpus= --cpuset-cpus= --detach-keys= --device= --dns= --dns-search=
          --entrypoint= --env-file= --expose= --gpus= --group-add= --health-cmd= --health-interval= --health-retries=
          --health-start-period= --health-timeout= --ip= --ipc= --isolation= --label-file= --link= --log-driver= --log-opt=
          --mac-address= --memory-reservation= --memory-swap= --mount= --name= --network|--net= --network-alias= --pid=
          --pids-limit= --platform= --pod= --pull= --restart= --runtime= --secret= --security-opt= --shm-size= --stop-signal=
          --stop-timeout= --storage-opt= --sysctl= --tmpfs= --ulimit= --userns= --uts= --volume-driver= --volumes-from=
        command_at: 0
        runs:
          - {argv: [--entrypoint, "operands[1:]"], host: container, directory: --workdir, env: --env}
          # These images start the tool that they are named for.
          - {argv: ["'terraform'", "operands[1:]"], host: container, when: {operands: "*hashicorp/terraform*", unless: --entrypoint}}
          - {argv: ["'kubectl'", "operands[1:]"], host: container, when: {operands: "*/kubectl|*/kubectl:*", unless: --entrypoint}}
          - {argv: ["'flyway'", "operands[1:]"], host: container, when: {operands: "*/flyway|*/flyway:*", unless: --entrypoint}}
          - {argv: ["'aws'", "operands[1:]"], host: container, when: {operands: "*/aws-cli|*/aws-cli:*", unless: --entrypoint}}
      container run: *run
      volume|system|container|image|network:
        harmless: [-h]
  podman:
    commands: *container-commands

rules:
  - name: volume-rm
    severity: critical
    match: {program: docker, command: volume rm|remove}
    reason: Deletes the volume with the data in it, often a database.
    advice: See what the volume is for and leave its deletion to the user, or use a volume with a new name.
    blocks: [docker volume rm shop_pgdata, docker --context prod volume rm $(docker volume ls -q)]
    allows: [docker volume ls, docker volume inspect shop_pgdata]

  - name: volume-prune
    severity: critical
    match: {program: docker, command: volume prune}
    reason: Deletes volumes that no container uses just now, among them the databases of projects that are down.
    advice: List the unused volumes, and let the user pick which to delete.
    blocks: [docker volume prune -af]
    allows: [docker volume prune --help]

  - name: system-prune-volumes
    severity: critical
    group: containers.docker
    match: {program: docker, command: system prune, flags: --volumes}
    reason: Deletes stopped containers and then the unused volumes, with the data in them.
    advice: Show the user what takes the space with docker system df --verbose, and let them pick what goes.
    blocks: [docker system prune -af --volumes]
    allows: [docker system prune -f]

  - name: system-prune
    severity: high
    group: containers.docker
    match: {program: docker, command: system prune}
    reason: Deletes every stopped container, with unused networks, images and build cache.
    advice: Show the user what takes the space with docker system df, and let them pick what goes.
    blocks: [docker system prune -a]
    allows: [docker system df]

  - name: container-prune
    severity: high
    match: {program: docker, command: container prune}
    reason: Deletes every stopped container with the files written in it.
    advice: List the stopped containers, and let the user pick which to delete.
    blocks: [docker container prune -f]
    allows: [docker container ls -a]

  - name: rm-force
    severity: high
    match: {program: docker, command: [rm, container rm|remove], flags: -f|--force|-v|--volumes}
    reason: Kills a running container or deletes its anonymous volumes, with the files written there.
    advice: Stop the container, which keeps its files, and leave its removal to the user.
    blocks: [docker rm -f db, docker container rm -v db]
    allows: [docker rm db]

  - name: image-prune
    severity: high
    match: {program: docker, command: image prune, flags: -a|--all}
    reason: Deletes every image that no container uses, local builds included.
    advice: List the images, and let the user pick which to delete.
    blocks: [docker image prune -af]
    allows: [docker image prune -f]

  - name: rmi-force
    severity: high
    match: {program: docker, command: [rmi, image rm|remove], flags: -f|--force}
    reason: Deletes the image even if containers or other tags use it.
    advice: See which containers and tags use the image, and leave its removal to the user.
    blocks: [docker rmi -f shop:latest]
    allows: [docker rmi shop:latest]

  - name: swarm-remove
    severity: high
    match: {program: docker, command: [stack rm|remove|down, service|secret|config|node rm|remove, swarm leave]}
    reason: Takes services, secrets or nodes out of the swarm.
    advice: Save the definition with docker inspect, and leave the removal to the user.
    blocks: [docker stack rm shop, docker swarm leave --force]
    allows: [docker stack ps shop]

  - name: network-prune
    severity: medium
    match: {program: docker, command: network prune}
    reason: Deletes every network that no running container uses, so stopped containers may not start again.
    advice: List the networks, and let the user pick which to delete.
    blocks: [docker network prune -f]
    allows: [docker network ls]

  - name: stop-all
    severity: medium
    match:
      - {program: docker, command: [stop|kill, container stop|kill], via: xargs}
      - {program: docker, command: [kill, container kill]}
    reason: Stops containers in bulk, or without letting them save their state.
    advice: Stop only the containers that you started, and ask the user about the others.
    blocks: [docker ps -q | xargs docker stop, docker kill db]
    allows: [docker stop db]
