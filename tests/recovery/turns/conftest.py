import pytest
from support.turns import ENV, prose


@pytest.fixture
def working(guarded):
    """The usual project, with an ignored `.env`, a long edit to `src/app.py` and an untracked `draft.py`."""
    guarded.write(".git/info/exclude", ".env\n*.db*\n*.log\n")
    guarded.write(".env", ENV, 0o600)
    guarded.write("src/app.py", "content\n" + prose("app"))
    guarded.write("draft.py", prose("draft"))
    return guarded
