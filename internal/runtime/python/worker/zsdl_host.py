"""The worker's access to the interpreter. Every other module of the worker may import this one."""

from __future__ import annotations

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# The file of a plan's code, in tracebacks.
CODE_FILE = "<steps>"
# Under a debugger, the code has its spec's file name.
step_files = {CODE_FILE}

# Calls are made from a frame in __main__, which is what eval(), vars() and warnings see.
invoke = eval("lambda f, args, kwargs: f(*args, **kwargs)", vars(sys.modules["__main__"]))
import_module = builtins.__import__
# What to undo when a plan ends.
cleanups: list[Callable[[], Any]] = []
# Every Failure of this plan, since the library may catch one that a callback raises.
mistakes: list[Failure] = []
# The imports that a clean room was refused during this plan. It may have caught them.
blocked: list[Failure] = []


class Failure(Exception):
    """A step cannot be carried out. This is never the exception that a plan expects."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        frame: Any = sys._getframe()
        while frame and frame.f_code.co_filename not in step_files:
            frame = frame.f_back
        self.line = frame.f_lineno if frame else 0
        mistakes.append(self)


def is_same(actual: Any, expected: Any) -> bool:
    """Tells whether two values are built-in data with the same types and values throughout."""
    kind = type(expected)
    if type(actual) is not kind:
        return False
    if kind is str or kind is int:
        return actual == expected  # type: ignore[no-any-return]
    if actual is expected and kind in (list, tuple, dict):
        return True  # The value may contain itself.
    if kind is list or kind is tuple:
        return len(actual) == len(expected) and all(map(is_same, actual, expected))
    if kind is dict:
        return actual.keys() == expected.keys() and all(is_same(actual[key], expected[key]) for key in expected)
    return (expected is None or kind in (bool, float, bytes)) and bool(actual == expected)
