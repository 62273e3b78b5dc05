"""Explains exceptions and names that do not resolve."""

from __future__ import annotations

import sys

from zsdl_main import Failure, import_module, invoke
from zsdl_values import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from zsdl_main import Reply

MAX_FRAMES = 20
MAX_CAUSES = 4
MAX_NAMES = 5000


class UnknownNameError(Failure):
    def __init__(self, message: str, name: str, owner: Any) -> None:
        super().__init__(message)
        self.name = name
        try:
            self.known = [known for known in dir(owner)[:MAX_NAMES] if type(known) is str]
        except Exception:
            self.known = []


def submodule(owner: Any, name: str, missing: AttributeError) -> Any:
    """Imports what a package lacks as an attribute."""
    if isinstance(owner, type(sys)) and hasattr(owner, "__path__"):
        full_name = f"{owner.__name__}.{name}"
        try:
            invoke(import_module, (full_name,), {})
            return sys.modules[full_name]
        except Exception as error:
            if not isinstance(error, ModuleNotFoundError) or error.name != full_name:
                raise Failure(f"{full_name} did not load: {summary(error)}") from error
    raise UnknownNameError(show(missing, str) or f"there is no attribute {name!r}", name, owner) from missing


def not_found(error: ModuleNotFoundError) -> Reply:
    if isinstance(error, Failure) or not error.name:
        return explain(error)
    return {**explain(error), "missing": error.name, "executable": sys.executable}


def explain(error: BaseException) -> Reply:
    if not isinstance(error, Failure):
        return {"message": "raised " + summary(error), "trace": trace(error)}
    reply: Reply = {"message": str(error), "unbound": True}
    source = error if frames(error) else error.__cause__
    if source is not None and frames(source):
        reply["trace"] = trace(source)
    if isinstance(error, UnknownNameError):
        reply.update(unknown=error.name, known=error.known)
    return reply


def class_name(kind: type) -> str:
    return kind.__qualname__ if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__qualname__}"


def summary(error: BaseException) -> str:
    message = show(error, str)
    return class_name(type(error)) + (f": {message}" if message else "")


def frames(error: BaseException) -> list[tuple[str, int, str]]:
    """Lists the target's frames, without the worker's or the import system's."""
    found = []
    entry = error.__traceback__
    while entry is not None:
        code = entry.tb_frame.f_code
        if code is not invoke.__code__ and not code.co_filename.startswith(("<zsdl_", "<frozen importlib")):
            found.append((code.co_filename, entry.tb_lineno, code.co_name))
        entry = entry.tb_next
    return found


def trace(error: BaseException, depth: int = 0) -> str:
    """Prints as the traceback module does; importing that would change what the target sees."""
    lines = []
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    if cause is not None and depth < MAX_CAUSES and frames(cause):
        lines += [trace(cause, depth + 1), "", "That led to:", ""]
    stack = frames(error)
    if not stack and not lines:
        return ""
    lines.append("Traceback (most recent call last):")
    if len(stack) > MAX_FRAMES:
        lines.append(f"  [{len(stack) - MAX_FRAMES} earlier frames]")
    for file, number, function in stack[-MAX_FRAMES:]:
        lines += [f'  File "{file}", line {number}, in {function}', *source_line(file, number)]
    return "\n".join([*lines, summary(error)])


def source_line(file: str, number: int) -> list[str]:
    try:
        with open(file, "rb") as source:
            for at, line in enumerate(source, start=1):
                if at == number:
                    return ["    " + line.strip()[:200].decode("utf-8", "replace")]
    except (OSError, ValueError):
        return []
    return []
