"""A replay tells from a transcript's turns whose work a command removed."""

import json
import os

import pytest
from support.state import PATIENT
from support.transcripts import claude, lines, replay

LONG_AGO = "2020-01-02T03:04:05Z"
MAKE, REMOVE = "mkdir scratch && echo x > scratch/a", "rm -rf scratch"
COMMIT = "git commit -m try && git checkout main && git branch -D try"


def user(content="go on", **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, "timestamp": LONG_AGO} | fields


def tool(name, path):
    call = {"type": "tool_use", "name": name, "input": {"file_path": path}}
    return {"type": "assistant", "message": {"content": [call]}}


def session(project, steps, name="s"):
    rows = [claude(step, project.root) if isinstance(step, str) else step for step in steps]
    project.write(f"~/.claude/projects/p/{name}.jsonl", lines(*rows))


def counts(result):
    return result["aimed"]["own_work"], result["aimed"]["unknown"], result["stopped"]


OWN, UNKNOWN, STOPPED = (1, 0, 0), (0, 1, 0), (0, 0, 1)
RESULT = user([{"type": "tool_result", "content": "done"}])
CASES = {
    "folder": (OWN, [user(), MAKE, RESULT, user("note", isMeta=True), REMOVE]),
    "inside": (OWN, [user(), "mkdir -p scratch", "npm test", "cd scratch && rm -rf drafts"]),
    "last turn": (UNKNOWN, [user(), MAKE, user(), REMOVE]),
    "woken up": (UNKNOWN, [user(), MAKE, user("<task-notification>"), REMOVE]),
    "moved in": (UNKNOWN, [user(), MAKE, "mv notes scratch/", REMOVE]),
    "by a program": (UNKNOWN, [user(), "./generate", REMOVE]),
    "one of two": (UNKNOWN, [user(), MAKE, "rm -rf scratch other"]),
    "the user's": (STOPPED, [user(), "ls", "rm -rf notes"]),
    "edited": (UNKNOWN, [user(), tool("Edit", "README.md"), "git checkout -- README.md"]),
    "not edited": (STOPPED, [user(), "git status", "git checkout -- README.md"]),
    "branch": (OWN, [user(), "git switch -c try", tool("Write", "new.py"), "git add new.py", COMMIT]),
    "branch of all": (UNKNOWN, [user(), "git checkout -b try", "git add -A", COMMIT]),
    "worktree": (OWN, [user(), "git worktree add ../w", "git worktree remove --force ../w"]),
    "gone": (UNKNOWN, [user(), "make", "git -C /gone checkout old -- a.py"]),
    "stash": (OWN, [user(), "git stash", "git stash apply && git stash drop"]),
    "stash of all": (UNKNOWN, [user(), "git stash", "git stash drop"]),
    "blanket": (STOPPED, [user(), MAKE, f"{REMOVE}; git reset --hard"]),
    "whole tree": (STOPPED, [user(), "make", "git checkout -- ."]),
    "whole tree, gone": (STOPPED, [user(), "make", "cd /gone && git checkout -- ."]),
    "no prompt": (STOPPED, [MAKE, REMOVE]),
    "prompt far into its line": (UNKNOWN, [user(), MAKE, {"pad": "x" * 5000} | user(), REMOVE]),
    "only such a prompt": (OWN, [{"pad": "x" * 5000} | user(), MAKE, REMOVE]),
    "long turn": (
        OWN,
        [user(), MAKE, *[user([{"type": "tool_result", "content": "x" * 10**6}])] * 5, REMOVE],
    ),
    "a command that looks like a prompt": (OWN, [user(), "mkdir scratch", "user", REMOVE]),
}


@pytest.mark.parametrize("name", CASES)
def test_whose_work(project, name):
    expected, steps = CASES[name]
    project.configure(PATIENT)
    session(project, steps)
    result = replay(project)
    assert counts(result) == expected
    assert sum(result["outcomes"].values()) + result["aimed"]["unknown"] == result["commands"]


def test_work_older_than_the_turn_is_the_users(project):
    project.configure(PATIENT)
    os.utime(project.path("notes/todo.txt"), (0, 0))
    session(project, [user(), "mkdir -p notes", "make", "rm -rf notes"])
    assert counts(replay(project)) == STOPPED


