"""Says what a step saw."""

from __future__ import annotations

from zsdl_host import Failure
from zsdl_values import Copier, export, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def sighting(mode: str, values: list[Any]) -> dict[str, Any]:
    if mode != "compare":
        return {"values": [export(value) for value in values]}
    actual, expected = values
    try:
        is_equal = equal(expected, actual)
    except Exception as error:
        raise Failure(f"the result cannot be compared with ==: {type(error).__name__}: {show(error, str)}") from None
    if is_equal:
        warning = f"the result, of type {type(actual).__name__}, is equal to anything"
        return {"equal": True, "values": [{"warning": warning} if equals_anything(actual) else {}, {}]}
    return {"values": [with_doubts(actual), export(expected)]}


def equal(expected: Any, actual: Any) -> bool:
    """Is ==, except that a tuple equals a list of the same items."""
    if isinstance(actual, tuple) and type(expected) is list:
        expected = tuple(expected)
    elif isinstance(actual, list) and type(expected) is tuple:
        expected = list(expected)
    return bool(actual == expected)


def equals_anything(actual: Any) -> bool:
    try:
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
