"""Reports the values of a step."""

from __future__ import annotations

from zsdl_compare import equals_anything
from zsdl_host import Failure
from zsdl_values import Copier, export, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Stands for a variable that has no value yet.
UNBOUND = object()


def sighting(mode: str, values: Any, run: Any) -> dict[str, Any]:
    view = run.view
    if view == "steps":
        return {"values": [{**as_shown(value), **as_written(value, run)} for value in values]}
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
    """Like ==, except that a tuple equals a list of the same items, at any depth of sequences."""
    if type(expected) in (list, tuple) and isinstance(actual, (list, tuple)):
        return bool(actual == expected) or (len(actual) == len(expected) and all(map(equal, expected, actual)))
    return bool(actual == expected)


def with_doubts(actual: Any) -> dict[str, Any]:
    """Exports a value, with the details that a tolerance or `--update` needs."""
    copier = Copier()
    seen = export(actual, copier)
    if "opaque" in seen:
        return {**seen, "numeric": export(actual, Copier(as_floats=True)).get("value")}
    try:
        return {**seen, "inexact": not copier.met_nan and not equal(seen["value"], actual)}
    except Exception:
        return {**seen, "inexact": True}


def as_shown(value: Any) -> dict[str, Any]:
    """Adds how Python prints the data, which distinguishes an OrderedDict from a dict."""
    if value is UNBOUND:
        return {"opaque": ""}
    seen = with_doubts(value)
    if "value" not in seen:
        return seen
    try:
        return {**seen, "shown": show(value), "inexact": bool(seen["inexact"] or seen["value"] != value)}
    except Exception:
        return {**seen, "shown": show(value), "inexact": True}


def as_written(value: Any, run: Any) -> dict[str, Any]:
    """Adds an expression that builds the value, unless zsdl can write that from its data."""
    if value is None or value is UNBOUND or type(value) in (bool, int, float, str, bytes):
        return {}
    from zsdl_literals import literal

    return literal(value, run.library, run.names)
