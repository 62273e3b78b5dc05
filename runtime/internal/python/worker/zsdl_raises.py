"""Decides whether an exception is of the class that a spec names."""

from __future__ import annotations

import builtins
import sys

from zsdl_main import attribute, import_module, invoke

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_named(error: BaseException, name: str, module: Any) -> bool:
    for kind in type(error).__mro__[:-1]:
        if name in (kind.__name__, kind.__qualname__, f"{kind.__module__}.{kind.__qualname__}"):
            return True
    return any(isinstance(error, kind) for kind in reexports(name, module))


def reexports(name: str, module: Any) -> list[type]:
    """Looks for the class in the module, among the builtins, and by importing."""
    first, *rest = name.split(".")
    found = []
    for owner in (module, builtins, None):
        try:
            if owner is not None:
                value = getattr(owner, first)
            elif rest:
                value = sys.modules.get(first) or invoke(import_module, (first,), {})
            else:
                continue
            for part in rest:
                value = attribute(value, part)
        except Exception:
            continue
        if isinstance(value, type) and issubclass(value, BaseException):
            found.append(value)
    return found
