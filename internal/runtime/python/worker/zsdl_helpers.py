"""The functions and operators that a plan can name."""

from __future__ import annotations

import builtins
import sys

from zsdl_host import Failure, import_module, invoke

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_ITEMS = 1_000_000
# These helpers are compiled only if a plan names them.
HOMES = {
    "zsdl_sandbox": ("read", "write", "exists"),
    "zsdl_compare": ("relate", "told"),
    "zsdl_look": ("Looker",),
    "zsdl_async": ("enter_loop", "wait"),
    "zsdl_observers": ("Warned", "watch_library"),
}
PYTHONS = ("len", "map", "repr", "str", "range", "enumerate", "zip", "all", "any", "slice", "complex")


def find(name: str) -> Any:
    for home, names in HOMES.items():
        if name in names:
            return getattr(__import__(home), name)
    return HELPERS[name]


def formatted(value: Any, conversion: str, spec: str) -> str:
    conversions: dict[str, Any] = {"r": repr, "s": str, "a": ascii}
    return format(conversions[conversion](value) if conversion else value, spec)


def spy(result: Any = None) -> Any:
    calls = []

    def spy(*args: Any, **kwargs: Any) -> Any:
        calls.append([*args, kwargs] if kwargs else [*args])
        return result

    vars(spy)["calls"] = calls
    return spy


def regex(pattern: str, flags: str) -> Any:
    return import_module("re").compile("".join(f"(?{flag})" for flag in flags if flag in "ims") + pattern)


def in_order(items: Any, **options: Any) -> list[Any]:
    return sorted(drain(items), **options)


def outline(library: Any, route: list[str], _name: str) -> Any:
    import zsdl_outline

    return zsdl_outline.outline(library, route)


def bytes_io(data: bytes) -> Any:
    return import_module("io").BytesIO(data)


def settle(result: Any) -> Any:
    """Finishes the work that a call left: it awaits a coroutine, and drains a generator."""
    kind = type(result)
    if kind in (str, int, bool, list, dict):
        return result
    if hasattr(kind, "__await__"):
        return settle(find("wait")(result))
    if hasattr(kind, "__anext__"):
        return find("wait")(drain_async(result))
    return drain(result) if hasattr(kind, "__next__") else result


def discard(result: Any) -> None:
    if type(result).__name__ == "coroutine":
        result.close()
        raise Failure("this gives a coroutine, which does nothing until it is awaited; write `await` before it")


def drain(iterable: Any) -> list[Any]:
    items = [item for _, item in zip(range(MAX_ITEMS + 1), iterable)]
    if len(items) > MAX_ITEMS:
        raise Failure(f"the iterator has more than {MAX_ITEMS} items")
    return items


async def drain_async(iterable: Any) -> list[Any]:
    items = []
    async for item in iterable:
        items.append(item)
        if len(items) > MAX_ITEMS:
            raise Failure(f"the iterator has more than {MAX_ITEMS} items")
    return items


def new_hash(new: Any, *args: Any) -> Any:
    """Lets a FIPS build compute MD5. Python 3.8 lacks the keyword for that."""
    return invoke(new, args, {"usedforsecurity": False} if sys.hexversion >= 0x03090000 else {})


HELPERS: dict[str, Any] = {
    **{name: getattr(builtins, name) for name in PYTHONS},
    "list_class": list,
    "new_hash": new_hash,
    "list": drain,
    "outline": outline,
    "bytes_io": bytes_io,
    "settle": settle,
    "discard": discard,
    "builtins": builtins,
    "Ellipsis": Ellipsis,
    "format": formatted,
    "join": lambda *parts: "".join(parts),
    "matches": lambda text, pattern: import_module("re").search(pattern, text) is not None,
    "regex": regex,
    "sorted": in_order,
    "spy": spy,
    "type": lambda value: type(value).__name__,
}
