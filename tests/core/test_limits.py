"""Past a limit a command is refused by name. Below it, nothing is skipped."""

import json
import os

import pytest

MEGABYTE = 1 << 20


def test_a_payload_over_the_limit_is_refused(shared_project):
    done = shared_project.dcg(input=json.dumps(shared_project.payload("#" * 16 * MEGABYTE)))
    assert done.returncode == 2
    assert "16 MB" in done.stderr


@pytest.mark.parametrize(
    "padding",
    [
        "cat > f <<'E'\n" + "a line of text\n" * 900_000 + "E\n",
        "true; " * 100_000,
        "a=1 && " * 50_000,
        "echo " + "word " * 200_000 + "\n",
        "if a; then b=1; fi\n" * 20_000,
    ],
    ids=["heredoc", "commands", "chain", "words", "branches"],
)
def test_the_end_of_a_large_command_is_judged(shared_project, padding):
    assert shared_project.decision(padding + "ls") == "allow"
    assert "core.git:reset-hard" in shared_project.reason(padding + "git reset --hard")


@pytest.mark.parametrize(
    ("opener", "closer"), [("$(", ")"), ("( ", " )"), ("{ ", "; }"), ("sudo ", ""), ("eval ", "")]
)
def test_nesting(shared_project, opener, closer):
    assert shared_project.decision(opener * 190 + "ls" + closer * 190) == "allow"
    assert "reset-hard" in shared_project.reason(opener * 190 + "git reset --hard" + closer * 190)
    assert "limit of 200" in shared_project.reason(opener * 201 + "ls" + closer * 201)


@pytest.mark.parametrize(
    ("setup", "word"),
    [
        ("", "{a,b}" * 60),
        ("a=xx; " + "a=$a$a; " * 60, "$a"),
        ("a=(x x); " + 'a=("${a[@]}" "${a[@]}"); ' * 60, '"${a[@]}"'),
        ("", "x{1..99999999999}"),
        ("".join(f"for v{n} in 1 2 3 4 5 6; do " for n in range(12)) + ":" + "; done" * 12 + "; ", "$v3"),
    ],
    ids=["braces", "doubling", "arrays", "range", "loops"],
)
def test_an_expansion_that_explodes_is_an_unknown_word(shared_project, setup, word):
    assert shared_project.decision(f"{setup}echo {word}") == "allow"
    assert "core.filesystem" in shared_project.reason(f"{setup}rm -rf {word}")


def test_functions_that_multiply_are_refused(shared_project):
    functions = "".join(f"f{n}() {{ f{n + 1}; f{n + 1}; }}; " for n in range(40))
    assert "core.limits:work" in shared_project.reason(functions + "f0")


@pytest.mark.skipif(os.name == "nt", reason="needs pipes and devices")
def test_cycles_pipes_and_devices_are_no_scripts(project):
    os.mkfifo(project.path("pipe"))
    project.path("loop").symlink_to("loop")
    project.write("a.sh", ". ./b.sh\n")
    project.write("b.sh", "bash a.sh\n./b.sh\n")
    for command in [
        "bash pipe",
        "sh < /dev/zero",
        ". /dev/urandom",
        "bash loop",
        "./src",
        "bash a.sh",
        "f() { f; }; f",
    ]:
        assert project.decision(command) == "allow", command


def test_a_script_over_the_limit_is_refused_but_a_large_binary_is_not(project):
    project.write("huge.sh", "echo\n" * 4 * MEGABYTE)
    project.write("tool", b"\x7fELF\0" * 4 * MEGABYTE)
    assert "16 MB" in project.reason("bash huge.sh")
    assert project.decision("./tool; cat huge.sh | wc -l") == "allow"


def test_a_make_variable_that_refers_to_itself_leaves_the_others_known(project):
    project.write("Makefile", "A = a $(A) $(A) $(A)\nOUT = dist\nall: $(A)\n\trm -rf $(OUT)\n")
    assert project.decision("make") == "allow"


def test_a_file_that_may_be_written_back_to_itself_stays_small(shared_project):
    again = "if a; then cat f f > f; fi\n" * 200
    assert shared_project.decision(f"echo ls > f\n{again}sh f") == "allow"
    assert "reset-hard" in shared_project.reason(f"echo 'git reset --hard' > f\n{again}sh f")


def test_subroutines_that_call_each_other_many_times(project):
    levels = "".join(f":s{n}\n" + f"call :s{n + 1} %1\n" * 12 + "exit /b\n" for n in range(5))
    project.write("many.bat", f"call :s0 build\ncall :s0 %1\nexit /b\n{levels}:s5\nrd /s /q %1\n")
    assert project.decision(r".\many.bat dist", shell="cmd") == "allow"
    assert "limit of" not in project.reason(r".\many.bat src", shell="cmd")


def test_a_scan_of_functions_that_call_each_other_many_times(project):
    levels = "".join(f"f{n}() {{ {f'f{n + 1}; ' * 12}}}\n" for n in range(8))
    project.write("many.sh", f"{levels}f8() {{ ls; }}\nf0\nrm -rf ~\n")
    done = project.dcg("scan", "many.sh")
    assert "rm-rf-root-home" in done.stdout
    assert "not scanned" not in done.stdout + done.stderr
