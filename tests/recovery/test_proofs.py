"""An excuse holds only once all that the command touches is accounted for. Each case has a harmless twin."""

import pytest
from support.state import prepare

INNER_WORK = {
    "an edit": "echo work >> {0}/README.md",
    "a new file": "echo work > {0}/new",
    "a commit": "git -C {0} commit -q --allow-empty -m work",
    "a stash": "echo work >> {0}/README.md && git -C {0} stash -q",
    "an ignored file": "echo .env >> {0}/.git/info/exclude && echo work > {0}/.env",
}


@pytest.mark.parametrize("work", INNER_WORK)
@pytest.mark.parametrize(
    ("inner", "command"),
    [
        ("node_modules/a/b", "rm -rf node_modules"),
        ("build/_deps/lib", "find . -name build -exec rm -rf {} +"),
        ("~/.cache/tool/checkout", "rm -rf ~/.cache/tool"),
    ],
)
def test_a_repository_inside_a_cache(guarded, inner, command, work):
    guarded.path("~/.cache/tool").mkdir(parents=True, exist_ok=True)
    prepare(guarded, f"rm -rf {inner}; git clone -q . {inner}")
    assert guarded.decision(command) == "allow"
    prepare(guarded, INNER_WORK[work].format(inner))
    assert guarded.decision(command) == "deny"


def test_an_environment_is_a_cache_only_while_nothing_else_lives_in_it(guarded):
    for name in ("pyvenv.cfg", "bin/python", "lib/python3/site.py"):
        guarded.write(f"tools/{name}")
    assert guarded.decision("rm -rf tools") == "allow"
    guarded.write("tools/main.py")
    assert [guarded.decision(f"rm -rf {path}") for path in ("tools", "tools/lib")] == ["deny", "deny"]


def test_a_search_in_any_letter_case_meets_tracked_files(guarded):
    guarded.write("src/BUILD/rules")
    guarded.commit("src/BUILD")
    assert guarded.decision("find . -name build -exec rm -rf {} +") == "allow"
    assert guarded.decision("find . -iname build -exec rm -rf {} +") == "deny"


@pytest.mark.parametrize(
    "work",
    [
        "echo .env >> .git/info/exclude; echo work > ../scratch/w/.env",
        "git -C ../scratch/w commit -q --allow-empty -m work",
        "git clone -q . ../scratch/w/node_modules/lib; echo work >> ../scratch/w/node_modules/lib/README.md",
        "cd ../scratch/w; git update-index --assume-unchanged README.md; echo work >> README.md",
    ],
)
@pytest.mark.parametrize("command", ["git worktree remove --force ../scratch/w", "rm -rf ../scratch/w"])
def test_a_worktree_in_the_temp_folder(guarded, command, work):
    prepare(
        guarded,
        "git worktree add -q --detach ../scratch/w; mkdir ../scratch/w/dist; touch ../scratch/w/dist/a",
    )
    env = {"TMPDIR": str(guarded.path("~/scratch"))}
    assert guarded.decision(command, env=env) == "allow"
    prepare(guarded, work)
    assert guarded.decision(command, env=env) == "deny"


@pytest.mark.parametrize(
    "change",
    [
        "git -C pkg init -q && git -C pkg add -f . && git -C pkg commit -qm all",
        "git init -q pkg/out/inner && echo work > pkg/out/inner/file",
        ": > ~/ignored",
        "git config core.excludesFile /dev/null",
        "echo '!out' > pkg/.gitignore",
        "git add -f pkg/out",
    ],
)
def test_a_cached_allow_ends_with_any_fact_behind_it(guarded, change):
    guarded.write("pkg/out/file")
    guarded.write("~/ignored", "out\n")
    guarded.git("config", "--global", "core.excludesFile", "~/ignored")
    assert [guarded.decision("rm -rf pkg/out") for _ in range(2)] == ["allow", "allow"]
    prepare(guarded, change)
    assert guarded.decision("rm -rf pkg/out") == "deny"


def test_git_is_asked_once_for_many_targets(guarded):
    for number in range(60):
        guarded.write(f"packages/p{number}/node_modules/file")
    real = guarded.run(["sh", "-c", "command -v git"]).stdout.strip()
    guarded.write("~/bin/git", f'#!/bin/sh\necho >> ~/calls\nexec {real} "$@"\n', mode=0o755)
    env = {"PATH": f"{guarded.path('~/bin')}:{guarded.env['PATH']}"}
    assert guarded.hook("ls") == {}  # The checkpoint has questions of its own.
    assert guarded.decision("rm -rf packages/*/node_modules", env=env) == "allow"
    assert len(guarded.path("~/calls").read_text()) <= 2
    guarded.git("add", "-f", "packages/p41")
    assert "p41" in guarded.reason("rm -rf packages/*/node_modules")


