"""The functions and operators that a plan can name."""

from __future__ import annotations

from zsdl_host import Failure, import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

MAX_ITEMS = 1_000_000
loops: list[Any] = []


def symbols(owner: Any) -> Any:
    from zsdl_symbols import public_names

    return public_names(owner)


def outline(library: Any, route: list[str], _name: str) -> Any:
    import zsdl_outline

    return zsdl_outline.outline(library, route)


def bytes_io(data: bytes) -> Any:
    return import_module("io").BytesIO(data)


def settle(result: Any) -> Any:
    """Finishes the work that a call left: it awaits a coroutine, and drains a generator."""
    kind = type(result)
    if hasattr(kind, "__await__"):
        return settle(wait(result))
    if hasattr(kind, "__anext__"):
        return wait(drain_async(result))
    return drain(result) if hasattr(kind, "__next__") else result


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


def event_loop() -> Any:
    """Returns the one loop of this process, which is also the current one."""
    if not loops or loops[-1].is_closed():
        loops.append(import_module("asyncio").new_event_loop())
    import_module("asyncio").set_event_loop(loops[-1])
    return loops[-1]


def wait(awaitable: Any) -> Any:
    return event_loop().run_until_complete(awaitable)


HELPERS: dict[str, Any] = {
    "len": len,
    "list": drain,
    "map": map,
    "symbols": symbols,
    "outline": outline,
    "bytes_io": bytes_io,
    "settle": settle,
}
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {"in": lambda item, whole: item in whole}
