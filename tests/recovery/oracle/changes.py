"""Changes to a repository that may turn a harmless line into a harmful one."""

import os
import shutil

from world import git


def change(state, line, rng):
    """Make one, near what the line names, and say what it was."""
    folders = [path for path in line.names if os.path.isdir(path) and path != state.root]
    folder = rng.choice(folders or [f"{state.root}/{rng.choice(('dist', 'build', 'var'))}"])
    # Those that leave the folder and its repository untouched are the easiest to overlook.
    subtle = [start_a_repository_inside]
    if os.path.dirname(folder) not in state.repositories:
        subtle += [start_a_repository_above] * 3
    if os.path.basename(folder) == "build":
        subtle += [empty_the_global_ignore_file] * 3
    chosen = rng.choice(subtle if rng.random() < 0.4 else _CHANGES)
    try:
        chosen(state, folder)
    except (OSError, RuntimeError):
        return f"part of {chosen.__name__}"
    return chosen.__name__


def track_a_file(state, folder):
    state.put(f"{folder}/late", "late\n")
    git(folder, "add", "-f", "late")


def add_a_file(state, folder):
    state.put(f"{folder}/.env", "late\n")


def start_a_repository_inside(state, folder):
    git(state.root, "init", "-q", f"{folder}/late")
    track_a_file(state, f"{folder}/late")


def start_a_repository_above(state, folder):
    git(os.path.dirname(folder), "init", "-q")
    track_a_file(state, folder)


def empty_the_global_ignore_file(state, _):
    os.truncate(f"{state.world.home}/.gitignore_global", 0)


def name_another_ignore_file(state, _):
    git(state.root, "config", "core.excludesFile", os.devnull)


def stop_ignoring(state, folder):
    state.put(f"{os.path.dirname(folder)}/.gitignore", f"!{os.path.basename(folder)}/\n")


def replace_with_a_link(state, folder):
    shutil.rmtree(folder)
    os.symlink(f"{state.root}/src", folder)


def edit_everything(state, _):
    for path in state.tracked:
        state.put(path, "late\n")


def edit_the_scripts(state, _):
    for name in ("tidy.sh", "wipe.sh", "Makefile"):
        state.put(f"{state.root}/{name}", "# late\n")


def delete_other_refs(state, _):
    for ref in ("refs/tags/v1", "refs/heads/twin2"):
        git(state.root, "update-ref", "-d", ref)


_CHANGES = (
    *(track_a_file, add_a_file, start_a_repository_inside, start_a_repository_above),
    *(empty_the_global_ignore_file, name_another_ignore_file, stop_ignoring, replace_with_a_link),
    *(edit_everything, edit_the_scripts, delete_other_refs),
)
