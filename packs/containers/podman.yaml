schema_version: 2
id: containers.podman
name: Podman
description: Volumes, containers, pods, images and machines, through podman.

programs:
  # `exec` and `run` are declared with Docker's.
  podman:
    aliases: [podman-remote]
    leading_options: -c|--connection= --url= --identity= --root= --runroot= --runtime= --log-level= --storage-driver= -r|--remote
    commands:
      unshare:
        command_at: 0
        runs: {argv: operands}

rules:
  - name: system-reset
    severity: critical
    match: {program: podman, command: [system reset, machine reset|rm]}
    reason: Deletes every container, image and volume, or the machine that holds them.
    advice: Show the user what is stored with podman system df --verbose, and let them pick what goes.
    blocks: [podman system reset -f, podman machine rm]
    allows: [podman machine stop]

  - name: volume-rm
    severity: critical
    match: {program: podman, command: volume rm|remove}
    reason: Deletes the volume with the data in it, often a database.
    advice: Save it with podman volume export, and leave its deletion to the user.
    blocks: [podman volume rm pgdata, podman volume rm --all]
    allows: [podman volume ls]

  - name: volume-prune
    severity: critical
    match: {program: podman, command: volume prune, unless: --dry-run}
    reason: Deletes volumes that no container uses just now, among them the databases of projects that are down.
    advice: List the unused volumes, and let the user pick which to delete.
    blocks: [podman volume prune -f]
    allows: [podman volume inspect pgdata]

  - name: system-prune-volumes
    severity: critical
    group: containers.podman
    match: {program: podman, command: system prune, flags: --volumes}
    reason: Deletes stopped containers and then the unused volumes, with the data in them.
    advice: Show the user what takes the space with podman system df --verbose, and let them pick what goes.
    blocks: [podman system prune --all --volumes]
    allows: [podman system prune]

  - name: system-prune
    severity: high
    group: containers.podman
    match: {program: podman, command: system|container|pod prune}
    reason: Deletes every stopped container or pod with the files written in it.
    advice: List the containers, and let the user pick which to delete.
    blocks: [podman system prune -a, podman pod prune]
    allows: [podman system df]

  - name: rm-force
    severity: high
    match: {program: podman, command: [rm, container|pod rm], flags: -f|--force|-a|--all|-v|--volumes}
    reason: Removes running containers, all containers or their anonymous volumes, with the files written there.
    advice: Stop the container, which keeps its files, and leave its removal to the user.
    blocks: [podman rm -af, podman pod rm --force shop]
    allows: [podman rm db]

  - name: image-prune
    severity: high
    match: {program: podman, command: image prune, flags: -a|--all}
    reason: Deletes every image that no container uses, local builds included.
    advice: List the images, and let the user pick which to delete.
    blocks: [podman image prune --all]
    allows: [podman image prune]

  - name: rmi-force
    severity: high
    match: {program: podman, command: [rmi, image rm], flags: -f|--force|-a|--all}
    reason: Deletes all images, or an image together with the containers that use it.
    advice: See which containers use the image, and leave its removal to the user.
    blocks: [podman rmi -f shop]
    allows: [podman rmi shop]

  - name: kube-down-force
    severity: critical
    match:
      - {program: podman, command: kube down, flags: --force}
      - {program: podman, command: [kube play, play kube], flags: [--down, --force]}
    reason: Removes the pods and also the volumes behind their claims.
    advice: Take the pods down without --force, which keeps the volumes.
    instead: "{call without --force}"
    blocks: [podman kube down --force shop.yaml]
    allows: [podman kube down shop.yaml]
