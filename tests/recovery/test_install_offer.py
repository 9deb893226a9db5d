"""`dcg install` turns recover mode on for small losses only with `--recover`."""

import os
import subprocess

from support.programs import sandboxed
from support.project import DCG

INSTALL = ["install", "--agent", "claude-code"]


def install(project, *options):
    done = project.run_sandboxed([DCG, *INSTALL, *options])
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_yes_does_not_accept_it_and_the_option_does(project):
    config = project.configure("# mine\n[history]\nenabled = false\n")
    assert "recover" not in install(project, "--yes")
    assert project.decision("rm -rf notes") == "deny"

    install(project, "--yes", "--recover")
    assert project.decision("rm -rf notes") == "allow"
    assert config.read_text().startswith("# mine\n[history]\nenabled = false\n")
    assert "recover mode" not in install(project, "--yes")


def test_a_terminal_is_not_asked(project):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"y\ny\n")
    argv = sandboxed([DCG, *INSTALL], writable=project.home, cwd=project.root)
    done = subprocess.run(argv, stdin=terminal, env=project.env, capture_output=True, text=True, timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode, "recover" in done.stdout) == (0, False)
    assert project.decision("git restore README.md") == "deny"
