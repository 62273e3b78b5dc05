"""Explains exceptions and names that do not resolve."""

from __future__ import annotations

import builtins
import sys

from zsdl_host import Failure, blocked, import_module, invoke, mistakes, step_files
from zsdl_values import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

MAX_FRAMES = 20
MAX_CAUSES = 4
MAX_NAMES = 5000
COUNT_WORDS = (" takes ", " missing ", " expected ")
KEYWORD_WORDS = ("keyword argument", "multiple values for", "given by name", "positional-only argument")
VARARGS, VARKEYWORDS = 0x4, 0x8
HIDDEN_FILES = ("<zsdl_", "<frozen importlib", "<builtin>/frozen")


class UnknownNameError(Failure):
    def __init__(self, message: str, name: str, owner: Any) -> None:
        super().__init__(message)
        self.name = name
        try:
            self.known = [known for known in dir(owner)[:MAX_NAMES] if type(known) is str]
        except Exception:
            self.known = []


def submodule(owner: Any, name: str, missing: AttributeError) -> Any:
    """Imports a submodule that is not yet an attribute of its package."""
    if isinstance(owner, type(sys)) and hasattr(owner, "__path__"):
        full_name = f"{owner.__name__}.{name}"
        try:
            invoke(import_module, (full_name,), {})
            return sys.modules[full_name]
        except Exception as error:
            if not isinstance(error, ModuleNotFoundError) or error.name != full_name:
                raise Failure(f"{full_name} did not load: {summary(error)}") from error
    raise UnknownNameError(show(missing, str) or f"there is no attribute {name!r}", name, owner) from missing


def not_loaded(error: BaseException) -> dict[str, Any]:
    is_missing = isinstance(error, ModuleNotFoundError) and not isinstance(error, Failure)
    missing = getattr(error, "name", None) if is_missing else None
    return {"fault": describe(error), "missing": missing, "executable": sys.executable}


def describe(error: BaseException) -> dict[str, Any]:
    """Converts an exception to a fault."""
    if not isinstance(error, Failure):
        return {**raised(error), "trace": trace(error)}
    fault: dict[str, Any] = {"cause": "unbound", "message": str(error)}
    source = error if frames(error) else error.__cause__
    if source is not None and frames(source):
        fault["trace"] = trace(source)
    if isinstance(error, UnknownNameError):
        fault.update(unknown=error.name, known=error.known)
    return fault


def raised(error: BaseException) -> dict[str, Any]:
    """Says what the judge needs to tell a rejection from a crash."""
    classes = [kind.__name__ for kind in type(error).__mro__]
    if isinstance(error, SyntaxError) and any(map(is_importing, entries(error))):
        classes.append("ModuleNotLoaded")
    return {
        "cause": "raised",
        "message": "raised " + summary(error),
        "classes": classes,
        "wrong_arity": has_wrong_arity(error),
    }


def note_caught(sightings: list[dict[str, Any]], step: int, error: BaseException) -> None:
    """Reports an exception that a step caught by a base class. One of each kind is enough in a loop."""
    fault = raised(error)
    earlier = [seen.get("raised", {}) for seen in sightings if seen["step"] == step]
    if not any({**other, "message": fault["message"]} == fault for other in earlier):
        sightings.append({"step": step, "equal": True, "values": [{}], "raised": fault})


def unmasked(error: BaseException) -> BaseException:
    """An exception that follows a blocked import may be that refusal in disguise."""
    return blocked[0] if blocked and not isinstance(error, Failure) else error


def entries(error: BaseException) -> list[TracebackType]:
    found, entry = [], error.__traceback__
    while entry is not None:
        found.append(entry)
        entry = entry.tb_next
    return found


def instruction(entry: TracebackType) -> int:
    return entry.tb_frame.f_code.co_code[entry.tb_lasti]


def is_importing(entry: TracebackType) -> bool:
    """Tells whether a frame was importing. An import statement leaves no frame of its own."""
    try:
        exec("import nothing", {"__builtins__": {}})  # This fails at the instruction whose number each version changes.
    except ImportError as sample:
        if instruction(entry) == instruction(entries(sample)[-1]):
            return True
    return entry.tb_frame.f_code.co_name == "_gcd_import"


def has_wrong_arity(error: BaseException) -> bool:
    """Tells whether a call's arguments did not fit the signature, as opposed to the function refusing its input."""
    if type(error) is not TypeError:
        return False
    message = show(error, str)
    is_counted = "argument" in message and "must be" not in message and any(word in message for word in COUNT_WORDS)
    is_named_wrongly = any(words in message for words in KEYWORD_WORDS)
    if not (is_counted or is_named_wrongly):
        return False
    call, inner = last_call(error)
    if not inner:
        return True
    # Behind a decorator, or where **kwargs are passed on, the complaint comes from deeper.
    # It must then be about the plan's own call.
    if is_named_wrongly:
        words = message.replace("'", " ").replace('"', " ").split()
        return any(keyword in words for keyword in call.get("kwargs") or extra_keywords(inner[0]))
    is_about_callee = message.partition("() ")[0].rpartition(".")[2] == getattr(call.get("f"), "__name__", None)
    return is_about_callee or all(is_wrapper(frame.f_code) for frame in inner)


