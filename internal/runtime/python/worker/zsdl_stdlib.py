"""Imports for the worker's own use."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def borrow(name: str) -> Any:
    """Imports from the standard library, whatever shadows it, and leaves no trace for a target to find."""
    path, modules = sys.path[:], sys.modules.copy()
    home = os.path.dirname(os.__file__)
    sys.path[:] = [entry for entry in path if entry == home or os.path.basename(entry) in ("lib-dynload", "DLLs")]
    for known, module in modules.items():
        file = getattr(module, "__file__", None)
        if isinstance(file, str) and not file.startswith((home, *sys.path)):
            del sys.modules[known]
    try:
        return __import__(name)
    finally:
        sys.path[:] = path
        sys.modules.update(modules)
        for added in sys.modules.keys() - modules.keys():
            del sys.modules[added]
