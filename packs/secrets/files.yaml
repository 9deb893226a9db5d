schema_version: 2
id: secrets.files
name: Secret files
description: Private keys, credential stores and .env files, against any program that reads, copies or replaces them.

programs:
  head: &shows
    effects: {effect: read, paths: operands}
  sort: *shows
  uniq: *shows
  less: *shows
  base64: *shows
  grep:
    effects: {effect: read, paths: "operands[-1]", when: {min_operands: 2, unless_operands: -q*|-?q|-c|-l|--quiet|--count}}
  sed:
    effects: {effect: read, paths: "operands[-1]", when: {unless: -i}}

places:
  env-files:
    - "**/.env"
    - "**/.env.*"
    - "**/.envrc.local"
    - "**/.dev.vars"
    - "!**/.env.*example*"
    - "!**/.env.*sample*"
    - "!**/.env.*template*"
    - "!**/.env.dist"
    - "!**/.env.defaults"
    - "!**/.env.schema"
    - "!**/.env/*"
  key-files:
    - ~/.ssh/id_*
    - ~/.ssh/*.pem
    - ~/.gnupg/private-keys-v1.d
    - ~/.gnupg/secring.gpg
    - ~/.config/sops/age
    - "**/id_rsa"
    - "**/id_ecdsa"
    - "**/id_ed25519"
    - "**/*.key"
    - "**/*key.pem"
    - "**/*.p12"
    - "**/*.pfx"
    - "**/*.jks"
    - "**/*.keystore"
    - "!**/*.pub"
    - "!**/*pub*key.pem"
  credential-files:
    - ~/.aws/credentials
    - ~/.aws/sso/cache
    - ~/.azure/msal_token_cache.*
    - ~/.cargo/credentials.toml
    - ~/.config/gcloud/application_default_credentials.json
    - ~/.config/gcloud/credentials.db
    - ~/.config/gh/hosts.yml
    - ~/.docker/config.json
    - ~/.git-credentials
    - ~/.kube/config
    - ~/.netrc
    - ~/.npmrc
    - ~/.pgpass
    - ~/.pypirc
    - ~/.terraform.d/credentials.tfrc.json
    - ~/.vault-token

rules:
  - name: env-read
    severity: high
    match: {effect: read, place: env-files}
    reason: Shows the secrets in this file, which then stay in the conversation and its logs.
    advice: Read .env.example for the names, and let the program load the values itself.
    blocks: [cat .env, head -5 config/.env.production, grep KEY .env]
    allows: [cat .env.example, source .env, grep .env .gitignore, cat .env/pyvenv.cfg]

  - name: key-read
    severity: high
    match: {effect: read, place: [key-files, credential-files]}
    reason: Shows a private key or credential, which then stays in the conversation and its logs.
    advice: Let the tool that needs it read the file itself.
    blocks: [cat ~/.ssh/id_ed25519, tail ~/.aws/credentials]
    allows: [cat ~/.ssh/id_ed25519.pub, ssh -i ~/.ssh/id_ed25519 host.example.test]

  - name: key-copy
    severity: high
    match: {effect: copy, place: [key-files, credential-files]}
    reason: Leaves a copy of a private key or credential where it may be committed or shared.
    advice: Point the tool at the file where it is.
    blocks: [cp ~/.ssh/id_rsa deploy/]
    allows: [cp ~/.ssh/id_rsa.pub deploy/]

  - name: discard
    severity: high
    match:
      - &discards {effect: delete, place: [env-files, key-files, credential-files], path: [critical, protected, unresolved, other]}
      - {<<: *discards, effect: overwrite, exists: true}
    loss: files
    reason: Discards secrets that git does not keep, so they may exist nowhere else.
    advice: Append to the file or edit the one line, and leave its removal to the user.
    blocks: [rm .env, ssh host.example.test 'echo A=1 > .env', rm config/master.key]
    allows: [echo A=1 >> .env, rm .env.example, cp .env.example .env]
