"""Loads a reimplementation, and keeps the original package from it."""

from __future__ import annotations

import sys

from zsdl_main import Failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class BlockedImportError(Failure, ImportError):
    pass


def within(name: str, package: str) -> bool:
    return name == package or name.startswith(package + ".")


class Guard:
    """The first finder on sys.meta_path."""

    def __init__(self, folder: str, package: str, blocked: list[str]) -> None:
        self.folder, self.package, self.blocked = folder, package, blocked
        self.path_finder = sys.modules["_frozen_importlib_external"].PathFinder

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if within(name, self.package):
            return self.path_finder.find_spec(name, path or [self.folder], target)
        if any(within(name, package) for package in self.blocked):
            raise BlockedImportError(f"the clean room blocks the import of {name}")
        return None


def enter(folder: str, module: str, original: str) -> None:
    package = module.partition(".")[0]
    blocked = [original, "_" + original]
    sys.path.insert(0, folder)
    sys.meta_path.insert(0, Guard(folder, package, blocked))
    # What the interpreter has loaded already would not be asked of a finder.
    for name, loaded in list(sys.modules.items()):
        if any(within(name, hidden) for hidden in [package, *blocked]):
            del sys.modules[name]
            parent, _, child = name.rpartition(".")
            if parent in sys.modules and getattr(loaded, "__name__", None) == name:
                vars(sys.modules[parent]).pop(child, None)
