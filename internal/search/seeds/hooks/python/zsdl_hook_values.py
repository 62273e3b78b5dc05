"""Writes Python values as expressions of steps."""

from __future__ import annotations

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

MAX_TEXT = 4000
MAX_DEPTH = 12
UNSPELLABLE = "something that steps cannot spell"
TOO_LARGE = "a very large or circular argument"
# The name of an object whose making was thinned out. Its calls go with it, and are not counted as skipped.
THINNED = "_"
# The repr of these classes is a call that makes an equal value.
WRITTEN_BY_REPR = {"decimal.Decimal", "fractions.Fraction", "uuid.UUID", "pathlib.PurePosixPath"}
DATE_FIELDS = ("year", "month", "day")
TIME_FIELDS = ("hour", "minute", "second", "microsecond")


class Unstatable(Exception):
    """Says why steps cannot write a value. The message completes "calls with"."""


class Writer:
    """Writes the values of one call."""

    def __init__(self, library: str, name_of: Callable[[Any], str | None]) -> None:
        self.library = library
        self.name_of = name_of
        self.imports: list[str] = []
        self.room = MAX_TEXT

    def arguments(self, args: Any, options: dict[str, Any], depth: int = 0) -> str:
        parts = [self.value(item, depth) for item in args]
        for key, item in options.items():
            text = self.value(item, depth)
            parts.append(f"{key}={text}" if key.isidentifier() else f"**{{{key!r}: {text}}}")
        return ", ".join(parts)

    def value(self, value: Any, depth: int = 0) -> str:
        kind = type(value)
        if kind is str or kind is bytes:
            self.spend(len(value) + 3)
            return repr(value)
        if kind is int:
            self.spend(value.bit_length() // 3 + 3)
            return repr(value)
        self.spend(MAX_TEXT if depth > MAX_DEPTH else 4)
        if value is None or kind is bool:
            return repr(value)
        if kind is float:
            return repr(value).replace("inf", "1e999") if value == value else "builtins.float('nan')"
        depth += 1
        if kind is list:
            return f"[{self.arguments(value, {}, depth)}]"
        if kind is tuple:
            return f"({self.arguments(value, {}, depth)}{',' * (len(value) == 1)})"
        if kind is dict:
            return "{" + ", ".join(f"{self.value(k, depth)}: {self.value(v, depth)}" for k, v in value.items()) + "}"
        if kind is set or kind is frozenset:
            items = "{" + ", ".join(sorted(self.value(item, depth) for item in value)) + "}" if value else ""
            return items if items and kind is set else f"builtins.{kind.__name__}({items})"
        name = self.name_of(value)
        if name == THINNED:
            raise Unstatable("")
        return name or self.standard(value, depth)

    def can_write(self, value: Any) -> bool:
        try:
            Writer(self.library, self.name_of).value(value)
        except Unstatable:
            return False
        return True

    def key(self, key: Any) -> str:
        """Writes what stands between the brackets of a subscript."""
        if type(key) is not slice:
            return self.value(key)
        parts = (key.start, key.stop) if key.step is None else (key.start, key.stop, key.step)
        return ":".join("" if part is None else self.value(part) for part in parts)

    def spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise Unstatable(TOO_LARGE)

    def dotted(self, path: str) -> str:
        module, _, name = path.partition(".")
        if module == self.library:
            return f"lib.{name}"
        if module != "builtins" and module not in self.imports:
            self.imports.append(module)
        return path

    def standard(self, value: Any, depth: int) -> str:
        """Writes a value of the standard library as the call that makes it."""
        path = path_of(type(value))
        if path in WRITTEN_BY_REPR:
            self.spend(len(repr(value)))
            return self.dotted(path) + "(" + repr(value).partition("(")[2]
        if path == "datetime.timezone" and value is type(value).utc:
            return self.dotted("datetime.timezone.utc")
        recipe = recipe_for(path, value)
        if recipe:
            return f"{self.dotted(recipe[0])}({self.arguments(recipe[1], recipe[2], depth)})"
        if path in ("builtins.type", "builtins.builtin_function_or_method"):
            if any(value is builtin for builtin in vars(builtins).values()):
                return f"builtins.{value.__name__}"
            if path == "builtins.type" and path_of(value) in WRITTEN_BY_REPR | {"collections.OrderedDict"}:
                return self.dotted(path_of(value))
        raise Unstatable(self.reason(value, path))

    def reason(self, value: Any, path: str) -> str:
        if "mock" in path.lower():
            return "a mock"
        if isinstance(value, type):
            return "a class that is not the library's"
        if path.startswith(("io.", "tempfile.", "socket.")):
            return "an open file"
        if hasattr(type(value), "__next__"):
            return "an iterator"
        if any(path_of(base).startswith(self.library + ".") for base in type(value).__mro__):
            return "an object that no recorded call made"
        return "a function" if callable(value) else "an object that is not the library's"


def path_of(kind: type) -> str:
    """Returns the public name of a class: `_io.StringIO` is `io.StringIO`."""
    module = str(kind.__module__).lstrip("_").partition("._")[0]
    return f"{module}.{kind.__name__}"


def fields_that_are_set(value: Any, *names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names if getattr(value, name)}


def recipe_for(path: str, value: Any) -> tuple[str, list[Any], dict[str, Any]] | None:
    """Returns the function, arguments and keywords that make a value."""
    if path in ("builtins.bytearray", "builtins.memoryview"):
        return path, [bytes(value)], {}
    if path == "builtins.complex":
        return path, [value.real, value.imag], {}
    if path in ("builtins.range", "builtins.slice"):
        return path, [value.start, value.stop] + [value.step] * (value.step not in (1, None)), {}
    if path in ("builtins.list_iterator", "builtins.tuple_iterator", "builtins.range_iterator"):
        _, (items,), *position = value.__reduce__()
        return "builtins.iter", [items[position[0] if position else 0 :]], {}
    if path in ("io.StringIO", "io.BytesIO") and not value.closed:
        unread = value.getvalue()[value.tell() :]
        return path, [unread] if unread else [], {}
    if path == "datetime.date":
        return path, [getattr(value, field) for field in DATE_FIELDS], {}
    if path in ("datetime.datetime", "datetime.time"):
        fields = [getattr(value, field) for field in DATE_FIELDS + TIME_FIELDS if hasattr(value, field)]
        return path, fields if value.microsecond else fields[:-1], fields_that_are_set(value, "tzinfo", "fold")
    if path == "datetime.timedelta":
        return path, [], fields_that_are_set(value, "days", "seconds", "microseconds")
    if path == "datetime.timezone":
        return path, [value.utcoffset(None)], {}
    if path == "re.Pattern":
        flags = value.flags & ~int(sys.modules["re"].UNICODE)
        return "re.compile", [value.pattern, flags] if flags else [value.pattern], {}
    if path == "time.struct_time":
        return path, [tuple(value)], {}
    if path == "array.array":
        return path, [value.typecode, value.tolist()], {}
    if path == "collections.deque":
        return path, [list(value)], {} if value.maxlen is None else {"maxlen": value.maxlen}
    if path in ("collections.OrderedDict", "collections.Counter"):
        return path, [dict(value)], {}
    if path in ("pathlib.PosixPath", "pathlib.WindowsPath"):
        return "pathlib.Path", [value.as_posix()], {}
    return None
