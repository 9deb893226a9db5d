schema_version: 2
id: messaging.nats
name: NATS
description: JetStream streams, consumers, key-value and object stores.

programs:
  nats:
    options: -s|--server= --context= --creds= --nkey= --user= --password= --token= --timeout= --js-domain= --tlscert= --tlskey= --tlsca= -f|--force
    harmless: [-h]

rules:
  - name: stream-delete
    severity: critical
    match: {program: nats, command: stream|str|st|ms|s rm|delete|del}
    reason: Deletes the stream with all its messages and consumers.
    advice: Save it with nats stream backup, and leave the deletion to the user.
    blocks: [nats stream rm ORDERS -f, nats -s example.test s del ORDERS]
    allows: [nats stream info ORDERS]

  - name: stream-purge
    severity: critical
    match: {program: nats, command: [stream|str|st|ms|s purge, server|srv account|acct purge]}
    reason: Discards the stored messages, read or not.
    advice: Save them with nats stream backup, and leave the purge to the user.
    blocks: [nats stream purge ORDERS --force]
    allows: [nats stream view ORDERS]

  - name: bucket-delete
    severity: critical
    group: messaging.nats
    match: {program: nats, command: kv|object|obj del|rm, max_operands: 1}
    reason: With no key, deletes the whole bucket.
    advice: List what the bucket holds, and leave its deletion to the user.
    blocks: [nats kv del settings -f, nats --context prod object del assets]
    allows: [nats kv del settings theme]

  - name: entry-delete
    severity: high
    group: messaging.nats
    match: {program: nats, command: [kv del|rm|purge|compact, object|obj del, stream|str|st|ms|s rmm]}
    reason: Deletes a key, object or message, or its history.
    advice: Read and save it first.
    blocks: [nats kv purge settings theme, nats stream rmm ORDERS 42]
    allows: [nats kv get settings theme]

  - name: consumer-delete
    severity: high
    match: {program: nats, command: consumer|con|obs|c rm|delete|del}
    reason: The consumer forgets which messages it has handled.
    advice: Pause it with nats consumer pause, which can be undone.
    blocks: [nats consumer rm ORDERS billing]
    allows: [nats consumer info ORDERS billing]

  - name: seal
    severity: high
    match: {program: nats, command: stream|str|st|ms|s|object|obj seal}
    reason: A sealed stream can never be written to again.
    advice: Ask the user; take away publish rights for a pause that can be undone.
    blocks: [nats stream seal ORDERS]
    allows: [nats stream report]
