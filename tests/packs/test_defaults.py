"""How the rules of different packs get along."""

import pytest

import dcg


@pytest.mark.parametrize("command", ["./manage.py flush", "python manage.py flush", "sudo dropdb shop"])
def test_one_call_gets_one_ruling(project, command):
    project.write("manage.py", "#!/usr/bin/env python\nmain()\n", mode=0o755)
    with project.as_own_environment():
        assert len(dcg.check(command, project.root).rulings) == 1


def test_a_statement_is_reported_once_under_its_client(shared_project):
    with shared_project.as_own_environment():
        rulings = dcg.check("mysql -e 'drop table orders'", shared_project.root).rulings
    assert [ruling.rule_id for ruling in rulings] == ["database.mysql:drop-table"]


def test_a_suggestion_that_would_be_blocked_is_left_out(project):
    assert "Instead: git push --force-with-lease" in project.reason("git push --force origin topic")
    project.configure('[packs]\nenabled = ["strict_git"]\n')
    assert "Instead:" not in project.reason("git push --force origin topic")


def test_a_catch_all_gives_way_to_a_specific_rule(shared_project):
    with shared_project.as_own_environment():
        guard = dcg.Guard(shared_project.root, with_packs=["cloud"])
        verdict = guard.check("aws s3api delete-bucket --bucket a; aws lambda delete-function")
    assert [ruling.rule_id for ruling in verdict.rulings] == [
        "storage.s3:bucket-delete",
        "cloud.aws:resource-delete",
    ]
