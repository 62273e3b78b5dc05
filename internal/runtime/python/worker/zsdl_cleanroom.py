"""Loads a reimplementation, and stops it from importing the original package."""

from __future__ import annotations

import builtins
import os
import sys

from zsdl_host import Failure, blocked, import_module, mistakes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STDLIB = os.path.dirname(os.__file__)
bootstrap: Any = sys.modules["_frozen_importlib"]
import_by_name = bootstrap._gcd_import
path_finder = sys.modules["_frozen_importlib_external"].PathFinder


class BlockedImportError(Failure, ImportError):
    def __init__(self, name: str) -> None:
        super().__init__(f"the clean room blocks the import of {name}")
        mistakes.remove(self)  # Code that catches it and answers by itself has used no original.


def within(name: str, package: str) -> bool:
    return name == package or name.startswith(package + ".")


def is_standard(file: str) -> bool:
    return file.startswith(("<frozen ", STDLIB)) and "site-packages" not in file


class Guard:
    """Stands in each way to import a module.

    A finder is never asked for what the interpreter has loaded already, such as io or os.
    The standard library cannot do without those, so it alone may still import them.
    """

    def __init__(self, folder: str, package: str, original: str) -> None:
        self.folder, self.package, self.original = folder, package, original

    def check(self, name: str) -> None:
        if not within(name, self.package) and (within(name, self.original) or within(name, "_" + self.original)):
            raise BlockedImportError(name)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        self.check(name)
        if name != self.package:
            return None
        spec = path_finder.find_spec(name, [self.folder], target)
        if spec is None:  # Another finder might offer the original.
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec

    def statement(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        by_interpreter = fromlist == []
        if by_interpreter or is_standard(sys._getframe(1).f_code.co_filename):
            return import_module(name, globals, locals, fromlist, level)
        names = [name, *(f"{name}.{member}" for member in fromlist or ())] if level == 0 else []
        return self.attempt(names, import_module, name, globals, locals, fromlist, level)

    def by_name(self, name: str, package: str | None = None, level: int = 0) -> Any:
        return self.attempt([name] if level == 0 else [], import_by_name, name, package, level)

    def attempt(self, names: list[str], load: Any, *args: Any) -> Any:
        """Imports, and notes a refusal that reaches the clean room. The standard library gets over some itself."""
        try:
            for name in names:
                self.check(name)
            return load(*args)
        except BlockedImportError as refusal:
            blocked.append(refusal)
            raise


def enter(folder: str, module: str, original: str) -> None:
    import_module("io")  # Python 3.14 starts without it, and its standard library needs it as much as before.
    guard = Guard(folder, module.partition(".")[0], original)
    for name in [name for name in sys.modules if within(name, guard.package)]:
        del sys.modules[name]
    sys.path.insert(0, folder)
    sys.meta_path.insert(0, guard)
    vars(builtins)["__import__"] = guard.statement
    bootstrap._gcd_import = guard.by_name
