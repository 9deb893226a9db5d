schema_version: 2
id: frameworks.flyway
name: Flyway
description: Clean and undo, through the Flyway CLI and its Maven and Gradle plugins.

programs:
  flyway:
    style: plain
  mvn:
    aliases: [mvnw]
  gradle:
    aliases: [gradlew]

rules:
  - name: clean
    severity: critical
    match:
      - {program: flyway, operands: clean, unless_operands: "--help|-h|-?|help"}
      - {program: mvn, operands: flyway:clean|*:flyway-maven-plugin*:clean}
      - {program: gradle, operands: flywayClean|*:flywayClean, unless: [-m, --dry-run, --task]}
    reason: Drops every table and other object in the configured schemas.
    advice: See the state of the migrations, and mend a failed one with flyway repair.
    blocks: [flyway -cleanDisabled=false clean migrate, ./mvnw flyway:clean, ./gradlew :app:flywayClean]
    allows: [flyway migrate, mvn clean flyway:migrate]

  - name: undo
    severity: high
    match:
      - {program: flyway, operands: undo, unless_operands: "--help|-h|-?|help"}
      - {program: mvn, operands: flyway:undo}
      - {program: gradle, operands: flywayUndo|*:flywayUndo, unless: [-m, --dry-run, --task]}
    reason: Reverts the latest migration, which drops the tables and columns that it added.
    advice: Prefer a new migration that goes forward.
    blocks: [flyway undo]
    allows: [flyway validate]
