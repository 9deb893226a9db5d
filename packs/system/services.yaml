schema_version: 2
id: system.services
name: Services
description: Services and power state, through systemctl, service, launchctl, init, shutdown and reboot.

programs:
  systemctl:
    options: -H|--host= -M|--machine= -t|--type= -p|--property= -s|--signal= -n|--lines= -o|--output= --state= --root= --what=
    harmless: [-h, --dry-run]
  shutdown:
    harmless: [-c, -k, --show]
  # These take `reboot` or `shutdown` as a plain word.
  last: {read_only: true}
  bazel: {aliases: [bazelisk]}

rules:
  - name: systemctl-stop-critical
    severity: high
    group: &group system.services
    match:
      program: systemctl
      command: stop|disable|mask|kill
      operands: ssh|ssh.*|sshd|sshd.*|network|networking*|NetworkManager*|systemd-*|dbus*|firewalld*|ufw*|docker|docker.*|containerd*|kubelet*|tailscaled*
    reason: Stops a service that logins, the network or every container depend on.
    advice: Reload or restart it instead, and leave stopping it to the user.
    blocks: [sudo systemctl stop sshd, systemctl disable --now docker.service]
    allows: [systemctl reload sshd]

  - name: service-stop-critical
    severity: high
    group: *group
    match: {program: [service, rc-service], command: ssh|sshd|network|networking|NetworkManager|dbus|firewalld|ufw|docker|containerd stop}
    reason: Stops a service that logins, the network or every container depend on.
    advice: Reload or restart it instead, and leave stopping it to the user.
    blocks: [service ssh stop]
    allows: [service ssh status]

  - name: systemctl-stop
    severity: medium
    group: *group
    match:
      - {program: systemctl, command: stop|disable|mask|kill}
      - {program: [service, rc-service], command: "* stop"}
    reason: Takes the service down until someone starts it again.
    advice: Check what depends on it, or restart it instead.
    blocks: [systemctl stop nginx, service nginx stop]
    allows: [systemctl restart nginx]

  - name: systemctl-clean
    severity: high
    match: {program: systemctl, command: clean, flags: --what=*all*|*state*|*configuration*}
    reason: Deletes the service's stored state or configuration.
    advice: Clean only its cache, which is the default.
    blocks: [systemctl clean --what=all grafana]
    allows: [systemctl clean grafana]

  - name: systemctl-isolate
    severity: high
    match: {program: systemctl, command: isolate|rescue|emergency}
    reason: Stops every service that the target does not need, often the network too.
    advice: Start the unit that you need, and leave stopping the others to the user.
    blocks: [systemctl isolate rescue.target]
    allows: [systemctl list-dependencies rescue.target]

  - name: systemctl-power
    severity: high
    match: {program: [systemctl, loginctl], command: poweroff|halt|reboot|soft-reboot|kexec|suspend|hibernate|hybrid-sleep}
    reason: Takes the machine down, with every session and all unsaved work.
    advice: Restart only the service that needs it, and leave the machine to the user.
    blocks: [systemctl reboot]
    allows: [systemctl --dry-run reboot]

  - name: shutdown
    severity: high
    match: {program: [shutdown, poweroff, halt], unless_operands: /a}
    reason: Turns the machine off, and a remote one cannot be turned on from here.
    advice: Leave shutting down to the user.
    blocks: [sudo shutdown -h now, poweroff]
    allows: [shutdown -c, bazel shutdown]

  - name: reboot
    severity: high
    match:
      - {program: reboot}
      - {program: launchctl, command: reboot}
    reason: Restarts the machine, which ends every session and loses unsaved work.
    advice: Restart only the service that needs it, and leave the machine to the user.
    blocks: [sudo reboot]
    allows: [last reboot]

  - name: init-level
    severity: high
    match: {program: [init, telinit], command: 0|1|6|s}
    reason: Turns the machine off, restarts it, or drops it to single-user mode.
    advice: Leave changing the run level to the user.
    blocks: [init 0, telinit 6]
    allows: [telinit q]

  - name: launchctl-unload
    severity: medium
    match: {program: launchctl, command: bootout|unload|remove|disable}
    reason: Takes the job down until someone loads it again.
    advice: Restart it with launchctl kickstart -k instead.
    blocks: [launchctl bootout system/com.openssh.sshd]
    allows: [launchctl list]
