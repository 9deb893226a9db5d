schema_version: 2
id: database.mongodb
name: MongoDB
description: Databases and collections, through mongosh, the database tools and drivers.

programs:
  mongosh:
    aliases: [mongo]
    options: --eval= -f|--file= --host= --port= -u|--username= -p|--password= --authenticationDatabase= --quiet --nodb --norc --shell
    runs:
      - {language: javascript, text: --eval}
      - {language: javascript, file: --file}
      - {language: javascript, file: "operands[-1]", when: {operands: "*.js|*.mongodb"}}
      - {language: javascript, text: stdin, otherwise: true}
    secrets: {words: -p}
  mongorestore:
    harmless: [--dryRun]
    options: -p|--password=
    secrets: {words: -p}
  mongodump:
    aliases: [mongoexport, mongofiles, mongoimport, mongostat, mongotop]
    options: -p|--password=
    secrets: {words: -p}
  # These names are common words, so only a call with no argument is worth parsing for.
  javascript:*.drop: &bare-drop
    spot: [".drop()"]
  python:*.drop: *bare-drop
  php:*.drop:
    spot: [">drop()"]
  javascript:*.remove:
    spot: [".remove({})", ".remove({ })"]

rules:
  - name: drop-database
    severity: critical
    match:
      - program: [javascript:*.dropDatabase, python:*.drop_database, php:*.dropDatabase, ruby:*.drop_database]
      - {program: [javascript:*.runCommand, javascript:*.adminCommand], flags: --dropDatabase}
    reason: Deletes the database with every collection in it.
    advice: Take a copy with mongodump first, and leave the drop to the user.
    blocks: [mongosh shop --eval "db.dropDatabase()", python -c "client.drop_database('shop')", 'mongosh --eval "db.runCommand({dropDatabase: 1})"']
    allows: [mongosh shop --eval "db.stats()"]

  - name: drop-collection
    severity: critical
    match:
      - {program: [javascript:*.drop, python:*.drop, php:*.drop], line: ^$}
      - program: [javascript:*.dropCollection, python:*.drop_collection, php:*.dropCollection]
      - {program: javascript:*.runCommand, flags: --drop}
    reason: Deletes the collection or table with everything in it.
    advice: Rename it instead, so that it can be brought back.
    blocks: [mongosh shop --eval "db.orders.drop()", echo "db.getCollection('orders').drop()" | mongosh shop]
    allows: [mongosh shop --eval "db.orders.countDocuments()", python -c "frame.drop(columns='note')"]

  - name: delete-all
    severity: critical
    match:
      - {program: [javascript:*.deleteMany, python:*.delete_many, ruby:*.delete_many, php:*.deleteMany], line: '^(\{\}.*|--(where|filter)=\{\})?$'}
      - {program: javascript:*.remove, command: "{}"}
    reason: The filter is empty, so every document or row is deleted.
    advice: If only some documents were meant, filter for those and count them first. Leave emptying the collection to the user.
    blocks: ['mongosh shop --eval "db.orders.deleteMany({})"', 'python -c "db.orders.delete_many({})"', node -e "prisma.order.deleteMany()"]
    allows: ['mongosh shop --eval "db.orders.deleteMany({paid: false})"']

  - name: update-all
    severity: critical
    match: {program: [javascript:*.updateMany, python:*.update_many], command: "{}"}
    reason: The filter is empty, so every document is overwritten.
    advice: If only some documents were meant, filter for those and count them first. Ask the user before changing them all.
    blocks: ["mongosh shop --eval 'db.orders.updateMany({}, {$set: {paid: false}})'"]
    allows: ["mongosh shop --eval 'db.orders.updateMany({id: 7}, {$set: {paid: false}})'"]

  - name: mongorestore-drop
    severity: critical
    match: {program: [mongorestore, mongoimport], flags: --drop}
    reason: Drops the live collections before loading, so all that was written since the dump is lost.
    advice: Load under another database name, or leave out --drop.
    blocks: [mongorestore --drop dump/, mongoimport --db shop --drop orders.json]
    allows: [mongorestore dump/, mongorestore --drop --dryRun dump/]

  - name: drop-users-or-indexes
    severity: high
    match: {program: [javascript:*.dropAllUsers, javascript:*.dropAllRoles, javascript:*.dropIndexes], via: mongosh}
    reason: Deletes all users, roles or indexes at once, and their definitions with them.
    advice: List them, and let the user pick which to drop.
    blocks: [mongosh shop --eval "db.orders.dropIndexes()"]
    allows: [mongosh shop --eval "db.orders.getIndexes()"]
