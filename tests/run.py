"""Install dcg and what its tests need under this checkout, then run every test. Arguments go to pytest."""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
DIST = ROOT / "dist"
TOOLS = ROOT / ".tools"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
LINKED_CLIENTS = ("@anthropic-ai/claude-code", "@opencode/cli", "opencode-ai", "bun")


def run(program, *args, check=True):
    print("+", program, *args, flush=True)
    return subprocess.run(
        [shutil.which(program) or program, *map(str, args)], cwd=ROOT, check=check
    ).returncode


def put_on_path(folder):
    os.environ["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"


def install_rust():
    run("python", "-m", "pip", "install", "--quiet", "puccinialin")
    program = "import json, puccinialin; print(); print(json.dumps(puccinialin.setup_rust()))"
    printed = subprocess.check_output([BIN / "python", "-c", program], text=True)
    os.environ.update(json.loads(printed.splitlines()[-1]))


def install_dcg():
    """From a wheel in dist/, which the tests of installing use too, with those that it depends on."""
    for old in DIST.glob("*.whl"):
        old.unlink()
    # pipx installs pip for itself.
    run("python", "-m", "pip", "wheel", "--quiet", "--wheel-dir", DIST, ".", "pip")
    (wheel,) = DIST.glob("dcg_guard-*.whl")
    run("python", "-m", "pip", "install", "--quiet", "--force-reinstall", "--no-deps", wheel)
    run("python", "-m", "pip", "install", "--quiet", "--group", "test", f"{wheel}[mcp]")


def install_clients():
    """The real agents. Without them their tests are skipped by name."""
    clients = TOOLS / "clients"
    clients.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "tests/agents/clients/package.json", clients)
    options = ("--prefix", clients, "--no-package-lock", "--no-audit", "--no-fund")
    # Grok's install script would write to the user's home. These four need theirs to link a program.
    run("npm", "install", "--ignore-scripts", *options, check=False)
    run("npm", "rebuild", *options, *LINKED_CLIENTS, check=False)
    put_on_path(clients / "node_modules/.bin")
    # Hermes pins its dependencies, so it gets an environment of its own, last on PATH.
    hermes = TOOLS / "hermes"
    if not (hermes / "pyvenv.cfg").exists():
        venv.create(hermes, with_pip=True)
    run(
        str(hermes / "bin/pip"),
        "install",
        "--quiet",
        "-r",
        "tests/agents/clients/requirements.txt",
        check=False,
    )
    os.environ["PATH"] += f"{os.pathsep}{hermes / 'bin'}"


def main():
    if not (VENV / "pyvenv.cfg").exists():
        venv.create(VENV, with_pip=True)
    put_on_path(BIN)
    os.environ["PYO3_PYTHON"] = shutil.which("python")
    run("python", "-m", "pip", "install", "--quiet", "pip>=25.1")
    if shutil.which("cargo") is None:
        install_rust()
    install_dcg()
    if sys.platform == "linux" and shutil.which("npm"):
        install_clients()
    failed = run("cargo", "test", "--locked", "--quiet", "--package", "dcg-core", check=False)
    return (
        run("python", "-m", "pytest", "--numprocesses", "auto", "--quiet", *sys.argv[1:], check=False)
        or failed
    )


if __name__ == "__main__":
    sys.exit(main())
