"""Notes the files that the target loads, so that zsdl can run it again when one is saved."""

from __future__ import annotations

import sys
from os import O_RDWR, O_WRONLY, fsdecode, remove, stat
from os.path import abspath, join
from time import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

EVENTS = frozenset(("compile", "ctypes.dlopen", "exec", "import", "open", "os.rename"))


class Follower:
    """Listens to audit events, which unlike sys.modules also report a module that failed to load."""

    def __init__(self, bases: list[str]) -> None:
        self.bases = tuple(join(base, "") for base in bases)
        self.new: set[str] = set()
        # These were reported already, or are the target's own output.
        self.done: set[str] = set()

        def hear(event: str, args: tuple[Any, ...]) -> None:
            if event in EVENTS:
                self.note(event, args)

        sys.addaudithook(hear)

    def note(self, event: str, args: tuple[Any, ...]) -> None:
        try:
            name = args[0].co_filename if event == "exec" else args[0 if event in ("open", "ctypes.dlopen") else 1]
            if fsdecode(name).startswith("<"):
                return
            path = abspath(fsdecode(name))
        except (AttributeError, OSError, TypeError, ValueError):
            return  # The event names no file.
        if event == "os.rename" or (event == "open" and args[2] & (O_WRONLY | O_RDWR)):
            self.done.add(path)
        elif event != "open" or (path.startswith(self.bases) and "__pycache__" not in path):
            self.new.add(path)

    def take(self) -> list[str]:
        """Returns the files that were not reported before."""
        files = [*(self.new - self.done)]
        self.new.clear()
        self.done.update(files)
        for path in files:
            drop_recent_bytecode(path)
        return files


def drop_recent_bytecode(path: str) -> None:
    """Python checks cached bytecode by size and whole seconds, so it could miss a second save within one second."""
    try:
        if path.endswith(".py") and abs(time() - stat(path).st_mtime) < 2:
            remove(sys.modules["_frozen_importlib_external"].cache_from_source(path))
    except (KeyError, NotImplementedError, OSError, ValueError):
        return
