"""Converts a target's values into data that is small and safe to send."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 8 << 20
MAX_DEPTH = 200
MAX_TEXT = 2000
ITEM_SIZE = 8
VIEWS = {"builtins." + name for name in ("range", "dict_keys", "dict_values", "dict_items")} | {"collections.deque"}


class NotDataError(Exception):
    """No spec could state the value."""


class TooLargeError(NotDataError):
    pass


class Copier:
    """Copies data into the exact built-in types, within a budget of bytes."""

    def __init__(self, as_floats: bool = False, as_data: bool = False) -> None:
        """If as_floats is set, an object that float() accepts counts as that number. For as_data, see `convert`."""
        self.as_data = as_data
        self.budget, self.as_floats, self.met_nan = MAX_BYTES, as_floats, False

    def spend(self, size: int) -> None:
        self.budget -= size
        if self.budget < 0:
            raise TooLargeError

    def copy(self, value: Any, depth: int = 0) -> Any:
        self.spend(ITEM_SIZE)
        kind = type(value)
        if depth > MAX_DEPTH:
            raise NotDataError
        if value is None or kind is bool:
            return value
        if issubclass(kind, int):
            self.spend(int.bit_length(value) // 4)
            return int.__add__(value, 0)
        if issubclass(kind, float):
            self.met_nan = self.met_nan or float.__ne__(value, value)
            return float.__mul__(value, 1.0)
        if issubclass(kind, str):
            self.spend(len(value))
            return "".join((value, ""))
        if issubclass(kind, (bytes, bytearray)):
            self.spend(len(value))
            return b"".join((value, b""))
        if issubclass(kind, (list, tuple)):
            items = [self.copy(item, depth + 1) for item in value]
            return items if issubclass(kind, list) else tuple(items)
        if issubclass(kind, dict) and all(isinstance(key, str) for key in value):
            return {self.copy(key): self.copy(item, depth + 1) for key, item in value.items()}
        if self.as_floats and hasattr(kind, "__float__"):
            return float(value)
        if self.as_data:
            return self.convert(value, depth + 1)
        raise NotDataError

    def convert(self, value: Any, depth: int) -> Any:
        """Converts sets, other dicts, dates, decimals and dataclasses to the form that they have in every language."""
        names = {f"{kind.__module__}.{kind.__name__}" for kind in type(value).__mro__}
        if isinstance(value, (set, frozenset)):
            return sorted((self.copy(item, depth) for item in value), key=order)
        if isinstance(value, dict) or names & {"collections.abc.Mapping", "builtins.mappingproxy"}:
            entries = {key_text(self.copy(key, depth)): self.copy(item, depth) for key, item in value.items()}
            if len(entries) == len(value):
                return entries
        elif names & {"datetime.date", "datetime.time"}:
            return self.copy(value.isoformat())
        elif "decimal.Decimal" in names:
            return self.copy(str(value))
        elif hasattr(type(value), "__dataclass_fields__"):
            fields = [name for name, field in value.__dataclass_fields__.items() if field._field_type.name == "_FIELD"]
            return {name: self.copy(getattr(value, name), depth) for name in fields}
        elif hasattr(type(value), "__next__") or names & VIEWS:
            return [self.copy(item, depth) for item in value]
        raise NotDataError


def key_text(key: Any) -> str:
    """Returns the text that a spec uses for a key that is not a string."""
    if key is None or isinstance(key, bool):
        return {None: "null", True: "true", False: "false"}[key]
    if not isinstance(key, (str, int, float)):
        raise NotDataError
    return str(key)


def order(item: Any) -> tuple[int, Any]:
    """Puts numbers first, then text, then the rest."""
    if type(item) in (int, float):
        return 0, item
    return (1, item) if type(item) is str else (2, repr(item))


def export(value: Any, copier: Copier | None = None) -> dict[str, Any]:
    """Returns {"value": data}, or {"opaque": text} for what is not data."""
    try:
        return {"value": (copier or Copier()).copy(value)}
    except TooLargeError:
        return {"opaque": f"<a value of type {type(value).__name__}, too large to show>"}
    except Exception:
        return {"opaque": show(value), "type": type(value).__name__}


def show(value: Any, printer: Any = repr) -> str:
    try:
        text = "".join((printer(value), ""))
    except BaseException as error:
        return f"<a value of type {type(value).__name__} whose {printer.__name__}() raised {type(error).__name__}>"
    return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "\u2026"
