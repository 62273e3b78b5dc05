"""The operators of a plan, which are Python's own."""

from __future__ import annotations

from zsdl_host import Failure
from zsdl_plan import is_same

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


def truth(answer: Any) -> Any:
    """Takes NumPy's boolean, which its comparisons give, for Python's."""
    return bool(answer) if type(answer).__name__ in ("bool", "bool_") else answer


def equals(left: Any, right: Any) -> Any:
    if is_same(left, right):
        return True
    answer = truth(left == right)
    if answer is True:
        from zsdl_sightings import equals_anything

        if equals_anything(left, right):
            complaint = f"the left side, of type {type(left).__name__}, is equal to anything"
            raise Failure(complaint + "; if that is meant, put it on the right")
    return answer


def differs(left: Any, right: Any) -> Any:
    if "coroutine" in (type(left).__name__, type(right).__name__):
        raise Failure("a coroutine differs from any value; write `await` before it")
    return truth(left != right)


def is_in(item: Any, items: Any) -> bool:
    if item not in items:
        return False
    if type(items) in (list, tuple) and not any(item is other for other in items):
        equals(item, items[items.index(item)])  # It refuses an item that is equal to anything.
    return True


def set_item(owner: Any, key: Any, value: Any) -> None:
    owner[key] = value


OPERATORS: dict[str, Callable[..., Any]] = {
    "==": equals,
    "!=": differs,
    "<": lambda a, b: truth(a < b),
    "<=": lambda a, b: truth(a <= b),
    ">": lambda a, b: truth(a > b),
    ">=": lambda a, b: truth(a >= b),
    "in": is_in,
    "not in": lambda a, b: a not in b,
    "is": lambda a, b: a is b,
    "is not": lambda a, b: a is not b,
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "//": lambda a, b: a // b,
    "%": lambda a, b: a % b,
    "**": lambda a, b: a ** b,
    "@": lambda a, b: a @ b,
    "&": lambda a, b: a & b,
    "|": lambda a, b: a | b,
    "^": lambda a, b: a ^ b,
    "<<": lambda a, b: a << b,
    ">>": lambda a, b: a >> b,
    "not": lambda a: not a,
    "unary -": lambda a: -a,
    "unary +": lambda a: +a,
    "unary ~": lambda a: ~a,
    "list": lambda *items: list(items),
    "tuple": lambda *items: items,
    "set": lambda *items: set(items),
    "dict": lambda *items: dict(zip(items[::2], items[1::2])),
    "slice": lambda owner, *bounds: owner[slice(*bounds)],
    ".=": setattr,
    "[]=": set_item,
}
