"""How the worker reaches into the interpreter. Every other part may import this one."""

import builtins
import sys

# Calls are made from a frame in __main__, which is what eval(), vars() and warnings see.
invoke = eval("lambda f, args, kwargs: f(*args, **kwargs)", vars(sys.modules["__main__"]))
import_module = builtins.__import__
# What to undo when a plan ends.
cleanups: list = []  # type: ignore[type-arg]


class Failure(Exception):
    """A step cannot be carried out. This is never the exception that a plan expects."""
