"""Runs a client on a terminal until it shows a text, and prints what it showed.

Usage: terminal.py TEXT CLIENT...
"""

import os
import re
import select
import subprocess
import sys
import time

PATIENCE = 60
# Clients ask for the cursor's place and the kind of terminal, and wait.
ANSWERS = {b"\x1b[6n": b"\x1b[1;1R", b"\x1b[c": b"\x1b[?62c"}
CONTROLS = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(\a|\x1b\\)")


def watch(wanted, argv):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (50, 200))
    env = os.environ | {"TERM": "xterm-256color"}
    client = subprocess.Popen(argv, stdin=theirs, stdout=theirs, stderr=theirs, env=env)
    received, shown, deadline = b"", "", time.monotonic() + PATIENCE
    while wanted not in shown and client.poll() is None and time.monotonic() < deadline:
        if select.select([ours], [], [], 0.2)[0]:
            received += (chunk := os.read(ours, 65536))
            os.write(ours, b"".join(answer for question, answer in ANSWERS.items() if question in chunk))
            shown = re.sub(" +", " ", CONTROLS.sub(" ", received.decode(errors="replace")))
    client.kill()
    return shown


if __name__ == "__main__":
    print(watch(sys.argv[1], sys.argv[2:]))