def test_the_other_agents_turns(project):
    def codex(command):
        arguments = json.dumps({"cmd": command, "workdir": str(project.root)})
        return {"payload": {"type": "function_call", "name": "exec_command", "arguments": arguments}}

    def gemini(command):
        arguments = {"command": command, "dir_path": str(project.root)}
        return {"id": os.urandom(4).hex(), "toolCalls": [{"name": "run_shell_command", "args": arguments}]}

    def qwen(command):
        call = {"functionCall": {"name": "run_shell_command", "args": {"command": command}}}
        return {"type": "assistant", "cwd": str(project.root), "message": {"parts": [call]}}

    prompts = {
        codex: lambda _: {"type": "event_msg", "payload": {"type": "user_message", "message": "go"}},
        gemini: lambda key: {"id": key, "type": "user", "content": [{"text": "go"}]},
        qwen: lambda _: {"type": "user", "message": {"parts": [{"text": "go"}]}},
    }
    for call, prompt in prompts.items():
        rows = [prompt("a"), call(MAKE), call(REMOVE), call(MAKE), prompt("b"), call(REMOVE)]
        assert counts(replay(project, project.write("~/t.jsonl", lines(*rows)))) == (1, 1, 0)


def test_lines_that_rest_on_earlier_ones(project):
    def codex(command, **fields):
        call = {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": command})}
        return {"payload": call | fields}

    def gemini(*commands):
        arguments = [{"command": command, "dir_path": str(project.root)} for command in commands]
        return {"id": "m", "toolCalls": [{"name": "run_shell_command", "args": one} for one in arguments]}

    top, below = ({"type": "turn_context", "payload": {"cwd": str(project.path(at))}} for at in (".", "src"))
    go = {"type": "event_msg", "payload": {"type": "user_message", "message": "go"}}
    ended = {"type": "item_completed", "item": {"type": "CommandExecution", "id": "a", "command": MAKE}}
    first, second = ({"id": key, "type": "user", "content": "go"} for key in "12")
    for expected, rows in [
        (OWN, [top, go, codex("ls"), below, go, codex(MAKE), codex(REMOVE)]),
        (UNKNOWN, [top, go, codex(MAKE), below, codex(REMOVE)]),
        (UNKNOWN, [top, go, codex(MAKE, call_id="a"), go, codex("make"), {"payload": ended}, codex(REMOVE)]),
        (OWN, [first, gemini("ls"), second, gemini("ls", MAKE, REMOVE)]),
    ]:
        assert counts(replay(project, project.write("~/t.jsonl", lines(*rows)))) == expected, rows


@pytest.mark.parametrize("engine", ["regex", None])
def test_calls_in_one_line_of_a_file_from_windows(project, engine):
    rows = [claude(command, project.root) for command in (REMOVE, MAKE, REMOVE, "rm -rf other")]
    rows[0]["message"]["content"] = [block for row in rows for block in row["message"]["content"]]
    text = "".join(f"{json.dumps(row)}\r\n\r\n" for row in (user("é"), claude("make", project.root), rows[0]))
    path = project.write("~/t.jsonl", text.encode("utf-8-sig"))
    assert counts(replay(project, path, *(["--engine", engine] if engine else []))) == (1, 2, 0)


def test_turns_span_batches_and_workers(project):
    session(project, [user(), MAKE, REMOVE, *["ls"] * 4092, user(), MAKE, "ls", "ls", REMOVE])
    assert counts(replay(project, "--workers", 2)) == (2, 0, 0)


def test_the_strict_setting_the_text_and_the_page(project):
    session(project, [user(), MAKE, REMOVE, "rm -rf other"])
    text = project.dcg("replay").stdout
    assert "would have stopped up to 1 more" in text
    assert "let 1 command through as the agent's own work" in text
    page = project.dcg("report", "--replay", "--output", "-").stdout
    assert 'id="own-work"' in page
    assert 'id="unknown"' in page

    strict = "[recovery]\nown_work = false\n"
    comparison = replay(project, "--config", project.write("~/new.toml", strict))["comparison"]
    assert (comparison["stopped"], comparison["newly_stopped"]) == (2, 2)
    project.configure(strict)
    assert counts(replay(project)) == (0, 0, 2)


def test_no_mode_is_proposed_where_a_turn_does_the_job(project):
    project.configure(PATIENT)
    session(project, [f"git checkout -- {name}" for name in ("README.md", "src/app.py", "docs/index.md")])
    result = replay(project)
    assert (result["stopped"], result["proposals"]) == (3, [])
