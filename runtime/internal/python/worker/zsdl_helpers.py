"""The functions and operators that a plan can name."""

from __future__ import annotations

import builtins
import sys

from zsdl_host import Failure, cleanups, import_module, invoke
from zsdl_operators import OPERATORS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from zsdl_plan import Run

MAX_ITEMS = 1_000_000
loops: list[Any] = []


def evaluate(run: Run, op: str, detail: Any, operands: list[Any]) -> Any:
    """Has the expressions that a plain call does without."""
    if op == "helper":
        if detail in ("read", "write", "exists"):
            import zsdl_sandbox

            return getattr(zsdl_sandbox, detail)
        return HELPERS[detail]
    if op == "lambda":
        return function(run, detail, operands[0])
    if op == "await":
        return wait(run.evaluate(operands[0]))
    if detail in ("and", "or"):
        left = run.evaluate(operands[0])
        return left if bool(left) == (detail == "or") else run.evaluate(operands[1])
    return OPERATORS[detail](*[run.evaluate(operand) for operand in operands])


def function(run: Run, parameters: list[str], body: list[Any]) -> Any:
    outer = dict(run.variables)

    def call(*args: Any, **kwargs: Any) -> Any:
        if len(args) > len(parameters) or sorted(kwargs) != sorted(parameters[len(args) :]):
            raise TypeError(f"a lambda of ({', '.join(parameters)}) is given {len(args) + len(kwargs)} argument(s)")
        inner = type(run)(run.library, run.view)
        inner.variables = {**outer, **dict(zip(parameters, args)), **kwargs}
        return inner.evaluate(body)

    call.__name__ = call.__qualname__ = "<lambda>"
    return call


def spy(result: Any = None) -> Any:
    calls = []

    def spy(*args: Any, **kwargs: Any) -> Any:
        calls.append([*args, kwargs] if kwargs else [*args])
        return result

    vars(spy)["calls"] = calls
    return spy


def load(name: str, top: str) -> Any:
    try:
        invoke(import_module, (name,), {})
    except ImportError as error:
        raise Failure(f"cannot import {name}: {error}") from None
    return sys.modules[top or name]


def regex(pattern: str, flags: str) -> Any:
    return import_module("re").compile("".join(f"(?{flag})" for flag in flags if flag in "ims") + pattern)


def in_order(items: Any, **options: Any) -> list[Any]:
    return sorted(drain(items), **options)


def symbols(owner: Any) -> Any:
    from zsdl_symbols import public_names

    return public_names(owner)


def record(library: Any, actions: list[Any], vets: bool) -> Any:
    import zsdl_record

    return zsdl_record.record(library, actions, vets)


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
        return settle(wait(result))
    if hasattr(kind, "__anext__"):
        return wait(drain_async(result))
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


def event_loop() -> Any:
    """Returns the one loop of this process, which is also the current one."""
    if not loops or loops[-1].is_closed():
        loops.append(import_module("asyncio").new_event_loop())
    import_module("asyncio").set_event_loop(loops[-1])
    return loops[-1]


def enter_loop() -> None:
    """Lets steps make tasks and futures between their awaits, as a coroutine can."""
    asyncio, loop = import_module("asyncio"), event_loop()

    def leave() -> None:
        asyncio._set_running_loop(None)
        tasks = asyncio.all_tasks(loop)
        for task in tasks:
            task.cancel()
        if tasks and not loop.is_closed():
            loop.run_until_complete(asyncio.wait(tasks, timeout=1))

    cleanups.append(leave)
    asyncio._set_running_loop(loop)


def wait(awaitable: Any) -> Any:
    if not hasattr(type(awaitable), "__await__"):
        raise Failure(f"a value of type {type(awaitable).__name__} cannot be awaited")
    asyncio = import_module("asyncio")
    running = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        return event_loop().run_until_complete(awaitable)
    finally:
        asyncio._set_running_loop(running)


def new_hash(new: Any, *args: Any) -> Any:
    """Lets a FIPS build make an MD5. Python 3.8 does not know the keyword."""
    return invoke(new, args, {"usedforsecurity": False} if sys.hexversion >= 0x03090000 else {})


HELPERS: dict[str, Any] = {
    "new_hash": new_hash,
    "len": len,
    "list": drain,
    "map": map,
    "symbols": symbols,
    "outline": outline,
    "record": record,
    "bytes_io": bytes_io,
    "settle": settle,
    "discard": discard,
    "builtins": builtins,
    "import": load,
    "loop": enter_loop,
    "matches": lambda text, pattern: import_module("re").search(pattern, text) is not None,
    "regex": regex,
    "repr": repr,
    "sorted": in_order,
    "spy": spy,
    "str": str,
    "type": lambda value: type(value).__name__,
}
