"""Writes a value as an expression of steps that builds it, to fill a blank."""

from __future__ import annotations

import sys

from zsdl_values import NotDataError, order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_LENGTH = 1 << 16
# In steps, these names take precedence over the library's.
HELPERS = "lib builtins len list sorted str repr type matches spy read write exists".split()
DATES = {
    "date": ("year", "month", "day"),
    "time": ("hour", "minute", "second", "microsecond"),
    "datetime": ("year", "month", "day", "hour", "minute", "second", "microsecond"),
}


class Writer:
    def __init__(self, library: Any, variables: dict[str, Any]) -> None:
        self.library, self.variables = library, variables
        self.imports: list[str] = []
        self.budget = MAX_LENGTH

    def name(self, kind: type) -> str:
        """Returns the shortest expression by which steps can name a class."""
        first, *rest = kind.__qualname__.split(".")

        def is_at(owner: Any) -> bool:
            for name in (first, *rest):
                owner = getattr(owner, name, None)
            return owner is kind

        if self.variables.get(kind.__name__) is kind:
            return str(kind.__name__)
        if kind.__module__ == "builtins":
            return "builtins." + first
        if is_at(self.library):
            return "lib." * (first in HELPERS or first in self.variables) + kind.__qualname__
        top = kind.__module__.partition(".")[0]
        module = top if is_at(sys.modules.get(top)) else kind.__module__
        is_hidden = top in HELPERS or getattr(self.library, top, sys.modules.get(top)) is not sys.modules.get(top)
        if not is_at(sys.modules.get(module)) or self.variables.get(top, sys.modules[top]) is not sys.modules[top]:
            raise NotDataError
        if is_hidden and top not in self.variables:
            return f"builtins.__import__({module!r}){module[len(top) :]}.{kind.__qualname__}"
        if top not in self.variables and module not in self.imports:
            self.imports.append(module)
        return f"{module}.{kind.__qualname__}"

    def call(self, value: Any, *args: Any, **kwargs: Any) -> str:
        parts = [*map(self.write, args), *(f"{key}={self.write(item)}" for key, item in kwargs.items())]
        return f"{self.name(type(value))}({', '.join(parts)})"

    def write(self, value: Any) -> str:
        self.budget -= 1
        kind = type(value)
        if self.budget < 0:
            raise NotDataError
        if hasattr(type(kind), "__members__"):
            is_named = kind.__members__.get(value.name) is value
            return f"{self.name(kind)}.{value.name}" if is_named else self.call(value, value.value)
        if kind.__module__ == "numpy":
            return self.write(value.tolist()) if value.ndim else self.call(value, value.item())
        if value is None or isinstance(value, (bool, int, str, bytes, bytearray, float, complex)):
            return self.scalar(value)
        if isinstance(value, dict):
            return "{" + ", ".join(f"{self.write(key)}: {self.write(item)}" for key, item in value.items()) + "}"
        if isinstance(value, (set, frozenset)):
            items = sorted(value, key=order)
            if isinstance(value, frozenset) or not items:
                return self.call(value, *([items] if items else ()))
            return "{" + ", ".join(map(self.write, items)) + "}"
        if isinstance(value, (list, tuple)):
            text = ", ".join(map(self.write, value))
            return f"[{text}]" if isinstance(value, list) else f"({text},)" if len(value) == 1 else f"({text})"
        return self.instance(value)

    def scalar(self, value: Any) -> str:
        if value != value:
            raise NotDataError  # Nothing equals NaN.
        if isinstance(value, (float, complex)):
            return repr(value + 0).replace("inf", "1e999")
        text = repr(bytes(value) if isinstance(value, bytearray) else value)
        self.budget -= len(text)
        if type(value) not in (type(None), bool, int, str, bytes, bytearray):
            raise NotDataError
        return text

    def instance(self, value: Any) -> str:
        kind = type(value)
        home = kind.__module__.lstrip("_")
        if hasattr(kind, "__dataclass_fields__") and kind.__dataclass_params__.eq:
            fields = [field for field in kind.__dataclass_fields__.values() if field._field_type.name == "_FIELD"]
            return self.call(value, **{field.name: getattr(value, field.name) for field in fields if field.init})
        if home == "datetime":
            return self.date(value)
        is_spelt = home in ("decimal", "uuid", "ipaddress") or home.startswith("pathlib")
        if is_spelt and kind(str(value)) == value:
            return self.call(value, str(value))
        if home == "fractions":
            return self.call(value, value.numerator, value.denominator)
        if home == "zoneinfo":
            return self.call(value, value.key)
        if kind is range:
            return self.call(value, value.start, value.stop, value.step)
        if kind.__name__ == "deque":
            return self.call(value, list(value))
        if value is Ellipsis:
            return "..."
        if isinstance(value, type):
            return self.name(value)
        raise NotDataError

    def date(self, value: Any) -> str:
        name = type(value).__name__
        if name == "timezone":
            return self.call(value, value.utcoffset(None)) if value.utcoffset(None) else self.name(type(value)) + ".utc"
        if name == "timedelta":
            parts = {unit: getattr(value, unit) for unit in ("days", "seconds", "microseconds")}
            return self.call(value, **{unit: count for unit, count in parts.items() if count})
        numbers = [getattr(value, part) for part in DATES[name]]
        while len(numbers) > 3 and not numbers[-1]:
            numbers.pop()
        keywords = {key: getattr(value, key) for key in ("tzinfo", "fold") if getattr(value, key, None)}
        return self.call(value, *numbers, **keywords)


def literal(value: Any, library: Any, variables: dict[str, Any]) -> dict[str, Any]:
    """Returns the `literal` and `imports` of a value, or nothing."""
    writer = Writer(library, variables)
    try:
        return {"literal": writer.write(value), "imports": writer.imports}
    except Exception:
        return {}
