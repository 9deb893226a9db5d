schema_version: 2
id: package_managers
name: Package managers
description: Publishing, withdrawing and removing packages with npm, yarn, pnpm, pip, apt, dnf, cargo, gem, brew, poetry, Maven and Gradle.

programs:
  npm:
    commands:
      publish|unpublish|deprecate: &dry-run {harmless: [--dry-run, -h]}
  pnpm:
    commands:
      publish|unpublish: *dry-run
  yarn:
    commands:
      npm publish: *dry-run
  bun:
    commands:
      publish: *dry-run
  cargo:
    commands:
      "** publish": {harmless: [--dry-run, -n, -h]}
  poetry:
    commands:
      publish: *dry-run
  uv:
    commands:
      publish: *dry-run
  apt:
    aliases: [apt-get, aptitude]
    options: -o|--option= -t|--target-release= -c|--config-file= -y|--yes|--assume-yes -s|--simulate|--dry-run|--just-print|--no-act|--recon
    harmless: [--simulate, --assume-no]
  dnf:
    aliases: [yum, microdnf]
    options: -y|--assumeyes -x|--exclude= -c|--config= --assumeno
    harmless: [--assumeno]
  brew:
    commands:
      cleanup|autoremove: {harmless: [-n, --dry-run]}
  gradle:
    aliases: [gradlew]
    options: -x|--exclude-task= -p|--project-dir= -P|--project-prop= -D|--system-prop= -m|--dry-run --task=
    harmless: [--dry-run]
  mvn:
    aliases: [mvnw]

