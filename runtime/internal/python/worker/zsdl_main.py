"""Answers zsdl's requests about one Python module.

Requests and replies are marshalled tuples in the frames of runtime/internal/worker.
Only what a passing call needs is in this file, since compiling it delays every run.
The other zsdl_* modules are compiled when they are first imported.
"""

from __future__ import annotations

import builtins
import sys
from marshal import dumps, loads
from os import _exit, close, dup2, getcwd, getpid, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Step = tuple[Any, ...]
    Reply = dict[str, Any]

ATTRIBUTE, CALL, INDEX, CALL_IF_CALLABLE = range(4)
OUTPUT_MARK = b"\x1e\x00zsdl\x00\x1f"

# Calls are made from a frame in __main__, which is what eval(), vars() and warnings see.
invoke = eval("lambda f, args, kwargs: f(*args, **kwargs)", vars(sys.modules["__main__"]))
import_module = builtins.__import__
stdlib_file = sys.modules["encodings"].__file__


class Failure(Exception):
    """Fails an invariant, and is never the exception that it expects."""


class Chain:
    """Follows steps from a value, and notes those whose value was not callable."""

    def __init__(self) -> None:
        self.uncalled: list[int] = []

    def follow(self, value: Any, steps: list[Step]) -> Any:
        for index, (kind, *operands) in enumerate(steps):
            if kind == ATTRIBUTE:
                value = attribute(value, operands[0])
            elif kind == INDEX:
                value = value[operands[0]]
            elif callable(value):
                value = invoke(value, *operands)
            elif kind == CALL:
                raise Failure(f"a value of type {type(value).__name__} cannot be called")
            else:
                self.uncalled.append(index)
        return value


def attribute(owner: Any, name: str) -> Any:
    try:
        return getattr(owner, name)
    except AttributeError as error:
        import zsdl_failures

        return zsdl_failures.submodule(owner, name, error)


def equal(expected: Any, actual: Any) -> bool:
    if isinstance(actual, tuple) and type(expected) is list:
        expected = tuple(expected)
    elif isinstance(actual, list) and type(expected) is tuple:
        expected = list(expected)
    return bool(actual == expected)


class Library:
    def __init__(self) -> None:
        self.module: Any = None
        self.chain = Chain()

    def load(self, name: str, bases: list[str], cleanroom: str, blocked: str) -> Reply:
        if sys.path[:1] == [""]:
            sys.path[0] = getcwd()
        sys.path += [base for base in bases if base not in sys.path]
        if cleanroom:
            import zsdl_cleanroom

            zsdl_cleanroom.enter(cleanroom, name, blocked)
        try:
            invoke(import_module, (name,), {})
        except ModuleNotFoundError as error:
            import zsdl_failures

            return zsdl_failures.not_found(error)
        self.module = sys.modules[name]
        names = getattr(self.module, "__dict__", {})
        facts = {"file": names.get("__file__"), "version": names.get("__version__")}
        return {
            **{key: fact for key, fact in facts.items() if type(fact) is str},
            "builtin": getattr(names.get("__spec__"), "origin", None) in ("built-in", "frozen"),
            "python": sys.version.split()[0],
            "stdlib": stdlib_file,
            "path": [entry for entry in sys.path if type(entry) is str],
        }

    def call_eq(self, steps: list[Step], expected: Any, tolerance: float) -> Reply | None:
        actual = self.chain.follow(self.module, steps)
        if type(actual) is type(expected) and actual == expected:
            return None
        import zsdl_compare

        return zsdl_compare.judge(expected, actual, tolerance)

    def answer(self, operation: str, operands: list[Any]) -> Reply | None:
        """Returns None for an invariant that passed with nothing to remark."""
        self.chain = Chain()
        try:
            if operation == "load":
                return self.load(*operands)
            if operation == "call_eq":
                reply = self.call_eq(*operands)
            else:
                import zsdl_operations

                reply = getattr(zsdl_operations, operation)(self, *operands)
        except BaseException as error:
            import zsdl_failures

            reply = zsdl_failures.explain(error)
        return reply and {**reply, "uncalled": self.chain.uncalled}


def shelter(descriptor: int) -> int:
    """Moves a descriptor out of the range that targets close and reuse."""
    for high in (730 + descriptor, 230 + descriptor):
        try:
            dup2(descriptor, high, inheritable=False)
        except OSError:
            continue
        close(descriptor)
        return high
    return descriptor


def serve() -> None:
    requests_fd, replies_fd, output_fd = map(shelter, (3, 4, 5))
    read = open(requests_fd, "rb").read
    streams: list[Any] = [sys.stdout, sys.stderr]
    for stream in streams:
        stream.reconfigure(line_buffering=True)
    library, pid = Library(), getpid()
    write(replies_fd, bytes(4))
    while header := read(4):
        operation, *operands = loads(read(int.from_bytes(header, "little")))
        reply = library.answer(operation, operands)
        if getpid() != pid:
            break  # The target forked, and only the parent may reply.
        for stream in streams:
            try:
                stream.flush()
            except (OSError, ValueError):
                continue  # The target closed it.
        payload = dumps(reply, 2)
        frame = len(payload).to_bytes(4, "little") + payload
        write(output_fd, OUTPUT_MARK)
        while frame:
            frame = frame[write(replies_fd, frame) :]
    _exit(0)
