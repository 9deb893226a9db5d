import json
import os

import pytest


def scripts(**named):
    return json.dumps({"name": "app", "scripts": named}, indent=2)


def wiping(command):
    """A task named `wipe` for each runner."""
    return {
        "package.json": scripts(wipe=command, safe="echo rm -rf notes"),
        "Makefile": f"safe:\n\t@echo rm -rf notes\nwipe:\n\t{command.replace('$', '$$')}\n",
        "justfile": f"safe:\n  echo rm -rf notes\nwipe:\n  {command}\n",
        "mise.toml": f"[tasks]\nsafe = 'echo rm -rf notes'\nwipe = '{command}'\n",
    }


def write_all(project, files):
    for name, content in files.items():
        project.write(name, content)


RUNNERS = ["npm run", "make", "just", "mise run"]


@pytest.mark.parametrize(
    ("command", "once_committed"),
    [("rm -rf notes", "deny"), ('rm -rf "$OUT"', "allow"), ('[ -n "$CI" ] && git clean -fd', "allow")],
)
def test_a_committed_file_answers_only_for_what_is_certain(project, command, once_committed):
    files = wiping(command)
    write_all(project, files)
    assert [project.decision(f"{runner} wipe") for runner in RUNNERS] == ["deny"] * 4
    project.commit(*files)
    assert [project.decision(f"{runner} wipe") for runner in RUNNERS] == [once_committed] * 4


@pytest.mark.parametrize(
    "script",
    [
        "mv FROM old && rm -rf old",
        "mv FROM build/old && rm -rf build",
        "mv FROM/* build/ && rm -rf build/*",
        "mv FROM build/ && rm -rf build/*",
        "mv FROM a && mv a /tmp/b && rm -rf /tmp/b",
        "mv FROM old && mkdir FROM && rm -rf old",
    ],
)
def test_moved_output_is_judged_by_where_it_came_from(project, script):
    project.write("docs/dist/kept.js")
    sources = {"ignored": "dist", "untracked": "notes", "tracked": "docs/dist"}
    project.write(
        "package.json", scripts(**{name: script.replace("FROM", at) for name, at in sources.items()})
    )
    project.git("add", "--force", "docs/dist")
    project.commit("package.json")
    assert [project.decision(f"npm run {name}") for name in sources] == ["allow", "deny", "deny"]


def test_files_with_a_byte_order_mark_and_crlf_are_read(project):
    for name, text in wiping("rm -rf notes").items():
        project.write(name, "\ufeff" + text.replace("\n", "\r\n"))
    assert [project.decision(f"{runner} wipe") for runner in RUNNERS] == ["deny"] * 4


def test_the_denial_shows_the_chain(project):
    project.write("package.json", scripts(prefresh="rm -rf notes", fresh="npm ci"))
    assert "npm run fresh → prefresh → rm -rf notes" in project.reason("npm run fresh").replace("`", "")


def test_a_finding_names_its_file_and_line(project):
    write_all(project, wiping("rm -rf notes"))
    places = []
    for runner in RUNNERS:
        explained = json.loads(project.dcg("explain", "--format", "json", f"{runner} wipe").stdout)
        places.append(
            (os.path.basename(explained["invocations"][-1]["file"]), explained["invocations"][-1]["line"])
        )
    assert places == [("package.json", 4), ("Makefile", 4), ("justfile", 4), ("mise.toml", 3)]


def test_cycles_end_and_hide_nothing(project):
    write_all(
        project,
        {
            "package.json": scripts(loop="npm run loop", wipe="npm run wipe; rm -rf notes"),
            "Makefile": "include Makefile\nX = $(X)$(X)\nloop: loop\n\t$(MAKE) loop $(info $(X))\n"
            "wipe: loop\n\t$(RM) -r notes",
            "justfile": "import 'justfile'\nx := x + x\nloop: loop\n  just loop\nwipe: loop\n  rm -rf notes",
            "mise.toml": "[tasks]\nloop = {depends = 'loop', run = 'mise loop'}\n"
            "wipe = {depends = '*', run = 'rm -rf notes'}",
        },
    )
    assert [project.decision(f"{runner} loop") for runner in RUNNERS] == ["allow"] * 4
    assert all(
        "rm -rf notes" in project.reason(f"{runner} wipe").replace("rm -f -r", "rm -rf") for runner in RUNNERS
    )


@pytest.mark.skipif(os.name == "nt", reason="needs pipes and devices")
@pytest.mark.parametrize(
    "make_file", [lambda path: os.mkfifo(path), lambda path: os.symlink("/dev/zero", path)]
)
def test_pipes_and_devices_are_not_read(project, make_file):
    for name in wiping(""):
        make_file(project.path(name))
    assert [project.decision(f"{runner} wipe") for runner in RUNNERS] == ["allow"] * 4


def test_a_long_makefile_is_read_to_its_end_and_a_huge_one_is_refused(project):
    rules = "".join(f"ALL += t{n}\nt{n}:\n\tcc -o $@ t{n}.c\n" for n in range(5000))
    project.write("Makefile", f"{rules}all: $(ALL)\nwipe: all\n\trm -rf notes\n")
    assert project.decision("make all") == "allow"
    assert "rm -rf notes" in project.reason("make wipe")
    project.write("Makefile", "# padding\n" * 1_700_000)
    assert "16 MB" in project.reason("make")
