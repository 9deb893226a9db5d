"""In a turn, `recover` mode covers a discard that follows other parts of its line."""

import pytest
from support.state import run_guarded, state, undo
from support.turns import begin, named_id, prose, really, turn

AHEAD = """
git clone -q . ../remote; git remote add origin ../remote; git fetch -q; git branch -qu origin/main
echo local > local.py; git add local.py; git commit -qm local local.py; git add README.md
printf 'all:\n\ttrue\n' > Makefile; git checkout -q docs
cd ../remote; mkdir added; echo new > added/new.py; echo theirs | tee src/app.py > docs/index.md
git rm -q docs/guides/start.md src/tools/a.py; git add .; git commit -qm ahead
"""


@pytest.mark.parametrize(
    "command", ["git fetch && git reset --hard @{u}", "make && git checkout -- src/app.py"]
)
def test_it_runs_and_the_undo_and_its_undo_are_exact(recovering, command):
    def own_state():
        return {key: value for key, value in state(recovering).items() if "refs/remotes/" not in key}

    really(recovering, AHEAD)
    before = own_state()
    begin(recovering)
    snapshot = run_guarded(recovering, command)
    recovering.stop()
    after = own_state()
    assert after != before
    back = named_id(undo(recovering, snapshot))
    assert own_state() == before
    undo(recovering, back)
    assert own_state() == after


def test_a_snapshot_that_would_leave_a_file_alone_is_not_named_as_its_way_back(recovering):
    """It holds the hidden file only in case `*` takes that too."""
    hidden = recovering.write("docs/.notes", prose("notes"))
    told = turn(recovering, "rm -rf docs/*", unseen="echo stub > docs/.notes")
    undo(recovering, named_id(told.rpartition("To bring it back")[2]))
    assert hidden.read_text() == prose("notes")
