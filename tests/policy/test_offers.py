"""An offered command acts where the denied one would have, or there is none."""

import pytest
from support.programs import require

import dcg
from dcg.policy.risk import Risk

PACK = """\
schema_version: 2
id: acme.deploy
name: Acme
programs:
  acme:
    options: -n|--namespace= --context= -h|--host= -y|--yes -t|--timeout= --tag= --purge
rules:
  - name: destroy
    severity: high
    match: {program: acme, command: destroy}
    reason: Deletes it.
    instead: acme archive {first} {drop --timeout}
  - name: stop
    severity: high
    match: {program: acme, command: stop, flags: --purge}
    reason: Deletes its data.
    instead: "{call without --purge}"
  - name: wipe
    severity: high
    match: {program: acme, command: wipe}
    reason: Deletes all.
    instead: "{move-aside}"
"""


@pytest.fixture
def offer(project):
    project.write("sub/file")
    project.write("my dir/file")
    project.write("clean.sh", "acme destroy eu\n")
    project.write("acme.yaml", PACK)
    project.configure(f'[packs]\ncustom_paths = ["{project.path("acme.yaml").as_posix()}"]\n')
    with project.as_own_environment():
        guard = dcg.Guard(project.root)

        def offered(command, shell="bash"):
            verdict = guard.check(command, shell=shell)
            assert verdict.blocked, command
            return verdict.instead(verdict.rulings[0])

        yield offered


KEPT = {
    "acme destroy eu": "acme archive eu",
    "echo hi && git add . && acme destroy eu -y -t 5 2>&1 | tail": "acme archive eu",
    "echo 'a > b, unset A_B=c'; acme destroy eu > log": "acme archive eu",
    "cd sub && acme destroy eu": "(cd ./sub && acme archive eu)",
    "cd 'my dir'; acme destroy eu": "(cd './my dir' && acme archive eu)",
    "(cd sub); acme destroy eu": "acme archive eu",
    "bash -c 'cd sub && timeout 5 acme destroy eu'": "(cd ./sub && acme archive eu)",
    "env -C sub AWS_PROFILE=prod acme destroy eu": "(cd ./sub && AWS_PROFILE=prod acme archive eu)",
    "export KUBECONFIG=/etc/k; acme destroy eu": "KUBECONFIG=/etc/k acme archive eu",
    "GIT_DIR=/srv/a.git git prune": "GIT_DIR=/srv/a.git git gc",
    "name=eu; acme destroy $name": "acme archive eu",
    "acme -n prod destroy eu": "acme -n prod archive eu",
    "acme destroy eu -n prod --context=west -hdb": "acme archive -n prod --context=west --host=db eu",
    "acme --tag a stop -n prod --purge eu --other b": "acme --tag a stop -n prod eu --other b",
    "npx acme destroy eu": "npx acme archive eu",
    "docker compose -f dev.yml -p shop down -v": "docker compose -f dev.yml -p shop down",
    "npx prisma db push --force-reset --schema a.prisma": "npx prisma db push --schema a.prisma",
    "php bin/console d:f:l -e prod": "php bin/console d:f:l -e prod --append",
    "jj -R sub util gc --expire now": "jj -R sub util gc",
}

