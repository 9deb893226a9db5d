"""Telling that a branch's work reached another branch as different commits."""

from dcg.git import split
from dcg.git.repo import Repo, revisions

_MOST_CANDIDATES = 200
_MOST_PATHS = 200


def is_squashed_into(repo: Repo, tip: str, commits: list[str], bases: list[str]) -> bool:
    """Whether `bases` hold one commit with the whole change of `tip`, or a twin of each of its `commits`."""
    fork = repo.line("merge-base", tip, *bases) if bases else None
    names = split(repo.ask("diff-tree", "-r", "-z", "--name-only", fork, tip)) if fork else []
    if not names:
        return False
    paths = [f":(literal){name}" for name in names] if len(names) <= _MOST_PATHS else []
    candidates = repo.lines(
        *("rev-list", "--no-merges", "--full-history", "--reverse", "--stdin", "--", *paths),
        input=revisions(bases, [tip]),
    )
    landed = set(_patches(repo, candidates[:_MOST_CANDIDATES], paths)) if candidates else set()
    if not landed or landed.issuperset(_patches(repo, [f"{tip} {fork}"], [])):
        return bool(landed)
    own = _patches(repo, commits, [])
    return len(own) == len(commits) and landed.issuperset(own)


def _patches(repo: Repo, commits: list[str], paths: list[str]) -> list[bytes]:
    """Each commit's change without line numbers. Unlike `git patch-id`, this keeps white space."""
    output = repo.ask(
        *("diff-tree", "--stdin", "-r", "-p", "-U1", "--full-index", "--no-renames", "--format=%x00"),
        *("--no-ext-diff", "--no-textconv", "--", *paths),
        input=revisions(commits, []),
    )
    patches = []
    for patch in (b"\n" + output).split(b"\n\0")[1:]:
        kept, blobs = [], b""
        for line in filter(None, patch.split(b"\n")):
            if line.startswith(b"index "):
                blobs = line
            elif not line.startswith(b"@@"):
                kept.append(blobs + line if line.startswith(b"Binary files ") else line)
        patches.append(b"\n".join(kept))
    return patches
