"""`dcg undo` and `dcg snapshot`."""

import json
import os
import shutil

import pytest
from support.state import PATIENT, RECOVER, STORE, files, run_guarded, snapshot_records, state, undo


def listed(project):
    rows = json.loads(project.dcg("undo", "--list", "--format", "json").stdout)["snapshots"]
    return [row for row in rows if row["cause"] != "checkpoint"]


def test_it_shows_what_it_will_do_and_asks(recovering):
    run_guarded(recovering, "git restore README.md && rm -rf notes")
    after = state(recovering)
    shown = recovering.dcg("undo", "--dry-run").stdout.splitlines()
    assert shown[1:] == ["  replace README.md", "  restore notes/todo.txt"]
    assert recovering.dcg("undo", input="n\n").returncode == 1
    assert "--yes" in recovering.dcg("undo").stderr
    assert (state(recovering), len(listed(recovering))) == (after, 1)

    assert recovering.dcg("undo", input="y\n").returncode == 0
    assert recovering.path("notes/todo.txt").exists()
    assert [row["cause"] for row in listed(recovering)] == ["undo", "recover"]


def test_an_id_picks_an_older_snapshot(recovering):
    first = run_guarded(recovering, "rm -rf notes")
    run_guarded(recovering, "rm -rf docs")
    undo(recovering, first[:6].upper())
    assert (recovering.path("notes").exists(), recovering.path("docs").exists()) == (True, False)
    assert "nothing to bring back" in undo(recovering, first)


def test_a_snapshot_that_is_absent_or_damaged_is_named(recovering):
    snapshot = run_guarded(recovering, "rm -rf notes")
    elsewhere = recovering.write("~/other/file").parent
    for args, cwd, message in [
        ([], elsewhere, "no snapshot of this folder"),
        (["0123456789"], None, "no snapshot has"),
        (["zz"], None, "no snapshot holds"),
    ]:
        done = recovering.dcg("undo", "--yes", *args, cwd=cwd)
        assert (done.returncode, message in done.stderr) == (2, True)
    objects = recovering.path(STORE) / "objects"
    content = objects / recovering.run(["git", "hash-object", "--stdin"], input="content\n").stdout.strip()
    content.write_text("CONTENT\n")
    assert "is damaged" in recovering.dcg("undo", "--yes", snapshot).stderr
    shutil.rmtree(objects)
    assert f"snapshot {snapshot} cannot be read" in recovering.dcg("undo", "--yes").stderr
    assert not recovering.path("notes").exists()


def test_the_turns_end_names_the_snapshots_that_undo_whole_commands(recovering):
    recovering.git("tag", "v1")
    before = state(recovering)
    recovering.prompt()
    first = run_guarded(recovering, "rm -rf notes")
    second = run_guarded(recovering, "git restore src; git tag -d v1")
    assert recovering.stop()["systemMessage"].endswith(f": dcg undo {second} && dcg undo {first}")
    undo(recovering)
    undo(recovering, first)
    assert state(recovering) == before


def test_later_work_is_left_alone(recovering):
    recovering.commit("docs")
    os.utime(recovering.path("docs/index.md"), (1, 1))
    run_guarded(recovering, "git reset --hard && rm -rf notes")
    later = ["docs/index.md", "notes/new.txt", "staged", "committed"]
    for name in later:
        recovering.write(name, "later\n")
    recovering.commit("committed")
    recovering.git("add", "staged")
    head = recovering.git("rev-parse", "HEAD")

    undo(recovering)
    assert [recovering.path(name).read_text() for name in later] == ["later\n"] * 4
    assert recovering.path("README.md").read_text() == "edited\n"
    assert recovering.git("diff", "--cached", "--name-only") == "staged\n"
    assert recovering.git("rev-parse", "HEAD") == head


def test_a_later_edit_to_the_same_file_is_kept_in_the_next_snapshot(recovering):
    run_guarded(recovering, "git restore README.md")
    recovering.write("README.md", "later\n")
    undo(recovering)
    assert recovering.path("README.md").read_text() == "edited\n"
    undo(recovering)
    assert recovering.path("README.md").read_text() == "later\n"


def test_a_branch_that_has_moved_on_stays(recovering):
    recovering.commit("docs")
    old = recovering.git("rev-parse", "HEAD")
    snapshot = run_guarded(recovering, "git reset --hard HEAD~1")
    recovering.commit("notes")
    new = recovering.git("rev-parse", "HEAD")

    assert "main has moved on" in undo(recovering)
    assert recovering.git("rev-parse", "main", f"dcg-undo-{snapshot}/main") == new + old
    assert recovering.git("diff", "HEAD", "--name-only").split() == [
        "README.md",
        "src/app.py",
        "src/tools/a.py",
    ]