rules:
  - name: npm-unpublish-all
    severity: critical
    group: package_managers
    match: {program: npm|pnpm, command: unpublish, flags: -f|--force, unless_operands: "?*@*"}
    reason: Removes every version of the package from the registry; those version numbers can never be used again.
    advice: Deprecate the package instead, or leave this to the user.
    blocks: [npm unpublish @acme/app --force]
    allows: [npm unpublish @acme/app@1.0.1 --force, npm unpublish app -f --dry-run]

  - name: npm-unpublish
    severity: high
    group: package_managers
    match: {program: npm|pnpm, command: unpublish}
    reason: Removes the version from the registry, which breaks every install that pins it.
    advice: Publish a fixed version and deprecate this one.
    blocks: [npm unpublish app@1.0.1]
    allows: [npm view app@1.0.1]

  - name: npm-publish
    severity: high
    match:
      - {program: npm|pnpm|yarn|bun, command: publish}
      - {program: yarn, command: npm publish}
    reason: Publishes the package; a released version cannot be replaced.
    advice: Check what would be sent with npm pack --dry-run, and leave the release to the user or to CI.
    blocks: [npm publish --access public, pnpm -r publish, yarn npm publish]
    allows: [npm publish --dry-run, npm install publish]

  - name: npm-access-remove
    severity: high
    match: {program: npm|pnpm|yarn, command: [owner|author rm|remove, access revoke, token revoke|rm|delete, team destroy, org rm]}
    reason: Takes away someone's right to publish or install.
    advice: Leave changes of ownership to the user.
    blocks: [npm owner rm dev app]
    allows: [npm owner ls app]

  - name: npm-deprecate
    severity: medium
    match: {program: npm|pnpm, command: [deprecate, dist-tag|dist-tags rm|remove]}
    reason: Changes what everyone who installs the package sees or gets.
    advice: Check the version range or tag first.
    blocks: [npm deprecate app@1 old]
    allows: [npm dist-tag ls app]

  - name: python-publish
    severity: high
    match:
      - {program: poetry|uv|hatch|flit|pdm|maturin, command: publish, unless: &test-index "-r|--repository|--repo|--index=test*"}
      - {program: twine, command: upload, unless: *test-index}
    reason: Publishes the package; a released file cannot be replaced.
    advice: Check the build, and leave the release to the user or to CI.
    blocks: [poetry publish --build, python -m twine upload dist/app.whl]
    allows: [poetry publish --dry-run, twine upload --repository testpypi dist/app.whl]

  - name: pip-uninstall
    severity: high
    match: {program: pip, command: uninstall}
    reason: Removes packages without checking what else depends on them.
    advice: See what requires them first.
    blocks: [pip uninstall -y requests, python3 -m pip uninstall requests]
    allows: [pip install requests]

  - name: pip-break-system
    severity: high
    match: {program: pip, command: install|uninstall, flags: --break-system-packages, unless: --dry-run}
    reason: Replaces or removes Python packages that the operating system depends on.
    advice: Use a virtual environment.
    blocks: [pip3 install --break-system-packages requests]
    allows: [pip3 install requests]

  - name: pip-install-url
    severity: medium
    match: {program: pip, command: install, operands: "http://*|git+http://*"}
    reason: Runs a package fetched over plain HTTP, which anyone on the way can alter.
    advice: Use an https address, or a release from an index.
    blocks: [pip install http://files.example.test/app.tar.gz]
    allows: [pip install https://files.example.test/app.tar.gz]

  - name: essential-remove
    severity: critical
    group: package_managers
    match:
      - {program: apt, flags: --allow-remove-essential}
      - {program: dpkg, flags: [-r|--remove|-P|--purge, --force-remove-essential]}
    reason: Removes packages that the system needs to start or to repair itself.
    advice: Simulate it with -s, and leave it to the user.
    blocks: [sudo apt-get remove -y --allow-remove-essential bash]
    allows: [apt-get -s remove --allow-remove-essential bash]

  - name: apt-remove
    severity: high
    group: package_managers
    match:
      - {program: apt, command: remove|purge|autoremove|autopurge}
      - {program: dpkg, flags: -r|--remove|-P|--purge, unless: --dry-run|--no-act|--simulate}
    reason: Removes system packages with all that depends on them; purge takes their configuration and data too.
    advice: Simulate it first, and read the list.
    blocks: [sudo apt purge -y postgresql, apt-get autoremove, dpkg -P nginx]
    allows: [apt-get remove --dry-run nginx, apt install nginx]

  - name: dnf-remove
    severity: high
    match:
      - {program: dnf, command: [remove|rm|erase|autoremove, group remove, history undo|rollback]}
      - {program: rpm, flags: -e|--erase, unless: --test}
    reason: Removes system packages with all that depends on them.
    advice: Run it with --assumeno first, and read the list.
    blocks: [sudo yum -y remove httpd, rpm -e httpd]
    allows: [dnf remove --assumeno httpd]

  - name: brew-uninstall
    severity: high
    match:
      - {program: brew, command: uninstall|remove|rm}
      - {program: brew, command: bundle cleanup, flags: -f|--force}
    reason: Removes software that other work may need; --zap takes its settings and data too.
    advice: See what uses it first.
    blocks: [brew uninstall --zap docker, brew bundle cleanup --force]
    allows: [brew bundle cleanup]

  - name: cargo-publish
    severity: high
    match: {program: cargo, command: [publish, +* publish]}
    reason: Publishes the crate; a released version cannot be replaced.
    advice: Check it with a dry run, and leave the release to the user or to CI.
    blocks: [cargo publish -p app, cargo +stable publish]
    allows: [cargo publish --dry-run, cargo test publish]

  - name: cargo-yank
    severity: high
    match:
      - {program: cargo, command: yank, unless: --undo}
      - {program: cargo, command: owner, flags: -r|--remove}
    reason: Withdraws a version from new builds, or takes away an owner's right to publish.
    advice: Publish a fixed version first, and leave this to the user.
    blocks: [cargo yank app@1.0.1]
    allows: [cargo yank --undo app@1.0.1]

  - name: gem-push
    severity: high
    match: {program: gem, command: push}
    reason: Publishes the gem; a released version cannot be replaced.
    advice: Leave the release to the user or to CI.
    blocks: [gem push app-1.0.0.gem]
    allows: [gem build app.gemspec]

  - name: gem-yank
    severity: high
    match: {program: gem, command: yank}
    reason: Removes the version from the registry, which breaks every install that pins it.
    advice: Publish a fixed version instead.
    blocks: [gem yank app -v 1.0.0]
    allows: [gem info app]

  - name: poetry-remove
    severity: medium
    match: {program: poetry, command: [remove, env remove], unless: --dry-run}
    reason: Removes dependencies or whole environments.
    advice: See what depends on them first.
    blocks: [poetry env remove --all]
    allows: [poetry remove --dry-run requests]

  - name: maven-deploy
    severity: high
    match: {program: mvn, operands: "deploy|deploy:*|release:perform|nexus-staging:release"}
    reason: Publishes artifacts to a shared repository, where a release cannot be replaced.
    advice: Build and check them locally, and leave the release to the user or to CI.
    blocks: [mvn clean deploy, ./mvnw release:perform]
    allows: [mvn clean install]

  - name: gradle-publish
    severity: high
    match: {program: gradle, operands: "publish|*:publish|publishPlugins|*publish*To*Repository|*publishToSonatype|*publish*MavenCentral"}
    reason: Publishes artifacts to a shared repository, where a release cannot be replaced.
    advice: Publish locally, and leave the release to the user or to CI.
    blocks: [./gradlew clean publish, "gradle :lib:publish"]
    allows: [./gradlew publishToMavenLocal, gradle publish --dry-run]
