"""Lists the public names of a module, class or value."""

from __future__ import annotations

from zsdl_stdlib import borrow
from zsdl_values import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def public_names(owner: Any) -> list[tuple[str, str, str, str]]:
    """Returns the name, kind, signature and documentation of each."""
    inspect = borrow("inspect")
    exported = getattr(owner, "__all__", None) if inspect.ismodule(owner) else None
    symbols = []
    for name in sorted(set(exported or (name for name in dir(owner) if not name.startswith("_")))):
        try:
            value = getattr(owner, name)
        except Exception:
            continue
        if exported or not is_imported(inspect, owner, value):
            symbols.append((str(name), *describe(inspect, value)))
    return symbols


def is_imported(inspect: Any, owner: Any, value: Any) -> bool:
    """Tells a module that the owner merely uses from its own submodules."""
    return bool(
        inspect.ismodule(value) and inspect.ismodule(owner) and not value.__name__.startswith(owner.__name__ + ".")
    )


def describe(inspect: Any, value: Any) -> tuple[str, str, str]:
    tests = {"module": inspect.ismodule, "class": inspect.isclass, "function": callable}
    kind = next((kind for kind, test in tests.items() if test(value)), "value")
    if kind == "value" and not inspect.isdatadescriptor(value):
        return kind, "", ""
    try:
        signature = show(inspect.signature(value), str)
    except Exception:
        signature = ""
    return kind, signature, show(inspect.getdoc(value) or "", str)
