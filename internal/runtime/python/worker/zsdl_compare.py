"""Python's comparisons, extended with a tolerance and with arrays. A comparison that proves nothing is refused."""

from __future__ import annotations

from zsdl_host import Failure, is_same

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

MAX_DEPTH = 100
DATA = (bool, int, float, str, bytes, list, tuple, dict, set)
ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": lambda a, b: a < b,
    "<=": lambda a, b: a <= b,
    ">": lambda a, b: a > b,
    ">=": lambda a, b: a >= b,
}


def told(value: Any) -> Any:
    """Refuses a coroutine, and converts NumPy's boolean to Python's."""
    name = type(value).__name__
    if name == "coroutine":
        value.close()
        raise Failure("nothing can be told of a coroutine; write `await` before it")
    return bool(value) if name in ("bool", "bool_") else value


def relate(operator: str, left: Any, right: Any, tolerance: float, is_test: bool) -> Any:
    """If is_test is set, only the truth of the result matters, so arrays are compared by their shape and items."""
    if left is not right or operator not in ("is", "is not"):
        told(left), told(right)
    if operator in ("==", "!="):
        return equality(operator == "==", left, right, tolerance, is_test)
    if operator in ("in", "not in"):
        return is_in(left, right, tolerance) == (operator == "in")
    if operator in ("is", "is not"):
        return (left is right) == (operator == "is")
    return ordered(operator, left, right, tolerance if "=" in operator else 0)


def equality(is_wanted: bool, left: Any, right: Any, tolerance: float, is_test: bool) -> Any:
    if is_same(left, right):
        return is_wanted
    if is_test and any(is_array(part) for pair in pairs(left, right) for part in pair):
        return is_near(left, right, tolerance) == is_wanted
    answer = told(left == right if is_wanted else left != right)
    if answer is is_wanted:
        refuse_anything(left, right)
    elif type(answer) is bool:
        refuse_pending(left, right)
        if tolerance:
            return is_near(left, right, tolerance) == is_wanted
    return answer


def pairs(left: Any, right: Any, depth: int = 0) -> Iterator[tuple[Any, Any]]:
    """Yields the two values, and then each pair of parts at the same position in both."""
    yield left, right
    if depth == MAX_DEPTH or left is right:
        return
    if isinstance(left, (list, tuple)) and isinstance(right, (list, tuple)):
        parts: Any = zip(left, right)
    elif isinstance(left, dict) and isinstance(right, dict):
        parts = ((item, dict.get(right, key)) for key, item in dict.items(left) if dict.__contains__(right, key))
    else:
        return
    for a, b in parts:
        if type(a) not in (int, str, float) or type(b) not in (int, str, float):
            yield from pairs(a, b, depth + 1)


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


def refuse_anything(left: Any, right: Any) -> None:
    if equals_anything(left, right):
        complaint = f"the left side, of type {type(left).__name__}, is equal to anything"
        raise Failure(complaint + "; if that is meant, put it on the right")


def refuse_pending(left: Any, right: Any) -> None:
    """Refuses a difference that shows only that something was not awaited, drained or called."""
    for a, b in pairs(left, right):
        told(a), told(b)
    for one, other in ((left, right), (right, left)):
        kind: Any = type(one)
        if type(other) not in DATA or kind.__eq__ is not object.__eq__ and not callable(one):
            continue
        if hasattr(kind, "__next__") and type(other) in (list, tuple):
            raise Failure(f"a {kind.__name__} differs from any list; write `list(…)` around it")
        if kind.__name__ in ("function", "method", "builtin_function_or_method"):
            raise Failure(f"the function {one.__name__} differs from any data; call it")


def is_array(value: Any) -> bool:
    return hasattr(type(value), "__array__") and getattr(value, "ndim", 0) > 0


def is_number(value: Any) -> bool:
    kind = type(value)
    return kind.__name__ not in ("bool", "bool_") and (kind is complex or hasattr(kind, "__float__"))


def is_near(left: Any, right: Any, tolerance: float, in_array: bool = False) -> bool:
    """Like ==, but numbers at any depth may differ by tolerance × max(1, |right|)."""
    if is_array(left) or is_array(right):
        if is_array(left) and is_array(right) and left.shape != right.shape:
            return False
        left, right = (side.__array__().tolist() if is_array(side) else side for side in (left, right))
        in_array = True
    kinds: list[Any] = [(list, tuple)] if in_array else [list, tuple]
    if any(isinstance(left, kind) and isinstance(right, kind) for kind in kinds):
        are_near = (a is b or is_near(a, b, tolerance, in_array) for a, b in zip(left, right))
        return len(left) == len(right) and all(are_near)
    if isinstance(left, dict) and isinstance(right, dict) and left.keys() == right.keys():
        keeps_order = type(left).__name__ == type(right).__name__ == "OrderedDict"
        is_alike = all(left[key] is right[key] or is_near(left[key], right[key], tolerance) for key in left)
        return is_alike and (not keeps_order or list(left) == list(right))
    if type(left) is type(right) and hasattr(left, "__dataclass_params__") and left.__dataclass_params__.eq:
        fields = [name for name, field in left.__dataclass_fields__.items() if field.compare]
        return is_near(*([getattr(side, name, None) for name in fields] for side in (left, right)), tolerance)  # type: ignore[call-arg,arg-type]
    if left == right:
        return True
    if type(left) is type(right) and type(left).__name__ in ("deque", "array"):
        return is_near(list(left), list(right), tolerance)
    return bool(tolerance) and is_number(left) and is_number(right) and is_close(left, right, tolerance)


def is_close(left: Any, right: Any, tolerance: float) -> bool:
    if isinstance(left, int) and isinstance(right, int):
        numerator, denominator = tolerance.as_integer_ratio()
        return abs(left - right) * denominator <= numerator * max(1, abs(right))
    try:
        a, b = complex(left), complex(right)
        return abs(a - b) <= tolerance * max(1, abs(b)) < float("inf")
    except (OverflowError, TypeError, ValueError):
        return False


def is_in(item: Any, items: Any, tolerance: float) -> bool:
    if tolerance and hasattr(type(items), "__next__"):
        return any(other is item or is_near(item, other, tolerance) for other in items)
    is_listed = type(items) in (list, tuple)
    if is_listed and is_array(item):
        return any(is_near(item, other, tolerance) for other in items)
    if item in items:
        if is_listed and not any(item is other for other in items):
            refuse_anything(item, items[items.index(item)])
        return True
    for other in items if is_listed else ():
        for a, b in pairs(item, other):
            told(a), told(b)
    holds_values = isinstance(items, (list, tuple, set, frozenset)) or type(items).__name__ in ("deque", "dict_values")
    may_be_near = bool(tolerance) and (holds_values or is_array(items))
    return may_be_near and any(is_near(item, other, tolerance) for other in items)


def ordered(operator: str, left: Any, right: Any, tolerance: float) -> Any:
    """Numbers that are close enough to be equal satisfy <= and >=."""
    if tolerance and type(left) is type(right) and type(left) in (list, tuple):
        for a, b in zip(left, right):
            if a is not b and not is_near(a, b, tolerance):
                return ordered(operator, a, b, tolerance)
        return ORDERS[operator](len(left), len(right))
    answer = told(ORDERS[operator](left, right))
    return answer if answer is not False or not tolerance else is_near(left, right, tolerance)
