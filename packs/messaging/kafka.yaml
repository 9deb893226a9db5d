schema_version: 2
id: messaging.kafka
name: Kafka
description: Topics, records, consumer groups and ACLs, through Kafka's scripts, rpk and confluent.

programs:
  kafka-topics:
    aliases: [kafka-topics.sh]
    options: --bootstrap-server= --zookeeper= --command-config= --topic= --delete
    abbreviations: true
  kafka-delete-records:
    aliases: [kafka-delete-records.sh]
  kafka-consumer-groups:
    aliases: [kafka-consumer-groups.sh]
  kafka-configs:
    aliases: [kafka-configs.sh]
  kafka-acls:
    aliases: [kafka-acls.sh]
  kafka-streams-application-reset:
    aliases: [kafka-streams-application-reset.sh]
    harmless: [--dry-run]
  rpk:
    options: -X= --config= --profile= --brokers=
    harmless: [-h]
  confluent:
    options: --cluster= --environment= --context=
    harmless: [-h]

rules:
  - name: topic-delete
    severity: critical
    match:
      - {program: kafka-topics, flags: --delete}
      - {program: rpk, command: topic delete}
      - {program: confluent, command: kafka topic delete}
    reason: Deletes the topic with all its records.
    advice: Check that every consumer has caught up, and leave the deletion to the user.
    blocks: ["kafka-topics.sh --bootstrap-server example.test:9092 --delete --topic orders", rpk topic delete orders]
    allows: ["kafka-topics.sh --bootstrap-server example.test:9092 --describe --topic orders"]

  - name: records-delete
    severity: critical
    match:
      - {program: kafka-delete-records, flags: --offset-json-file}
      - {program: rpk, command: topic trim-prefix|trim}
      - {program: kafka-configs, flags: --alter, line: &no-retention '[ ,=]retention\.(ms|bytes)=\d{1,4}\b'}
      - {program: rpk, command: topic alter-config, line: *no-retention}
    reason: Discards the topic's records, read or not.
    advice: Check that every consumer has read them, and leave the deletion to the user.
    blocks: [kafka-delete-records.sh --offset-json-file offsets.json, kafka-configs --alter --topic orders --add-config retention.ms=1000]
    allows: [kafka-configs --alter --topic orders --add-config retention.ms=604800000, kafka-configs --alter --topic orders --add-config retention.ms=-1]

  - name: cluster-delete
    severity: critical
    match: {program: confluent, command: [kafka cluster delete, environment|env delete]}
    reason: Deletes the cluster or environment with all its topics.
    advice: List what it holds, and leave its deletion to the user.
    blocks: [confluent kafka cluster delete lkc-1 --force]
    allows: [confluent kafka cluster describe lkc-1]

  - name: group-delete
    severity: high
    match:
      - {program: kafka-consumer-groups, flags: --delete|--delete-offsets}
      - {program: rpk, command: group|g delete|offset-delete}
    reason: The group forgets its place, and its consumers skip or repeat records.
    advice: Describe the group and save its offsets first.
    blocks: [kafka-consumer-groups.sh --delete --group billing, rpk group delete billing]
    allows: [kafka-consumer-groups.sh --describe --group billing]

  - name: offsets-reset
    severity: high
    match:
      - {program: kafka-consumer-groups, flags: [--reset-offsets, --execute]}
      - {program: kafka-streams-application-reset, flags: --application-id}
      - {program: rpk, command: group|g seek}
    reason: Consumers skip or repeat records, and their old offsets are lost.
    advice: Preview it with --dry-run, and save the present offsets first.
    blocks: [kafka-consumer-groups --reset-offsets --to-latest --all-topics --group billing --execute]
    allows: [kafka-consumer-groups --reset-offsets --to-latest --all-topics --group billing --dry-run]

  - name: acl-remove
    severity: high
    match:
      - {program: kafka-acls, flags: --remove}
      - {program: rpk, command: [acl delete, security acl|user delete], unless: -d|--dry}
    reason: Clients that rely on these rights are locked out.
    advice: List and save the rights first.
    blocks: [kafka-acls.sh --remove --topic orders --force]
    allows: [kafka-acls.sh --list --topic orders]

  - name: config-delete
    severity: high
    match: {program: kafka-configs, flags: --delete-config}
    reason: The broker's default takes over, and a shorter retention deletes records.
    advice: Compare the setting with the default first.
    blocks: [kafka-configs.sh --alter --topic orders --delete-config retention.ms]
    allows: [kafka-configs.sh --describe --topic orders]
