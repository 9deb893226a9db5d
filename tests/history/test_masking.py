import pytest

from dcg.history.masking import excerpt, mask, mask_with_span

SECRET = "hunter2"


@pytest.mark.parametrize(
    "template",
    [
        "PGPASSWORD={} dropdb shop",
        "export API_KEY={}; rm -rf src",
        "AWS_SECRET_ACCESS_KEY={} aws s3 rb s3://b --force",
        "$env:GH_TOKEN = {}; gh repo delete",
        "terraform destroy -var db_password={} -auto-approve",
        "tool --token {} --force",
        "tool --client-secret={}",
        "mysql -u root -p{} -e 'drop database shop'",
        "sshpass -p {} ssh host",
        "printf 'AUTH {}\\nFLUSHALL\\n' | redis-cli",
        "printf 'AUTH %s\\nFLUSHALL\\n' {} | redis-cli",
        "redis-cli <<E\nauth {}\nflushall\nE",
        'A=(-u root -p{}); mysql "${{A[@]}}" -e x',
        'A=(-u root); A+=(-p{}); mysql "${{A[@]}}" -e x',
        'A="-u root -p{}"; mysql $A -e x',
        'f(){{ mysql -p"$2" "$1"; }}; f shop {}',
        'function f {{ mysql "$@"; }}; f -u root -p{}',
        'f() {{ local p=$1; mysql -p"$p"; }}; g() {{ f "$1"; }}; g {}',
        "sh -c 'mysql -p$1' sh {}",
        'set -- {}; mysql -p"$1"',
        "docker login -u me -p {} registry",
        "redis-cli -a {} flushall",
        "sqlcmd -U sa -P {} -Q x",
        "curl -u me:{} -X DELETE https://example.test",
        'curl -H "Authorization: {}" https://example.test',
        'curl -H "X-Api-Key: {}" https://example.test -d "a"',
        "curl 'https://example.test/a?api_key={}&b=1'",
        "git push -f https://me:{}@example.test/a.git",
        "git push -f https://me@example.test:{}@example.test/a.git",
        "redis-cli -u redis://:{}@host flushall",
        "echo {} | docker login --password-stdin",
        "aws configure set aws_secret_access_key {} && rm -rf x",
        "gh secret set DEPLOY --body {}",
        "openssl enc -d -k {} -in a",
        "ldapdelete -D cn=admin -w {} cn=a",
        "smbclient //host/share -U me%{} -c 'del a'",
        "ssh-keygen -N {} -f id",
        "mosquitto_pub -u me -P {} -t a",
        "ipmitool -U me -P {} power off",
        "lftp -u me,{} host",
        "twine upload -u me -p {} dist/a",
        "security add-generic-password -a me -w {}",
        "curl -b {} https://example.test",
        "sudo -S rm -rf /srv <<< {}",
        "docker login --password-stdin <<< {}",
        "migrate 'root:{}@tcp(host:3306)/shop' drop",
        'T={}; mysql -p"$T" -e "drop database shop"',
        "ssh host \"sudo sh -c 'mysql -p{} shop'\"",
        "kubectl exec a -- oc login -p {} host",
        "false && $MYSQL -p{} # é",
        "# sshpass -p {} ssh host",
        "cat <<E\nit's\nsqlcmd -P {} -Q 'a'\nE",
        'echo "$(redis-cli -a {} keys)"',
        'bash -c "TOKEN={} git push -f"',
        r'C:\tools\sqlcmd.exe -i "C:\a\" -P {}',
        '$p = {}; sqlcmd -Q "a`n" -P $p',
        "$p = ConvertTo-SecureString {} -AsPlainText -Force",
        "setx API_TOKEN {} & del a",
    ],
)
def test_a_labelled_secret_is_masked_and_the_rest_is_kept(template):
    assert mask(template.format(SECRET)) == template.format("***")


@pytest.mark.parametrize(
    "command",
    [
        f"DB_PASSWORD={SECRET}; tool {SECRET}",
        f"cqlsh -u me -p {SECRET}",
        f"redis-cli AUTH me {SECRET}",
        f"rabbitmqctl add_user me {SECRET}",
        f"mc alias set a host admin {SECRET}",
        f"net use x: //host/share /user:me {SECRET}",
        f'''mongosh --eval 'db.auth("me", "{SECRET}")' shop''',
        f"mysql -e \"SET PASSWORD FOR me = '{SECRET}'\"",
        f'T={SECRET}; curl -H "Authorization: Bearer $T" host',
        f"PASSWORD='a {SECRET} b' tool",
        f"PASSWORD='${SECRET}' tool",
        f'tool --password "a \\" {SECRET}"',
        f"""curl -d '{{"password": "a {SECRET}"}}' u""",
        f'curl -d "{{\\"token\\":\\"{SECRET}\\"}}" u',
        f"psql postgres://me:p@{SECRET}@host/db",
        f"psql -c \"ALTER USER a PASSWORD '{SECRET}'\"",
        f"mysql -e \"CREATE USER a IDENTIFIED BY '{SECRET}'\"",
        f"tool ghp_{SECRET}abcdefghijklmnop",
        f"tool sk-ant-{SECRET}-abcdefghijklmnop",
        f"tool eyJhbGciOiJub25lIn0.{SECRET}.c2ln",
        f"X=9fQ2{SECRET}Zk4Lm8Xw1Rt7 tool",
        f"cat > k <<E\n-----BEGIN RSA PRIVATE KEY-----\n{SECRET}\n-----END RSA PRIVATE KEY-----\nE",
    ],
)
def test_a_secret_in_any_quoting_or_of_a_known_shape_is_masked(command):
    assert SECRET not in mask(command)


