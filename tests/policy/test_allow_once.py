"""Denial codes and one-time passes."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

RESET = "git reset --hard"


def denial_code(project, command, **fields):
    return re.search(r"dcg allow-once (\w+)", project.reason(command, **fields))[1]


def test_a_pass_lets_exactly_that_command_through_once_in_that_place(project):
    code = denial_code(project, RESET)
    assert re.search(f"{code} .*{RESET}", project.dcg("allow-once").stdout)
    assert RESET in project.dcg("allow-once", code, "--dry-run").stdout
    assert project.decision(RESET) == "deny"
    assert RESET in project.dcg("allow-once", code, cwd=project.home).stdout
    assert project.decision(f"{RESET} HEAD~") == "deny"
    assert project.decision(RESET, cwd=str(project.path("src"))) == "deny"
    assert project.dcg("test", RESET).returncode == 1
    assert [project.decision(RESET), project.decision(RESET)] == ["allow", "deny"]


def test_only_one_of_many_calls_at_once_gets_the_pass(project):
    project.dcg("allow-once", denial_code(project, RESET))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(project.decision, [RESET] * 8)).count("allow") == 1


def test_a_pass_does_not_cover_what_a_script_came_to_do_afterwards(project):
    project.write("tidy.sh", "rm -rf notes\n")
    assert "At fault: rm -rf notes" in project.dcg("allow-once", denial_code(project, "bash tidy.sh")).stdout
    project.write("tidy.sh", "rm -rf src\n")
    assert project.decision("bash tidy.sh") == "deny"


def test_a_session_pass_covers_its_rule_in_that_session(project):
    assert project.dcg("allow-once", denial_code(project, RESET), "--session").returncode == 0
    assert [project.decision(RESET), project.decision(f"{RESET} HEAD~")] == ["allow", "allow"]
    assert project.decision(RESET, session_id="another") == "deny"
    assert project.decision(f"{RESET}; git clean -f") == "deny"


def test_a_pass_can_be_revoked(project):
    code = denial_code(project, RESET)
    project.dcg("allow-once", code)
    assert project.dcg("allow-once", "revoke", code).returncode == 0
    assert project.decision(RESET) == "deny"
    assert "no denial has the code" in project.dcg("allow-once", "zzzzzz").stderr


def test_a_limit_that_the_user_set_takes_force(project):
    project.configure('global_banned_git = ["rebase"]\n')
    code = denial_code(project, "git rebase main")
    assert "--force" in project.dcg("allow-once", code).stderr
    assert project.decision("git rebase main") == "deny"
    project.dcg("allow-once", code, "--force")
    assert project.decision("git rebase main") == "allow"


def test_a_command_cannot_drive_the_terminal(project):
    code = denial_code(project, f"{RESET} # \x1b[2K\rls")
    for arguments in (["allow-once"], ["allow-once", code], ["history"], ["stats"]):
        assert "\x1b" not in project.dcg(*arguments).stdout
    assert r"\x1b[2K\rls" in project.dcg("history").stdout


DROP = "-c 'DROP TABLE a'"
LOCAL = "psql -h localhost -d shop"


@pytest.mark.parametrize(
    ("denied", "covered", "others"),
    [
        (
            f"{LOCAL} {DROP}",
            [
                f"{LOCAL} -c 'DROP TABLE b; DROP TABLE c'",
                f"psql --dbname=shop -q --host localhost {DROP}",
                f"psql -hlocalhost shop {DROP}",
                f"echo 'DROP TABLE b' | {LOCAL}",
                f"{LOCAL} <<'E'\nDROP TABLE b;\nE",
            ],
            [
                f"psql -h prod -d shop {DROP}",
                f"psql -h localhost -d other {DROP}",
                f"psql -d shop {DROP}",
                f"{LOCAL} -h prod {DROP}",
                f"{LOCAL} -p 6543 {DROP}",
                f"PGHOSTADDR=10.0.0.1 {LOCAL} {DROP}",
                f"export PGSERVICEFILE=x; {LOCAL} {DROP}",
                f"{LOCAL} -c '\\c other' {DROP}",
                f"{LOCAL} -c 'DROP TABLE other.a'",
                f"{LOCAL} {DROP}; psql -h prod -d shop {DROP}",
                f'psql -h "$HOST" -d shop {DROP}',
                f'ssh prod "{LOCAL} {DROP}"',
                f"docker exec db {LOCAL} {DROP}",
                f"tunnel prod {LOCAL} {DROP}",
            ],
        ),
        ("psql -c 'DROP DATABASE a'", ["psql -c 'drop database if exists a'"], ["psql -c 'DROP DATABASE b'"]),
        ("dropdb a", ["dropdb --if-exists a"], ["dropdb b", "PGHOST=prod dropdb a"]),
        (
            "mysql -e 'USE a; DROP TABLE t'",
            ["mysql -e 'USE a; DROP TABLE u'"],
            ["mysql -e 'USE b; DROP TABLE t'", "mysql -e 'USE a; DROP TABLE `b`.`t`'"],
        ),
        (
            "sqlite3 a.db 'DROP TABLE t'",
            ["sqlite3 a.db 'DROP TABLE u'"],
            ["sqlite3 b.db 'DROP TABLE t'", "cd src && sqlite3 a.db 'DROP TABLE t'"],
        ),
        ("redis-cli -n 1 FLUSHALL", ["redis-cli -n 1 flushall async"], ["redis-cli -n 1 -h prod FLUSHALL"]),
        (
            "redis-cli -n 1 flushdb",
            ["redis-cli -n 1 flushdb async"],
            ["printf 'select 0\\nflushdb\\n' | redis-cli -n 1", "redis-cli -n 1 <<E\nselect 0\nflushdb\nE"],
        ),
        (
            "psql -c 'DROP DATABASE s'",
            ["make build; psql -c 'DROP DATABASE s'"],
            [
                """eval "$(getenv prod)"; psql -c 'DROP DATABASE s'""",
                "source <(getenv prod); psql -c 'DROP DATABASE s'",
                "unset PGHOST; psql -c 'DROP DATABASE s'",
                "printf '%s\\n' '\\c db' 'DROP DATABASE s' | psql",
            ],
        ),
        (
            "mysql a -e 'DROP TABLE t'",
            ["echo 'DROP TABLE u' | mysql a"],
            ["echo 'USE b; DROP TABLE t' | mysql a"],
        ),
        (
            "mongosh a --eval 'db.dropDatabase()'",
            ["mongosh a --quiet --eval 'db.dropDatabase();'"],
            [
                "mongosh b --eval 'db.dropDatabase()'",
                "mongosh a --eval 'db.getSiblingDB(\"b\").dropDatabase()'",
            ],
        ),
        (
            "kubectl delete ns a",
            ["kubectl delete ns a --wait"],
            [
                "kubectl delete ns b",
                "kubectl --context prod delete ns a",
                "kubectl config use-context prod && kubectl delete ns a",
            ],
        ),
        (
            "terraform destroy",
            ["terraform destroy -auto-approve"],
            ["terraform -chdir=src destroy", "aws-vault exec prod -- terraform destroy"],
        ),
        (f'psql "$A" {DROP}', [f'psql "$A" {DROP}'], [f'psql "$B" {DROP}']),
        (
            "python3 -c \"connect('a').execute('DROP TABLE t')\"",
            ["python3  -c \"connect('a').execute('DROP TABLE t')\""],
            ["python3 -c \"connect('b').execute('DROP TABLE t')\""],
        ),
        (
            RESET,
            [f"cd src && {RESET}"],
            ["git -C ../other reset --hard", "git --work-tree=../other reset --hard", f"ssh h {RESET}"],
        ),
        (
            "git push -f origin a",
            ["git push -f -v origin a"],
            ["git push -f up a", "git push -f origin main"],
        ),
        ("rm -rf notes", ["rm -rf src/tools"], ["rm -rf ../other/notes", "ssh h rm -rf notes"]),
    ],
)
def test_a_session_pass_covers_one_target(project, denied, covered, others):
    project.git("clone", ".", "../other")
    project.write("~/other/notes/a")
    project.write("~/other/README.md", "edited")
    assert project.dcg("allow-once", denial_code(project, denied), "--session").returncode == 0
    assert [command for command in covered if project.decision(command) != "allow"] == []
    assert [command for command in others if project.decision(command) != "deny"] == []


def test_a_session_pass_says_what_it_covers(project):
    code = denial_code(project, f"PGPASSWORD=Tulip {LOCAL} {DROP}")
    shown = project.dcg("allow-once", code, "--session").stdout
    assert re.search(
        "Covers: database.postgresql:drop-table, only for database shop, .*host localhost", shown
    )
    assert "Tulip" not in shown


def test_a_pass_does_not_cover_a_script_that_came_to_name_another_host(project):
    project.write("tidy.sh", f"{LOCAL} {DROP}\n")
    project.dcg("allow-once", denial_code(project, "bash tidy.sh"))
    project.write("tidy.sh", f"psql -h prod -d shop {DROP}\n")
    assert project.decision("bash tidy.sh") == "deny"
