"""Starts the worker from sources in the environment, out of the target's reach.

The worker's modules are in neither sys.modules nor sys.path, and have their own copy of
the builtins. So a target cannot see them, shadow them or patch what they use.
"""

import builtins
import os
import sys

PREFIX = "ZSDL_PYTHON_"

if sys.hexversion < 0x03080000:
    sys.exit("zsdl needs Python 3.8 or later")

Module = type(sys)
# The sources are UTF-8, whatever the locale by which Python has decoded the environment.
keys = [key for key in os.environ if key.startswith(PREFIX)]
sources = {key[len(PREFIX) :].lower(): os.fsencode(os.environ.pop(key)) for key in keys}
modules = dict(sys.modules)
real_import = builtins.__import__
private_builtins = globals()["__builtins__"] = dict(vars(builtins))

# The real __future__ is a file to find and read, where only this name is asked of it.
modules["__future__"] = Module("__future__")
vars(modules["__future__"])["annotations"] = None


def private_import(name: str, *context: object) -> object:
    if name in sources:
        code = compile(sources.pop(name), f"<{name}>", "exec")
        modules[name] = Module(name)
        vars(modules[name])["__builtins__"] = private_builtins
        exec(code, vars(modules[name]))
    if name in modules and "." not in name:
        return modules[name]
    return real_import(name, *context)  # type: ignore[arg-type]


private_builtins["__import__"] = private_import

if sys.implementation.name == "pypy":
    # PyPy gives no module builtins of its own, so there the worker's modules are in plain sight.
    class Finder:
        def find_spec(self, name: str, *_: object) -> object:
            is_ours = name.startswith("zsdl_") and (name in sources or name in modules)
            return modules["_frozen_importlib"].ModuleSpec(name, self) if is_ours else None

        def create_module(self, spec: object) -> object:
            return private_import(vars(spec)["name"])

        def exec_module(self, module: object) -> None:
            """create_module has run it."""

    sys.meta_path.insert(0, Finder())  # type: ignore[arg-type]

if sources.pop("role") == b"forker":
    for part in ("zsdl_main", "zsdl_steps", "zsdl_helpers", "zsdl_sightings", "zsdl_faults", "zsdl_forker"):
        private_import(part)
    modules["zsdl_forker"].fork_workers()
elif os.name == "nt":
    private_import("zsdl_windows")
private_import("zsdl_main")
modules["zsdl_main"].serve()
