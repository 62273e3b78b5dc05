"""Says what a step saw."""

from __future__ import annotations

from zsdl_host import Failure
from zsdl_values import Copier, export, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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
    if "value" not in seen:
        return seen
    return {**seen, "shown": show(value), "inexact": seen["inexact"] or seen["value"] != value}
