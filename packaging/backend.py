"""maturin's build backend, with the gate and the packs put in place first.

maturin builds either an extension or a binary. dcg needs both in one wheel.
The gate follows maturin's `--target` and `--profile`, as in `pip wheel . -C build-args="--target TRIPLE"`.
"""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import left_out
import maturin
import stage_packs
from maturin import (
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]

ROOT = Path(__file__).resolve().parent.parent
# By a part of the target's name.
STATIC = {
    # A dynamic loader, and relocating at start, each cost more than judging a command does.
    "-linux-": [
        *("-C", "target-feature=+crt-static", "-C", "relocation-model=static"),
        *("-C", f"link-arg=-T{ROOT / 'rust/gate/hot.ld'}"),
    ],
    # Python brings its own copy of the C runtime, so the system may have none for the gate.
    # The deepest nesting that dcg follows needs the stack that other systems give a program.
    "-windows-msvc": ["-C", "target-feature=+crt-static", "-C", f"link-arg=/STACK:{8 << 20}"],
    "-windows-gnu": ["-C", "target-feature=+crt-static", "-C", f"link-arg=-Wl,--stack,{8 << 20}"],
}


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: Any = None) -> str:
    target = _stage(config_settings)
    name = str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))
    left_out.leave_out(Path(wheel_directory, name), target)
    return name


def build_editable(wheel_directory: str, config_settings: Any = None, metadata_directory: Any = None) -> str:
    _stage(config_settings)
    return str(maturin.build_editable(wheel_directory, config_settings, metadata_directory))


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    _clear_scripts()
    return str(maturin.build_sdist(sdist_directory, config_settings))


def _stage(config_settings: Any) -> str:
    """Gives the target."""
    if shutil.which("cargo") is None:
        from puccinialin import setup_rust

        os.environ.update(setup_rust())
    stage_packs.stage()
    _hide_crate_folders()
    target, profile = _asked_for(config_settings)
    triple = target or _host()
    static = next((flags for system, flags in STATIC.items() if system in triple), [])
    musl = _musl_twin(triple)
    gate = (musl and _build_gate(profile, musl, static)) or _build_gate(profile, target, static)
    if gate is None and static:
        print("warning: trying again without a static C library; dcg will start more slowly", file=sys.stderr)
        gate = _build_gate(profile, target, [])
    if gate is None:
        sys.exit("the dcg executable could not be built")
    shutil.copy(gate, _clear_scripts())
    return triple


def _asked_for(config_settings: Any) -> tuple[str | None, str]:
    """The gate's target, if one is named, and its profile."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--target", default=os.environ.get("CARGO_BUILD_TARGET"))
    parser.add_argument("--profile", default="release")
    asked, _ = parser.parse_known_args(maturin.get_maturin_pep517_args(config_settings))
    return asked.target, "gate" if asked.profile == "release" else asked.profile


def _host() -> str:
    described = _cargo("--version", "--verbose").stdout.decode()
    return next((line.split()[1] for line in described.splitlines() if line.startswith("host:")), "")


def _hide_crate_folders() -> None:
    """Panic messages name source files, which would put the builder's home and registry in the wheel."""
    described = _cargo("metadata", "--locked", "--format-version", "1")
    described.check_returncode()
    crates = [crate for crate in json.loads(described.stdout)["packages"] if crate["source"]]
    folders = sorted({Path(crate["manifest_path"]).parent.parent for crate in crates})
    encoded = os.environ.get("CARGO_ENCODED_RUSTFLAGS")
    flags = encoded.split("\x1f") if encoded else os.environ.get("RUSTFLAGS", "").split()
    flags += [flag for folder in folders if (flag := f"--remap-path-prefix={folder}=crates") not in flags]
    os.environ["CARGO_ENCODED_RUSTFLAGS"] = "\x1f".join(flags)


def _clear_scripts() -> Path:
    scripts = ROOT / "wheel-data/scripts"
    shutil.rmtree(scripts, ignore_errors=True)
    scripts.mkdir(parents=True)
    return scripts


def _musl_twin(target: str) -> str | None:
    """musl's twin of a glibc target, if it can be had.

    At start glibc asks the processor dozens of questions, and in a virtual machine each one traps.
    """
    if "-linux-gnu" not in target:
        return None
    target = target.replace("-linux-gnu", "-linux-musl")
    if rustup := shutil.which("rustup"):
        with contextlib.suppress(subprocess.TimeoutExpired):
            subprocess.run([rustup, "target", "add", target], cwd=ROOT, timeout=120, check=False)
    return target


def _build_gate(profile: str, target: str | None, flags: list[str]) -> str | None:
    options = ["--locked", "--package=dcg-gate", "--message-format=json-render-diagnostics"]
    options += [f"--profile={profile}", *([f"--target={target}"] if target else [])]
    built = _cargo("rustc", *options, "--", *flags)
    executables = [json.loads(line).get("executable") for line in built.stdout.splitlines()]
    return next(filter(None, reversed(executables)), None) if built.returncode == 0 else None


def _cargo(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    cargo = shutil.which("cargo") or "cargo"
    return subprocess.run([cargo, *arguments], cwd=ROOT, stdout=subprocess.PIPE, check=False)
