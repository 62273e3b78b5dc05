"""Changes one part of an answer, in a copy; see internal/lang/wrong."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

MOST_PARTS = 12
MOST_KEYS = 6
MAX_DEPTH = 3


def variants(answer: Any, is_new: bool) -> dict[str, Any]:
    """If is_new is set, the answer is a newly constructed object, whose attributes may be only internal state."""
    found: dict[str, Any] = {}
    try:
        for part, changed in changes(answer, 0, is_new):
            found[part] = changed
            if len(found) == MOST_PARTS:
                break
    except Exception:
        return found  # A type that cannot be rebuilt has no further parts.
    return found


def changes(value: Any, depth: int, is_new: bool = False) -> Iterator[tuple[str, Any]]:
    def inside(step: str, item: Any, rebuild: Callable[[Any], Any]) -> Iterator[tuple[str, Any]]:
        for part, changed in changes(item, depth + 1) if depth < MAX_DEPTH else ():
            yield step + part, rebuild(changed)

    kind = type(value)
    if kind is bool:
        yield "", not value
    elif isinstance(value, (float, complex)):
        yield "", value + max(1, abs(value)) / 8 if value - value == 0 else 0.0
    elif hasattr(kind, "__float__") and hasattr(kind, "__add__"):
        yield "", value + 1
    elif isinstance(value, (str, bytes, bytearray)):
        yield from text_changes(value)
    elif isinstance(value, tuple) and hasattr(kind, "_fields"):
        for name, item in zip(kind._fields[:MOST_KEYS], value):
            yield from inside(f".{name}", item, lambda new, name=name: value._replace(**{name: new}))  # type: ignore[attr-defined,misc]
    elif isinstance(value, (list, tuple)):
        items = list(value)
        if kind in (list, tuple):
            yield ":length", kind(items[:-1] if items else [0])
        if items:
            yield from inside("[0]", items[0], lambda new: kind([new, *items[1:]]))
        if len(items) > 1:
            yield from inside("[-1]", items[-1], lambda new: kind([*items[:-1], new]))
    elif kind in (set, frozenset):
        yield ":length", kind(sorted(value, key=repr)[:-1] if value else [0])
    elif isinstance(value, dict):
        for key in list(value)[:MOST_KEYS]:
            yield from inside(f"[{key!r:.40}]", value[key], lambda new, key=key: replaced(value, key, new))  # type: ignore[misc]
    elif hasattr(kind, "__next__") and kind.__module__ in ("builtins", "itertools"):
        yield "[0]", with_first_changed(value)
    elif has_fields(value, is_new):
        for name in [name for name in vars(value) if name[:1] != "_"][:MOST_KEYS]:
            yield from inside(f".{name}", vars(value)[name], lambda new, name=name: clone(value, name, new))  # type: ignore[misc]


def text_changes(text: Any) -> Iterator[tuple[str, Any]]:
    """Changes the first and the last character that is not white space, since checks often trim that."""
    one, two = ("1", "2") if isinstance(text, str) else (b"1", b"2")
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    for part, at in ((":start", start), (":end", end - 1)) if end else ((":end", len(text)),):
        yield part, text[:at] + (two if text[at : at + 1] == one else one) + text[at + 1 :]


def replaced(mapping: Any, key: Any, item: Any) -> Any:
    changed = mapping.copy()
    changed[key] = item
    return changed


def with_first_changed(items: Iterator[Any]) -> Iterator[Any]:
    for first in items:
        yield next(changes(first, 1), ("", 0))[1]
        yield from items
        return
    yield 0


def has_fields(value: Any, is_new: bool) -> bool:
    kind = type(value)
    is_plain = kind.__new__ is object.__new__ and hasattr(value, "__dict__") and not hasattr(kind, "__del__")  # type: ignore[comparison-overlap]
    return is_plain and (not is_new or hasattr(kind, "__dataclass_fields__"))


# The original of each clone. Calls receive the original, so that they never act on a changed attribute.
originals: dict[int, tuple[Any, Any]] = {}


def clone(original: Any, name: str, item: Any) -> Any:
    copy = object.__new__(type(original))
    vars(copy).update({**vars(original), name: item})
    originals[id(copy)] = (original, copy)
    return copy


def original(value: Any) -> Any:
    return originals.get(id(value), (value,))[0]
