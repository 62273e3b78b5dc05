"""Says what a step saw."""

from __future__ import annotations

from zsdl_host import Failure
from zsdl_values import Copier, export, order, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_LITERAL = 1 << 16


def sighting(mode: str, values: list[Any], view: str) -> dict[str, Any]:
    if view == "steps":
        return {"values": [as_shown(value) for value in values]}
    if mode != "compare" or view == "data":
        return {"values": [export(value, Copier(as_data=view == "data")) for value in values]}
    actual, expected = values
    try:
        is_equal = equal(expected, actual)
    except Exception as error:
        raise Failure(f"the result cannot be compared with ==: {type(error).__name__}: {show(error, str)}") from None
    if is_equal:
        warning = f"the result, of type {type(actual).__name__}, is equal to anything; compare one of its attributes"
        return {"equal": True, "values": [{"warning": warning} if equals_anything(actual, expected) else {}, {}]}
    return {"values": [with_doubts(actual), export(expected)]}


def equal(expected: Any, actual: Any) -> bool:
    """Is ==, except that a tuple equals a list of the same items, inside sequences too."""
    if type(expected) in (list, tuple) and isinstance(actual, (list, tuple)):
        return bool(actual == expected) or (len(actual) == len(expected) and all(map(equal, expected, actual)))
    return bool(actual == expected)


def equals_anything(actual: Any, expected: Any) -> bool:
    """Looks only as deep as the expected value goes."""
    try:
        if type(expected) is dict and isinstance(actual, dict):
            return any(equals_anything(actual[key], item) for key, item in expected.items())
        if type(expected) in (list, tuple) and isinstance(actual, (list, tuple)):
            return any(map(equals_anything, actual, expected))
        return bool(actual == object())
    except Exception:
        return False


def with_doubts(actual: Any) -> dict[str, Any]:
    """Exports a value, with what a tolerance or an update needs to know of it."""
    copier = Copier()
    seen = export(actual, copier)
    if "opaque" in seen:
        return {**seen, "numeric": export(actual, Copier(as_floats=True)).get("value")}
    try:
        return {**seen, "inexact": not copier.met_nan and not equal(seen["value"], actual)}
    except Exception:
        return {**seen, "inexact": True}


def as_shown(value: Any) -> dict[str, Any]:
    """Adds how Python prints data, which tells an OrderedDict from a dict."""
    seen = with_doubts(value)
    if "value" in seen:
        return {**seen, "shown": show(value), "inexact": seen["inexact"] or seen["value"] != value}
    copier = Copier()
    copier.budget = MAX_LITERAL
    try:
        copy, text = literal(value, copier)
        return {**seen, "literal": text if copy == value else ""}
    except Exception:
        return seen


def literal(value: Any, copier: Copier) -> tuple[Any, str]:
    """Returns a copy and its text in steps, which unlike data have sets, and keys of any type."""
    copier.spend(1)
    if isinstance(value, dict):
        entries = [(literal(key, copier), literal(item, copier)) for key, item in value.items()]
        text = ", ".join(f"{key[1]}: {item[1]}" for key, item in entries)
        return {key[0]: item[0] for key, item in entries}, "{" + text + "}"
    if not value or not isinstance(value, (set, frozenset, list, tuple)):
        copy = copier.copy(value)
        return copy, repr(copy)
    is_sequence = isinstance(value, (list, tuple))
    copies, texts = zip(*(literal(item, copier) for item in (value if is_sequence else sorted(value, key=order))))
    text = ", ".join(texts)
    if isinstance(value, tuple):
        return copies, f"({text},)" if len(copies) == 1 else f"({text})"
    return (list(copies), f"[{text}]") if is_sequence else (set(copies), "{" + text + "}")
