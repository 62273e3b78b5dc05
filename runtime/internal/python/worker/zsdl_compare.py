"""Compares an expected value with the actual one."""

from __future__ import annotations

from zsdl_main import Failure, equal
from zsdl_values import export, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from zsdl_main import Reply

MAX_SHOWN = 256 << 10
INFINITY = float("inf")


def judge(expected: Any, actual: Any, tolerance: float = 0.0, about: str = "") -> Reply | None:
    """Returns None for a plain pass. `about` says which of several comparisons this is."""
    try:
        if not matches(expected, actual, tolerance):
            return mismatch(expected, actual, about)
    except Exception as error:
        raise Failure(f"the result cannot be compared with ==: {type(error).__name__}: {show(error, str)}") from None
    if equals_anything(actual):
        return {"passed": True, "warning": f"the result, of type {type(actual).__name__}, is equal to anything"}
    return None


def matches(expected: Any, actual: Any, tolerance: float) -> bool:
    if isinstance(actual, (list, tuple)) and isinstance(expected, (list, tuple)):
        return equal(expected, actual) or near(list(expected), list(actual), tolerance)
    return equal(expected, actual) or near(expected, actual, tolerance)


def near(expected: Any, actual: Any, tolerance: float) -> bool:
    """Is ==, except that NaN matches NaN and numbers may differ by the tolerance."""
    kind = type(expected)
    if kind in (list, tuple) and isinstance(actual, kind):
        return len(actual) == len(expected) and all(near(*pair, tolerance) for pair in zip(expected, actual))
    if kind is dict and isinstance(actual, dict):
        return actual.keys() == expected.keys() and all(near(expected[key], actual[key], tolerance) for key in expected)
    if kind in (int, float) and type(actual) is not bool and hasattr(type(actual), "__float__"):
        try:
            if expected != expected:
                return bool(actual != actual)
            if tolerance > 0 and abs(expected) != INFINITY:
                return bool(abs(float(actual) - expected) <= tolerance * max(1, abs(expected)))
        except (OverflowError, TypeError):
            return False
    return bool(actual == expected)


def equals_anything(actual: Any) -> bool:
    try:
        return bool(actual == object())
    except Exception:
        return False


def mismatch(expected: Any, actual: Any, about: str) -> Reply:
    if isinstance(actual, tuple) and type(expected) is list:
        actual = list(actual)
    shown = export(actual, MAX_SHOWN)
    wanted = export(expected, 32 * MAX_SHOWN)
    return {
        **shown,
        "expected": wanted.get("value", wanted.get("opaque")),
        "about": about,
        "inexact": "value" in shown and not matches(shown["value"], actual, 0.0),
    }
