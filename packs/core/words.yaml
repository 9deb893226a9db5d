schema_version: 2
id: core.words
name: Secrets and prose
description: Which arguments are passwords or mere messages, by convention and in programs with no pack of their own.

programs:
  dcg:any:
    options: --from-literal= --password-stdin --with-token
    prose: [--message, --body, --title, --notes, --grep]
    secrets:
      - {words: --from-literal}
      - {words: stdin, flags: --password-stdin|--with-token}
    commands:
      "** login|*-login|*_login": {options: -p=, secrets: {words: -p}}
      "** add_user|change_password": {secrets: {words: operands}}
      "** secret*|ssm": {secrets: {words: [-b, --body, --value]}}
      "** secret|secrets set|put|create": {secrets: {words: stdin}}
  twine: &lower-p {options: -p=, secrets: {words: -p}}
  cypher-shell: *lower-p
  jfrog: *lower-p
  zip: &upper-p {options: -P=, secrets: {words: -P}}
  unzip: *upper-p
  ipmitool: *upper-p
  mosquitto_pub: {aliases: [mosquitto_sub, mosquitto_rr, mosquitto_ctrl], <<: *upper-p}
  7z: {aliases: [7za, 7zr, 7zz], options: "-p=?", secrets: {words: -p}}
  ldapsearch:
    aliases: [ldapadd, ldapcompare, ldapdelete, ldapexop, ldapmodify, ldapmodrdn, ldappasswd, ldapwhoami]
    options: -w=
    secrets: {words: -w}
  security:
    commands:
      add-*: {options: -w=, secrets: {words: -w}}
  openssl: {style: single-dash, secrets: {words: [-k, -K]}}
  smbclient:
    aliases: [smbcacls, smbget, smbtree]
    options: -U|--user=
    secrets: {words: --user, after: "%"}
  lftp: {options: -u|--user=, secrets: {words: --user, after: ","}}
  passwd: {aliases: [chpasswd, smbpasswd, mkpasswd], secrets: {words: stdin}}
  htpasswd:
    secrets: [{words: stdin}, {words: operands, flags: -b}]
  convertto-securestring:
    style: powershell
    options: -String= -AsPlainText -Force
    read_only: true
    secrets: {words: [-String, operands]}