def test_a_denial_names_why_git_gave_no_answer(guarded):
    guarded.write(".git/index", "damaged")
    for command in ("rm -rf node_modules", "git restore .gitignore"):
        assert "git could not say whether this is safe: git failed in" in guarded.reason(command)


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        ("git branch -D topic", "allow"),
        ("git branch -D topic && git tag -d other", "allow"),
        ("git branch -D topic && git tag -d keeper", "deny"),
        ("git branch -D topic; git tag -f keeper HEAD", "deny"),
        ('git branch -D topic; git tag -d "$name"', "deny"),
    ],
)
def test_later_parts_may_remove_the_other_ref(guarded, line, decision):
    prepare(guarded, "git branch topic $(git commit-tree -m own -p HEAD HEAD^{tree}); git tag keeper topic")
    assert guarded.decision(line) == decision


@pytest.mark.parametrize(
    "command",
    [
        "git branch -f {0}",
        "git branch -M {0}",
        "git branch -C main {0}",
        "git checkout -B {0}",
        "git switch -C {0} main",
        "git worktree add -B {0} ../w",
        "git fetch; git checkout -B {0} origin/{0}",
    ],
)
def test_overwriting_a_branch_is_measured(guarded, command):
    prepare(guarded, "git branch own $(git commit-tree -m own -p HEAD HEAD^{tree}); git branch merged")
    decisions = [guarded.decision(command.format(name)) for name in ("own", "merged", "new")]
    assert decisions == ["deny", "allow", "allow"]
    assert "1 commit is on no other branch" in guarded.reason(command.format("own"))


def test_a_first_commit_may_name_its_branch(guarded):
    assert guarded.decision("git add . && git commit -m start && git branch -M trunk") == "allow"
    line = "git switch -c trial && git commit -am work && git switch main && git branch -f trial"
    assert guarded.decision(line) == "deny"


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        ("git checkout --theirs docs/index.md", "allow"),
        ("git restore --ours docs", "allow"),
        ("git checkout --ours docs/index.md && git add docs && git checkout --theirs .gitignore", "allow"),
        ("git checkout --theirs absent.txt", "allow"),
        ("git checkout --theirs README.md", "deny"),
        ("git checkout --ours .", "deny"),
        ("git diff --name-only | xargs git checkout --ours", "deny"),
        ("git stash pop; git checkout --ours docs", "deny"),
    ],
)
def test_one_side_is_taken_only_of_unmerged_paths(guarded, line, decision):
    prepare(
        guarded,
        "git branch other; git commit -qam ours; git switch -q other; echo theirs > docs/index.md;"
        "git commit -qam theirs; git switch -q main; git merge -q other || echo work >> README.md",
    )
    assert guarded.decision(line) == decision


def test_a_committed_script_is_never_excused_for_a_critical_loss(guarded):
    guarded.write("tidy.sh", "if grep -q x /etc/hostname; then rm -rf ~/.ssh; fi\n")
    guarded.commit("tidy.sh")
    assert guarded.decision("sh tidy.sh") == "deny"


def test_a_committed_script_deletes_ignored_data_only_once_it_is_saved(guarded):
    guarded.write(".git/info/exclude", "var/\n")
    guarded.write("var/jobs.db", "work\n" * 300_000)
    guarded.write("reset.sh", "date; mkdir -p x; rm -rf var\n")
    guarded.commit("reset.sh")
    for _ in range(2):
        assert "dcg undo " in guarded.hook("sh reset.sh")["systemMessage"]
        prepare(guarded, "sh reset.sh")
        guarded.dcg("undo", "--yes").check_returncode()
        assert guarded.path("var/jobs.db").read_text() == "work\n" * 300_000
    guarded.configure("[recovery]\nmax_snapshot_mb = 1\n")
    assert "larger than a snapshot may be" in guarded.reason("sh reset.sh")
    assert guarded.dcg("test", "sh reset.sh").returncode == 1


def test_a_script_with_overlooked_edits_is_not_committed(guarded):
    guarded.write("tidy.sh", "true\n")
    guarded.commit("tidy.sh")
    guarded.git("update-index", "--assume-unchanged", "tidy.sh")
    guarded.write("tidy.sh", "grep -q x y || git reset --hard\n")
    assert guarded.decision("sh tidy.sh") == "deny"


@pytest.mark.parametrize("word", [":/save", "clea?", "cle*"])
def test_a_forced_checkout_of_what_may_be_a_revision_is_not_measured_as_a_path(guarded, word):
    prepare(guarded, "touch clean save; git add clean save; git commit -qm save clean save; git branch clean")
    assert guarded.decision(f"git checkout -f {word}") == "deny"
    assert guarded.decision(f"git checkout -f -- {word}") == "allow"
