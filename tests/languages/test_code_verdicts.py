"""Code in other languages, through the hook. `tests/cases/languages.txt` has the plain commands."""

import sys

import pytest

from dcg.errors import DcgError
from dcg.languages import read_calls


@pytest.mark.parametrize(
    ("guard", "once_committed"), [("__name__ == '__main__'", "deny"), ("input() == 'yes'", "allow")]
)
def test_a_committed_script_answers_only_for_what_is_certain(project, guard, once_committed):
    project.write(
        "tools/a.py", f"import shutil\ndef main():\n    shutil.rmtree('notes')\nif {guard}:\n    main()\n"
    )
    assert project.decision("python tools/a.py") == "deny"
    project.commit("tools/a.py")
    assert project.decision("python tools/a.py") == once_committed


def test_a_missing_grammar_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "dcg.languages.perl", raising=False)
    monkeypatch.setitem(sys.modules, "tree_sitter_perl", None)
    with pytest.raises(DcgError, match="tree-sitter-perl is not installed"):
        read_calls("perl", "unlink 'a'", None, {}, ["unlink"])
