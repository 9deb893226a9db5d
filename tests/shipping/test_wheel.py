"""The wheel, installed outside the checkout in each way that people install tools."""

import json
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from support import wheels
from support.project import SCRIPTS

ROOT = Path(__file__).resolve().parents[2]
PYTHON = sys._base_executable
PIP = [sys.executable, "-m", "pip", "--python"]

pytestmark = pytest.mark.skipif(os.name == "nt", reason="knows where installers put things on POSIX only")


def succeed(project, *argv):
    done = project.run(list(map(str, argv)))
    assert done.returncode == 0, done.stdout + done.stderr


def pip(project, wheel):
    succeed(project, PYTHON, "-m", "venv", "--without-pip", venv := project.path("~/my venv"))
    succeed(project, *PIP, venv / "bin/python", "install", wheel)
    return venv / "bin/dcg"


def pip_user(project, wheel):
    project.env["PYTHONUSERBASE"] = str(project.path("~/.local"))
    succeed(project, *PIP, PYTHON, "install", "--user", "--break-system-packages", wheel)
    return project.path("~/.local/bin/dcg")


def pipx(project, wheel):
    # On its own, pipx would fetch the newest pip.
    project.env["PIPX_DISABLE_SHARED_LIBS_AUTO_UPGRADE"] = "1"
    succeed(project, SCRIPTS / "pipx", "install", "--force", wheel)
    return project.path("~/.local/bin/dcg")


def uv_tool(project, wheel):
    succeed(project, SCRIPTS / "uv", "tool", "install", "--no-index", "--python", PYTHON, wheel)
    return project.path("~/.local/bin/dcg")


def reason(project, gate, command, **env):
    """Why the hook denies, when an agent gives it no more than a home."""
    assignments = [f"{name}={value}" for name, value in {"HOME": project.home, "PATH": "", **env}.items()]
    done = project.run(["env", "-i", *assignments, gate], input=json.dumps(project.payload(command)))
    assert done.returncode == 0, done.stderr
    return done.stdout and json.loads(done.stdout)["hookSpecificOutput"]["permissionDecisionReason"]


@pytest.mark.parametrize("install", [pip, pip_user, pipx, uv_tool])
def test_it_denies_when_installed_and_when_upgraded(stranger, wheel, tmp_path, install):
    gate = install(stranger, wheels.older(wheel, tmp_path))
    # The first call finds Python through its script and builds the database; the second goes by that.
    for name in ("dcg/__init__.py", "click.py", "yaml.py", "re.py", "sitecustomize.py", "usercustomize.py"):
        stranger.write(name, "raise SystemExit('stood in')")
    hostile = dict.fromkeys(("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE"), stranger.root)
    for _ in range(2):
        assert wheels.OLD_WORDING in reason(stranger, gate, "git reset --hard", PYTHONNOUSERSITE=1, **hostile)
    assert reason(stranger, gate, "git status", PATH=os.path.dirname(shutil.which("git"))) == ""
    for path in [stranger.path("dcg/__init__.py"), *stranger.root.glob("*.py")]:
        path.unlink()

    assert install(stranger, wheel) == gate
    upgraded = reason(stranger, gate, "git reset --hard")
    assert "core.git:reset-hard" in upgraded
    assert wheels.OLD_WORDING not in upgraded
    assert "heredoc.ruby" in reason(stranger, gate, "ruby -e 'FileUtils.rm_rf(\"src\")'")
    assert stranger.run([gate, "test", "git reset --hard"], env={"PATH": ""}).returncode == 1


def test_the_wheel_names_no_folder_of_the_machine_that_built_it(wheel):
    private = [ROOT, Path.home() / ".cargo", Path.home() / ".rustup", "registry/src/"]
    pattern = re.compile("|".join(re.escape(str(path)) for path in private).encode())
    with zipfile.ZipFile(wheel) as archive:
        built = [name for name in archive.namelist() if "/builtin/" not in name]
        assert [name for name in built if pattern.search(archive.read(name))] == []


def test_the_wheel_holds_every_file_of_the_package(wheel):
    source = ROOT / "python"
    wanted = {
        path.relative_to(source).as_posix()
        for path in source.rglob("*.*")
        if path.is_file() and path.suffix not in (".py", ".pyc", ".so", ".pyd")
    }
    with zipfile.ZipFile(wheel) as archive:
        assert wanted - set(archive.namelist()) == set()


def test_every_crate_comes_from_crates_io():
    sources = set(re.findall(r'^source = "(.*)"', (ROOT / "Cargo.lock").read_text(), re.M))
    assert [source.rpartition("/")[2] for source in sources] == ["crates.io-index"]