def test_a_stash_returns_beneath_newer_ones(recovering):
    recovering.git("stash", "push", "-m", "old", "README.md")
    run_guarded(recovering, "git stash drop")
    recovering.git("stash", "push", "-m", "new")
    undo(recovering)
    assert recovering.git("stash", "list", "--format=%gs") == "On main: new\nOn main: old\n"


def test_a_conflict_comes_back(recovering):
    recovering.git("commit", "-am", "ours")
    recovering.git("switch", "-c", "theirs", "HEAD~1")
    recovering.write("README.md", "theirs\n")
    recovering.commit("README.md")
    recovering.run(["git", "merge", "main"])
    for command in ("git reset --hard", "git reset --merge"):
        before = state(recovering)
        run_guarded(recovering, command)
        undo(recovering)
        assert state(recovering) == before
        assert recovering.path(".git/MERGE_HEAD").exists()


def test_a_repository_with_no_commit(recovering):
    root = recovering.write("~/new/file").parent
    recovering.git("init", cwd=root)
    recovering.git("add", ".", cwd=root)
    before = state(recovering, root)
    run_guarded(recovering, "git reset --hard", cwd=root)
    undo(recovering, cwd=root)
    assert state(recovering, root) == before


@pytest.mark.parametrize("is_seen", [True, False])
def test_nothing_is_written_through_a_later_link(recovering, is_seen):
    if is_seen:
        run_guarded(recovering, "rm -rf notes")
    else:
        recovering.hook("./tidy")
        shutil.rmtree(recovering.path("notes"))
    other = recovering.write("~/other/todo.txt", "unrelated\n")
    recovering.path("notes").symlink_to(other.parent)
    undo(recovering)
    assert (other.read_text(), recovering.path("notes/todo.txt").read_text()) == ("unrelated\n", "content\n")


def test_large_files_pipes_and_read_only_folders(recovering):
    for name, size in (("a", 33), ("b", 17), ("c", 17)):
        recovering.write(f"notes/{name}", name.encode() * size * 1_000_000)
    os.mkfifo(recovering.path("notes/pipe"))
    recovering.path("notes/locked").mkdir(0o555)
    before = files(recovering.path("notes"))
    run_guarded(recovering, "rm -rf notes")
    undo(recovering)
    assert files(recovering.path("notes")) == before


def test_edits_outlive_their_repository(recovering):
    run_guarded(recovering, "git reset --hard")
    recovering.run_sandboxed(["rm", "-rf", "project"], cwd=recovering.home)
    undo(recovering, cwd=recovering.home)
    assert recovering.path("src/tools/a.py").read_text() == "edited\n"


def test_a_snapshot_by_hand_holds_the_repositorys_work(guarded):
    script = "git stash push README.md; git add src; git branch topic $(git commit-tree -m x HEAD^{tree})"
    guarded.run(["sh", "-ec", script])
    before = state(guarded)
    assert "dcg undo " in guarded.dcg("snapshot", "-m", "before the codemod").stdout
    assert listed(guarded)[0]["command"] == "before the codemod"
    script = (
        "git reset --hard; git clean -fdx; git stash clear; git branch -D topic; rm .gitignore; git prune"
    )
    assert guarded.run_sandboxed(["sh", "-ec", script]).returncode == 0
    undo(guarded)
    assert state(guarded) == before


def test_a_snapshot_by_hand_of_any_folder(guarded):
    folder = guarded.write("~/plain/a/file", mode=0o640).parents[1]
    before = files(folder)
    assert guarded.dcg("snapshot", cwd=folder).returncode == 0
    guarded.write("~/plain/a/file", "changed")
    undo(guarded, cwd=folder)
    assert files(folder) == before
    assert "absent does not exist" in guarded.dcg("snapshot", "absent").stderr


def test_pruning_bounds_size_and_age_and_spares_the_newest(recovering):
    recovering.configure(f"{RECOVER}{PATIENT}max_total_mb = 1\n")
    recovering.hook("ls")

    def count_after(size):
        recovering.write("notes/random", os.urandom(size))
        recovering.hook("rm -rf notes")
        return len(snapshot_records(recovering))

    def age(days):
        for record in snapshot_records(recovering):
            taken, _, rest = record.name.partition("-")
            record.rename(record.with_name(f"{int(taken) - days * 86400 * 10**9}-{rest}"))

    def stored():
        return sum(path.stat().st_size for path in recovering.path(STORE).glob("objects/*"))

    assert [count_after(400_000) for _ in range(3)] == [1, 2, 2]
    assert stored() < 1_000_000
    # One that is over the limit by itself stays for a day, and pushes out no other.
    assert [count_after(size) for size in (1_500_000, 10)] == [3, 4]
    age(2)
    assert count_after(10) == 4
    assert stored() < 1_000_000
    age(15)
    assert count_after(10) == 1
    assert stored() < 100_000
