"""Write rust/gate/hot.ld from the functions that ordinary calls run. Linux only, and it needs valgrind.

FILE holds a command on each line, or JSON Lines with `command`. No command is run. The installed gate must
have its symbols: `CARGO_PROFILE_RELEASE_STRIP=false pip install .`
"""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from side_by_side import read_rows
from support.project import DCG, Project
from turns import edit

TARGET = Path(__file__).parent.parent / "rust/gate/hot.ld"
SCRIPT = """\
/* Written by benches/hot_code.py. The code of ordinary calls stands together, to take few page faults.
   A name that is missing or out of date costs only time. */
SECTIONS {{
  .text.hot : {{
    *crt1.o(.text .text.*) *libc.a:*(.text .text.*)
{}  }}
}} INSERT BEFORE .text;
"""
SAMPLE = 150
LEAST_SHARE = 0.025


def functions_run(project: Project, payload: dict[str, object]) -> set[str]:
    """As patterns, without the hashes that differ from one build to the next."""
    profile = project.home / "profile"
    valgrind = ["valgrind", "--tool=callgrind", "--demangle=no", f"--callgrind-out-file={profile}"]
    project.run([*valgrind, DCG, "--agent", "claude-code"], input=json.dumps(payload))
    names = re.findall(r"(?m)^c?fn=\(\d+\) (_ZN[\w$.]+|_R\w+)", profile.read_text())
    return {re.sub(r"17h\w{16}E.*|(?<=Cs)[^\W_]+(?=_)|(?<=B)[^\W_]{1,2}(?=_)", "*", name) for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    rows = read_rows(parser.parse_args().file)
    rows = rows[:: len(rows) // SAMPLE + 1]
    with Project.scratch_root() as scratch:
        project = Project.create(scratch)
        project.prompt()
        project.hook("ls")
        project.write("new.txt")
        runs = Counter(
            name for row in rows for name in functions_run(project, project.payload(row["command"]))
        )
        usual = {name for name, count in runs.items() if count >= LEAST_SHARE * len(rows)}
        for name in ("README.md", "new.txt"):
            usual |= functions_run(project, edit(project, name))
    if not usual:
        sys.exit("the installed gate has no symbols")
    # What nearly every call runs comes first.
    names = sorted(usual, key=lambda name: (runs[name] < len(rows) / 2, name))
    TARGET.write_text(SCRIPT.format("".join(f"    *(.text*.{name})\n" for name in names)))


if __name__ == "__main__":
    main()