def last_call(error: BaseException) -> tuple[dict[str, Any], list[Any]]:
    """Returns the arguments of invoke, if it made the plan's last call, and the library's frames below that call."""
    call: dict[str, Any] = {}
    inner: list[Any] = []
    for entry in entries(error):
        frame, code = entry.tb_frame, entry.tb_frame.f_code
        if code is invoke.__code__ or code.co_filename in step_files:
            call, inner = frame.f_locals if code is invoke.__code__ else {}, []
        elif not code.co_filename.startswith(HIDDEN_FILES):
            inner.append(frame)
    return call, inner


def extra_keywords(frame: Any) -> list[str]:
    """Returns the names in a frame's **kwargs."""
    code = frame.f_code
    at = code.co_argcount + code.co_kwonlyargcount + bool(code.co_flags & VARARGS)
    given = frame.f_locals.get(code.co_varnames[at]) if code.co_flags & VARKEYWORDS else None
    return list(given) if type(given) is dict else []


def is_wrapper(code: Any) -> bool:
    """Tells whether a function has the shape of a decorator's: a closure or a __call__ that takes *args."""
    wraps = code.co_name == "__call__" or any(name != "__class__" for name in code.co_freevars)
    return wraps and bool(code.co_flags & VARARGS)


def as_expected(error: BaseException, name: str, line: int) -> BaseException:
    """Withdraws the failure for a missing attribute in a function of the steps, if a `raises` expects exactly that."""
    if name != "AttributeError" or not isinstance(error, UnknownNameError):
        return error
    if error.line == line or error not in mistakes:
        return error
    mistakes.remove(error)
    return error.__cause__ or error


def test(error: BaseException, name: str, text: str, module: Any, given: Any) -> dict[str, bool]:
    """Says whether an exception is of the class that a step names, and holds its text.

    given is what the first name is bound to.
    """
    for part in name.split(".")[1:]:
        given = getattr(given, part, None)
    known = len(mistakes)
    is_given = isinstance(given, (type, tuple)) and isinstance(error, given)
    has_class = not isinstance(error, Failure) and (is_given or is_named(error, name, module))
    del mistakes[known:]  # Failing to find the class is not the plan's mistake.
    try:
        return {"has_class": has_class, "has_text": not text or text in str(error)}
    except Exception:
        return {"has_class": has_class, "has_text": False}


def is_named(error: BaseException, name: str, module: Any) -> bool:
    for kind in type(error).__mro__[:-1]:
        if name in (kind.__name__, kind.__qualname__, f"{kind.__module__}.{kind.__qualname__}"):
            return True
    return any(isinstance(error, kind) for kind in reexports(name, module))


def reexports(name: str, module: Any) -> list[type]:
    """Looks for the class in the module, among the builtins, and by importing."""
    first, *rest = name.split(".")
    found = []
    for owner in (module, builtins, None) if rest else (module, builtins):
        try:
            if owner is None:
                value = sys.modules.get(first) or invoke(import_module, (first,), {})
            else:
                value = getattr(owner, first)
            for part in rest:
                value = getattr(value, part) if hasattr(value, part) else submodule(value, part, AttributeError())
        except Exception:
            continue
        if isinstance(value, type) and issubclass(value, BaseException):
            found.append(value)
    return found


def class_name(kind: type) -> str:
    return kind.__qualname__ if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__qualname__}"


def summary(error: BaseException) -> str:
    message = show(error, str)
    return class_name(type(error)) + (f": {message}" if message else "")


def last_line(error: BaseException, names: dict[str, Any]) -> int:
    """Returns the innermost line of a plan's code that an exception came through, or 0."""
    line = 0
    for entry in entries(error):
        if entry.tb_frame.f_globals is names and entry.tb_frame.f_code.co_filename in step_files:
            line = entry.tb_lineno
    return line


def frames(error: BaseException) -> list[tuple[str, int, str]]:
    """Lists the frames of the target and of the steps' functions, without the worker's or the import system's."""
    found = []
    for entry in entries(error):
        code = entry.tb_frame.f_code
        is_top = code.co_filename in step_files and code.co_name == "<module>"
        if code is not invoke.__code__ and not is_top and not code.co_filename.startswith(HIDDEN_FILES):
            found.append((code.co_filename, entry.tb_lineno, code.co_name))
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
