schema_version: 2
id: secrets.doppler
name: Doppler
description: Projects, environments, configs and secrets, through doppler and its API.

programs:
  doppler:
    options: -p|--project= -c|--config= -t|--token= --scope= --api-host= --config-dir= -y|--yes -h
    harmless: [-h]
    commands:
      run:
        options: >-
          --command= --fallback= --passphrase= --mount= --mount-format= --mount-template= --mount-max-reads=
          --name-transformer= --only-secrets= --dynamic-ttl= --preserve-env=?
        runs:
          - {language: bash, text: --command}
          - {argv: operands, otherwise: true}

rules:
  - name: project-delete
    severity: critical
    match:
      - {program: doppler, command: projects delete}
      - http: {method: DELETE, host: &host api.doppler.com, path: /v3/projects/project}
    reason: Deletes the project with the secrets of every environment.
    advice: Leave the deletion to the user.
    blocks: [doppler projects delete shop -y, doppler run -p shop -- doppler projects delete shop]
    allows: [doppler projects get shop]

  - name: environment-delete
    severity: critical
    match:
      - {program: doppler, command: environments delete}
      - http: {method: DELETE, host: *host, path: /v3/environments/environment}
    reason: Deletes the environment with all its configs and secrets.
    advice: Leave the deletion to the user.
    blocks: [doppler environments delete prd -p shop, doppler run --command 'doppler environments delete prd']
    allows: [doppler environments get prd]

  - name: config-delete
    severity: high
    match:
      - {program: doppler, command: configs delete}
      - http: {method: DELETE, host: *host, path: /v3/configs/config}
    reason: Deletes the config with the secrets that only it holds.
    advice: Copy it with `doppler configs clone` first.
    blocks: [doppler configs delete dev_topic -y]
    allows: [doppler configs clone dev]

  - name: secret-delete
    severity: high
    match:
      - {program: doppler, command: secrets delete}
      - http: {method: DELETE, host: *host, path: /v3/configs/config/secret}
    reason: Removes secrets from the config and from everything that it syncs to.
    advice: Check that nothing reads them.
    blocks: [doppler secrets delete DB_URL -c prd]
    allows: [doppler secrets get DB_URL]

  - name: token-revoke
    severity: high
    match: {program: doppler, command: configs tokens revoke|delete}
    reason: Services that hold the token can no longer fetch secrets.
    advice: Give them a new token first.
    blocks: [doppler configs tokens revoke t1]
    allows: [doppler configs tokens]
