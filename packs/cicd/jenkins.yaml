schema_version: 2
id: cicd.jenkins
name: Jenkins
description: Jobs, builds, nodes and credentials, through jenkins-cli and the HTTP API.

programs:
  jenkins-cli:
    aliases: [jenkins-cli.jar]
    style: single-dash
    options: -s= --auth= --user= -i= --bearer= --logger= --http --ssh --webSocket
  java:
    style: single-dash
    options: --jar=! --cp|--classpath|--class-path=
    runs: {argv: ["'jenkins-cli'", operands], when: {flags: "--jar=*jenkins-cli*.jar"}}

rules:
  - name: job-delete
    severity: high
    match: {program: jenkins-cli, command: delete-job}
    reason: Deletes the job with its configuration and every build.
    advice: Disable the job instead, or save its configuration with get-job.
    blocks: [java -jar jenkins-cli.jar -s https://ci.example.test delete-job deploy, jenkins-cli delete-job deploy]
    allows: [java -jar jenkins-cli.jar get-job deploy]

  - name: builds-delete
    severity: high
    match: {program: jenkins-cli, command: delete-builds}
    reason: Deletes builds with their logs and artifacts.
    advice: Save the logs and artifacts that matter, and leave the deletion to the user.
    blocks: [jenkins-cli delete-builds deploy 1-90]
    allows: [jenkins-cli console deploy 90]

  - name: node-delete
    severity: high
    match: {program: jenkins-cli, command: delete-node|delete-view}
    reason: Deletes a node or view with its configuration.
    advice: Save it with get-node or get-view, or take the node offline.
    blocks: [jenkins-cli delete-node linux-1]
    allows: [jenkins-cli offline-node linux-1]

  - name: credentials-delete
    severity: high
    match: {program: jenkins-cli, command: delete-credentials|delete-credentials-domain}
    reason: Deletes credentials that jobs sign in with.
    advice: Check that no job uses them and that they are kept elsewhere.
    blocks: ["jenkins-cli delete-credentials system::system::jenkins _ deploy"]
    allows: ["jenkins-cli list-credentials system::system::jenkins"]

  - name: interrupt
    severity: medium
    match: {program: jenkins-cli, command: clear-queue|stop-builds|shutdown|restart}
    reason: Drops queued builds or stops running ones part-way.
    advice: Use quiet-down or safe-restart, which let builds finish.
    blocks: [jenkins-cli restart]
    allows: [jenkins-cli safe-restart]

  - name: api-delete
    severity: high
    match:
      - http: {method: POST, path: "*/doDelete|*/doWipeOutWorkspace"}
      - http: {method: DELETE, host: "*jenkins*", path: "*/job/*"}
    reason: Deletes a job, build, node, workspace or credential.
    advice: Save its config.xml first, or post to the job's /disable address.
    blocks: [curl -X POST https://ci.example.test/job/deploy/doDelete]
    allows: [curl https://ci.example.test/job/deploy/config.xml]
