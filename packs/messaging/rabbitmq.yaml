schema_version: 2
id: messaging.rabbitmq
name: RabbitMQ
description: Nodes, virtual hosts, queues and users, through rabbitmqctl, rabbitmqadmin and the HTTP API.

programs:
  rabbitmqctl:
    options: -n|--node= -p|--vhost= -t|--timeout= -q|--quiet -e|--if-empty
    harmless: [--dry-run]
  rabbitmqadmin:
    options: -H|--host= -P|--port= -V|--vhost= -u|--username= -p|--password= -c|--config= -N|--node= --name=
    harmless: [-h]
    secrets: {words: -p}

rules:
  - name: node-reset
    severity: critical
    match: {program: rabbitmqctl, command: reset|force_reset}
    reason: Erases the node's queues, messages, users and virtual hosts.
    advice: Save its definitions with rabbitmqctl export_definitions, and leave the reset to the user.
    blocks: [rabbitmqctl reset, rabbitmqctl -n rabbit@one force_reset]
    allows: [rabbitmqctl status]

  - name: vhost-delete
    severity: critical
    match:
      - {program: rabbitmqctl, command: delete_vhost}
      - {program: rabbitmqadmin, command: [delete vhost, vhosts delete|delete_multiple], unless: --dry-run}
      - {http: {method: DELETE, host: &api "*rabbit*|*:15672|*:15671|*.cloudamqp.com", path: /api/vhosts/*, unless_path: /api/vhosts/*/*}}
    reason: Deletes the virtual host with all its queues, messages and permissions.
    advice: List its queues, and leave the deletion to the user.
    blocks: [rabbitmqctl delete_vhost shop, "curl -X DELETE http://example.test:15672/api/vhosts/shop"]
    allows: [rabbitmqctl list_vhosts]

  - name: queue-delete
    severity: critical
    match:
      - {program: rabbitmqctl, command: delete_queue, unless: --if-empty}
      - {program: rabbitmqadmin, command: [delete queue|stream, queues|streams delete]}
      - {http: {method: DELETE, host: *api, path: /api/queues/*/*, unless_path: /api/queues/*/*/*}}
    reason: Deletes the queue with every message that waits in it.
    advice: Let its consumers drain it, and leave the deletion to the user.
    blocks: [rabbitmqctl delete_queue orders, rabbitmqadmin delete queue name=orders]
    allows: [rabbitmqctl delete_queue orders --if-empty]

  - name: queue-purge
    severity: critical
    match:
      - {program: rabbitmqctl, command: purge_queue}
      - {program: rabbitmqadmin, command: [purge queue, queues purge]}
      - {http: {method: DELETE, host: *api, path: /api/queues/*/*/contents}}
    reason: Drops every message that waits in the queue.
    advice: Move the messages to another queue with a shovel, or leave the purge to the user.
    blocks: [rabbitmqctl -p shop purge_queue orders, "curl -X DELETE http://example.test:15672/api/queues/%2F/orders/contents"]
    allows: [rabbitmqctl list_queues]

  - name: exchange-delete
    severity: high
    match: {program: rabbitmqadmin, command: [delete exchange|binding, exchanges|bindings delete]}
    reason: Messages sent this way no longer reach their queues.
    advice: Export the definitions first.
    blocks: [rabbitmqadmin delete exchange name=events]
    allows: [rabbitmqadmin list exchanges]

  - name: access-remove
    severity: high
    match:
      - {program: rabbitmqctl, command: delete_user|clear_password|clear_permissions|clear_policy}
      - {program: rabbitmqadmin, command: [delete user|permission|permissions|policy, users|policies delete]}
    reason: Removes a user, right or policy that clients and queues rely on.
    advice: Export the definitions first.
    blocks: [rabbitmqctl delete_user app]
    allows: [rabbitmqctl list_users]

  - name: node-forget
    severity: high
    match: {program: rabbitmqctl, command: forget_cluster_node|force_boot}
    reason: Gives up the messages and changes that only the absent node holds.
    advice: Bring the node back first, if that is possible.
    blocks: [rabbitmqctl forget_cluster_node rabbit@two]
    allows: [rabbitmqctl cluster_status]