@pytest.mark.parametrize(
    "command",
    [
        "pip install git+ssh://git@host:repo.git@v1",
        "curl https://me@host:8443?mail=a@b.test",
        "redis-cli -u redis://localhost?client=a@b",
        "curl -X DELETE http://localhost:4873/@acme/ui",
        "curl http://localhost:5173/node_modules/@vite/client",
        "git checkout -- src/auth.py src/token.py",
        "git commit --no-verify --author='A B' -m 'fix auth token handling'",
        "git reset --hard 0123456789abcdef0123456789abcdef01234567",
        "TOKEN=$CI_TOKEN rm -rf src/components/UserProfileSettings2Panel",
        "kubectl delete secret registry",
        "D=build; rm -rf $D",
        'A=(-r -f); f(){ rm "${A[@]}" "$1"; }; f build',
        "ANTHROPIC_API_KEY= claude -p",
        "sh -c 'ANTHROPIC_API_KEY= claude -p'",
        "echo text | sudo tee a",
        "git checkout -p src/login.py",
        "rm -rf src/ldap && ls -w 80",
        "mkdir -p a && psql -p 5432 -c 'drop table users'",
    ],
)
def test_ordinary_commands_are_left_alone(command):
    assert mask(command) == command


def test_the_span_follows_the_masking_and_the_cut():
    command = f"TOKEN={SECRET} ls; rm -rf src --key {SECRET}; ls"
    masked, (start, end) = mask_with_span(command, (command.index("rm"), command.rindex(";")))
    assert masked[start:end] == "rm -rf src --key ***"
    long = f"{'ls; ' * 50_000}{command}{'; ls' * 50_000}"
    kept, (start, end) = excerpt(long, (long.index("rm"), long.index(" --key")))
    assert (kept[start:end], len(kept), SECRET in kept) == ("rm -rf src", 4002, False)


def test_no_file_keeps_a_secret_whose_label_is_outside_the_part_at_fault(project):
    assert project.decision(f"DB_PASSWORD={SECRET}; git push --force origin main -o {SECRET}") == "deny"
    assert "-o ***" in project.dcg("history").stdout
    files = [path for path in project.home.rglob("*") if path.is_file()]
    assert [path for path in files if SECRET.encode() in path.read_bytes()] == []


def test_a_pack_names_its_programs_secrets_even_with_no_rule(project):
    programs = "{acme: {options: -x=, secrets: {words: -x}}}"
    project.write("~/acme.yaml", f"schema_version: 2\nid: acme.cli\nname: Acme\nprograms: {programs}\n")
    project.configure('[packs]\ncustom_paths = ["~/acme.yaml"]\n')
    assert project.decision(f"acme -x{SECRET}; git reset --hard") == "deny"
    assert "acme -x***;" in project.dcg("history", "--json").stdout


@pytest.mark.parametrize(
    "command",
    [
        'PGPASSWORD=Tulip psql -c "DROP DATABASE x"',
        "ssh h \"mysql -e 'DROP DATABASE x;' -pTulip\"",
        "psql postgres://me:Tulip@db/x -c 'DROP TABLE a'",
        "redis-cli \\\n -a Tulip FLUSHALL",
        "git push -f https://me:Tulip@localhost/r main",
        "git push -f https://me@example.test:Tulip@localhost/r main",
        "git push -f https://me@example.test:Tulip/a+b=@localhost/r main",
        "redis-cli -u redis://Tulip@db flushall",
        "psql postgres://app:12/@Tulip@db/shop -c 'DROP TABLE a'",
        "redis-cli -u redis+tls://Tulip/a=@db flushall",
        "kubectl --token=Tulip delete ns a",
        "sshpass -p Tulip ssh h 'rm -rf /'",
        "bash reset.sh",
        """f(){ mysql -p"$1" -e 'DROP DATABASE a'; }; f Tulip""",
    ],
)
def test_a_denial_repeats_no_secret_and_stores_none(project, command):
    project.write("reset.sh", "mysql -pTulip -e 'DROP DATABASE x'\n")
    reason = project.reason(command)
    assert "***" in reason
    assert "Tulip" not in reason
    assert [path for path in project.path("~/.local").rglob("*.json") if "Tulip" in path.read_text()] == []


@pytest.mark.parametrize(
    "command",
    [
        "printf 'AUTH Tulip\\nFLUSHALL\\n' | redis-cli",
        """A=(-u root -pTulip); mysql "${A[@]}" -e 'DROP DATABASE a'""",
        """f(){ mysql -p"$1" -e 'DROP DATABASE a'; }; f Tulip""",
    ],
)
def test_a_secret_from_elsewhere_in_the_line_is_neither_stored_nor_explained(project, command):
    assert project.decision(command) == "deny"
    for arguments in (["history", "--json"], ["explain", command], ["explain", "-f", "compact", command]):
        shown = project.dcg(*arguments).stdout
        assert "***" in shown
        assert "Tulip" not in shown
    assert [
        path for path in project.home.rglob("*") if path.is_file() and b"Tulip" in path.read_bytes()
    ] == []


def test_a_variable_with_no_value_hides_nothing(project):
    assert "ANTHROPIC_API_KEY= git reset --hard" in project.reason("ANTHROPIC_API_KEY= git reset --hard")
