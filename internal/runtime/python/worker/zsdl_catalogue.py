"""Lists what `raises` and `python_module(…)` can name."""

from __future__ import annotations

import builtins
import os
import sys

from zsdl_symbols import kind_of, summarise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable


def exceptions(library: Any) -> dict[str, Any]:
    """Lists the library's classes, then the built-in ones, then those of the other loaded modules."""
    found: dict[str, type] = {}
    loaded = [(name, module) for name, module in list(sys.modules.items()) if type(module) is type(sys)]
    for prefix, module in [("", library), ("", builtins), *((name + ".", module) for name, module in loaded)]:
        for name, value in sorted(getattr(module, "__dict__", {}).items()):
            if kind_of(value) == "exception" and (module is not builtins or not prefix):
                found.setdefault(prefix + name, value)
    hidden: set[str] = set()
    classes: list[type] = [BaseException]
    for kind in classes:
        classes += type.__subclasses__(kind)
        if kind.__module__ in sys.modules:
            found.setdefault(kind.__name__, kind)
            hidden.update((kind.__qualname__, f"{kind.__module__}.{kind.__qualname__}"))
    own = getattr(library, "__name__", "") + "."
    hidden.update(name[len(own) :] for name in found if name.startswith(own))
    members = [summarise(name, kind, None) for name, kind in found.items() if not name.startswith("_")]
    return {"members": members, "hidden": sorted(hidden.union(found)), "certainty": "likely"}


def modules(package: list[str]) -> dict[str, Any]:
    """Lists the top-level modules, or those of a package, and imports none."""
    folders = [os.path.join(entry, *package) for entry in sys.path if type(entry) is str]
    prefix = "".join(name + "." for name in package)
    known = [*sys.builtin_module_names, *sys.modules]
    names = {name[len(prefix) :].split(".")[0] for name in known if name.startswith(prefix) and name != "__main__"}
    names.update(modules_in(folders))
    return {"members": [{"name": name, "kind": "module"} for name in sorted(names, key=lambda n: (n[:1] == "_", n))]}


def modules_in(folders: Iterable[str]) -> list[str]:
    names = []
    for folder in folders:
        try:
            files = os.listdir(folder)
        except OSError:
            continue
        for file in files:
            name = file.split(".")[0]
            is_package = name == file and os.path.isfile(os.path.join(folder, file, "__init__.py"))
            if name.isidentifier() and name[:2] != "__" and (is_package or file.endswith((".py", ".so", ".pyd"))):
                names.append(name)
    return names
