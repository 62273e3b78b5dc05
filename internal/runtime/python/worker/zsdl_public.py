"""Gives a function that is called its public name, which is the one that internal/lang/outline lists."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Module = type(sys)
DATA = (type(None), bool, int, float, str, bytes, list, tuple, dict, set, frozenset)


class Public:
    def __init__(self, library: Any) -> None:
        self.library = library
        self.top = getattr(library, "__name__", "").partition(".")[0]
        self.functions: dict[str, Any] = {}
        self.classes: dict[type, str] = {}
        exported = getattr(library, "__all__", None)
        for name in exported or dir(library):
            try:
                value = getattr(library, name)
            except Exception:
                continue
            is_error = isinstance(value, type) and issubclass(value, BaseException)
            if callable(value) and not is_error and name[:1] != "_" and (exported or is_own(value, self.top)):
                self.functions[name] = value
                if isinstance(value, type):
                    self.classes.setdefault(value, name)
        self.names = {id(value): name for name, value in self.functions.items()}

    def method(self, kind: type, name: str) -> str | None:
        """Names a method after the last public class that has it, so that an inherited one counts once."""
        home = next((base for base in kind.__mro__ if name in vars(base)), kind)
        if name[:1] == "_" or (home.__module__ == "builtins" and home not in self.classes):
            return None
        for base in reversed(kind.__mro__):
            if base in self.classes and home in base.__mro__:
                return f"{self.classes[base]}.{name}"
        is_own = str(kind.__module__).lstrip("_").partition(".")[0] == self.top
        return f"{kind.__name__}.{name}" if is_own else None

    def name(self, callee: Any, owner: Any, attribute: str, path: list[str] | None) -> str | None:
        """Uses the path from the library to the callee, if the plan has one."""
        if path and len(path) == 1:
            return path[0] if path[0][:1] != "_" else None
        if attribute and not isinstance(owner, Module):
            found = self.method(owner if isinstance(owner, type) else type(owner), attribute)
            if found or type(owner) in DATA or isinstance(owner, type):
                return found
        if path and not any(step[:1] == "_" for step in path):
            return ".".join(path)
        return self.names.get(id(callee))


def is_own(value: Any, top: str) -> bool:
    """Returns false for a name that the package only imports from another public module."""
    home = str(getattr(value, "__module__", None) or top).partition(".")[0]
    return home == top or (home[:1] == "_" and home != "__future__") or home not in sys.modules