WITHHELD = [
    "ssh host.example.test acme destroy eu",
    "docker exec app acme destroy eu",
    "sudo acme destroy eu",
    "sudo -u app bash -c 'acme destroy eu'",
    "echo 'acme destroy eu' | sudo sh",
    "env -i acme destroy eu",
    "env -u AWS_PROFILE acme destroy eu",
    "unset AWS_PROFILE; acme destroy eu",
    "AWS_PROFILE=prod; acme destroy eu",
    "AWS_PROFILE=prod; bash -c 'acme destroy eu'",
    "read AWS_PROFILE; acme destroy eu",
    "export -n region; acme destroy eu",
    "declare +x region; acme destroy eu",
    "sed -i s/dev/prod/ sub/file; acme destroy eu",
    "aws-vault exec prod -- acme destroy eu",
    "chroot /srv acme destroy eu",
    "python3 -c \"import subprocess; subprocess.run(['acme', 'destroy', 'eu'], env={'A': 'b'})\"",
    "sh clean.sh",
    "cd missing; acme destroy eu",
    "cd missing && acme destroy eu",
    'cd "$(where)" && acme destroy eu',
    "for d in . sub; do (cd $d && acme destroy eu); done",
    "for e in eu us; do acme destroy $e; done",
    "acme destroy $WHICH",
    "acme destroy eu*",
    "AWS_PROFILE=$WHICH acme destroy eu",
    "acme destroy eu us",
    "acme destroy eu --tag a",
    "acme destroy eu --cell west",
    "acme --cell west destroy eu",
    "git switch other && acme destroy eu",
    "kubectl config use-context prod && acme destroy eu",
    "source missing.sh; acme destroy eu",
    "echo prod > .acme; acme destroy eu",
    "ACME_TOKEN=hunter2hunter2 acme destroy eu",
    "acme stop --purge --password hunter2hunter2",
    "acme wipe",
]


def test_the_place_is_kept(offer):
    assert {command: offer(command) for command in KEPT} == KEPT


def test_nothing_is_offered_where_the_place_is_in_doubt(offer):
    assert {command: found for command in WITHHELD if (found := offer(command))} == {}


@pytest.mark.parametrize(
    ("shell", "command", "expected"),
    [
        ("bash", "acme destroy \"a \\$(b) 'c'\"", "acme archive 'a $(b) '\\''c'\\'''"),
        ("bash", "pwsh -c 'cd sub; acme destroy eu'", "(cd ./sub && acme archive eu)"),
        ("powershell", "bash -c 'acme destroy @a'", "acme archive '@a'"),
        ("powershell", "cmd /c acme destroy eu", "acme archive eu"),
        ("powershell", 'acme destroy "b\u2019s"', "acme archive 'b\u2019\u2019s'"),
        ("powershell", "& 'C:/My Tools/acme.exe' destroy eu", "& 'C:/My Tools/acme.exe' archive eu"),
        ("powershell", "python -c \"import os; os.system('acme destroy a,b')\"", "acme archive 'a,b'"),
        ("powershell", "$env:STAGE = 'a'; acme destroy eu", "$env:STAGE = 'a'; acme archive eu"),
        ("powershell", "bash -c 'STAGE=a acme destroy eu'", None),
        ("cmd", 'bash -c "acme destroy 5%"', None),
    ],
)
def test_the_offer_is_for_the_agents_shell(offer, shell, command, expected):
    assert offer(command, shell) == expected


def test_cmd_returns_to_its_folder(offer):
    offered = offer("set STAGE=a&& cd sub && acme destroy eu", "cmd")
    assert offered == r'set "STAGE=a" && pushd .\sub && (acme archive eu & popd)'


@pytest.mark.parametrize(
    ("shell", "runner", "where"),
    [("bash", ["bash", "-c"], "pwd"), ("powershell", ["pwsh", "-NoProfile", "-Command"], "(pwd).Path")],
)
def test_lossless_steps_run_in_their_folder_until_one_fails(
    project, offer, monkeypatch, shell, runner, where
):
    steps = [["git", "init", "-q", "it's one"], ["git", "no-such-command"], ["git", "init", "-q", "two"]]
    monkeypatch.setattr(Risk, "lossless", lambda *_: steps)
    offered = offer("cd 'my dir'; acme wipe", shell)
    done = project.run_sandboxed([require(runner[0]), *runner[1:], f"{offered}; {where}"])
    assert done.stdout.strip() == str(project.root)
    assert sorted(path.name for path in project.path("my dir").iterdir()) == ["file", "it's one"]
