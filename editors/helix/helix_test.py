"""Drives real Helix with this folder as its configuration: python3 helix_test.py HX. zsdl must be on PATH."""

from __future__ import annotations

import fcntl
import os
import pty
import re
import select
import shutil
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path
from typing import Callable

HERE = Path(__file__).resolve().parent
DEADLINE = 120


def drive(hx: str, spec: Path, env: dict[str, str]) -> None:
    terminal, inside = pty.openpty()
    fcntl.ioctl(inside, termios.TIOCSWINSZ, struct.pack("4H", 40, 160, 0, 0))
    editor = subprocess.Popen(
        [hx, spec.name], cwd=spec.parent, env=env, stdin=inside, stdout=inside, stderr=inside, start_new_session=True
    )
    shown = b""

    def wait(what: str, condition: Callable[[], bool]) -> None:
        nonlocal shown
        deadline = time.monotonic() + DEADLINE
        while not condition():
            if time.monotonic() > deadline:
                sys.exit(f"gave up waiting for {what}:\n{spec.read_text()}\n{shown[-2000:]!r}")
            if select.select([terminal], [], [], 0.1)[0]:
                shown += re.sub(rb"\x1b\[[0-9;?]*[a-zA-Z]", b"", os.read(terminal, 65536))

    try:
        wait("the diagnostic's mark", lambda: "●".encode() in shown)
        os.write(terminal, b"/fucntion\r a")
        wait("the fix", lambda: b"`function`" in shown and b"Change" in shown)
        os.write(terminal, b"\r")
        wait("the fixed text", lambda: os.write(terminal, b":w\r") > 0 and "function: ceil" in saved(spec))
        os.write(terminal, b"/^invariant\roadded\x1b")
        wait("normal mode", lambda: shown.rfind(b"NOR") > shown.rfind(b"INS") >= 0)
        os.write(terminal, b":w\r")
        wait("an indented line", lambda: ":\n  added\n" in saved(spec))
        spec.with_name("steps.zsdl").write_text("invariant a:\n  steps: |\n    def visit():\n      pass\n")
        os.write(terminal, b":open steps.zsdl\r/def\r:tree-sitter-highlight-name\r")
        wait("the colour of `def`", lambda: b"string, keyword" in shown)
    finally:
        editor.kill()
        editor.wait()


def saved(spec: Path) -> str:
    time.sleep(0.3)
    return spec.read_text() if spec.exists() else ""


def main(hx: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(HERE, Path(home, "helix"))
        folder = shutil.copytree(HERE.parent / "testdata", Path(home, "my specs"))
        env = {**os.environ, "XDG_CONFIG_HOME": home, "XDG_CACHE_HOME": home, "TERM": "xterm-256color", "NO_COLOR": "1"}
        health = subprocess.run([hx, "--health", "zsdl"], env=env, capture_output=True, text=True, check=True).stdout
        for part in ("Tree-sitter parser", "Highlight queries", "Indent queries"):
            if not re.search(part + ": .*✓", health):
                sys.exit(f"{part} is missing:\n{health}")
        drive(hx, folder / "typo.zspec.zsdl", env)
    print("ok    Helix colours and indents a spec, shows its diagnostic and applies the fix")


if __name__ == "__main__":
    main(sys.argv[1])
