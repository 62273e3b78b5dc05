"""Implements `await` for plans whose code is not a coroutine."""

from __future__ import annotations

from zsdl_host import Failure, cleanups, import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

loops: list[Any] = []


def event_loop() -> Any:
    """Returns the one loop of this process, which is also the current one."""
    if not loops or loops[-1].is_closed():
        loops.append(import_module("asyncio").new_event_loop())
    import_module("asyncio").set_event_loop(loops[-1])
    return loops[-1]


def enter_loop() -> None:
    """Lets steps make tasks between their awaits, as a coroutine can, and call asyncio.run, as a script can."""
    asyncio, loop = import_module("asyncio"), event_loop()
    events = asyncio.events
    get_running, set_running = events._get_running_loop, events._set_running_loop

    def really_running() -> Any:
        running = get_running()
        return running if running is None or running.is_running() else None

    def leave() -> None:
        events._get_running_loop, events._set_running_loop = get_running, set_running
        set_running(None)
        tasks = asyncio.all_tasks(loop)
        for task in tasks:
            task.cancel()
        if tasks and not loop.is_closed():
            loop.run_until_complete(asyncio.wait(tasks, timeout=1))

    def set_running_or_ours(running: Any) -> None:
        set_running(loop if running is None and get_ident() == thread else running)

    get_ident = import_module("threading").get_ident
    thread = get_ident()
    cleanups.append(leave)
    events._get_running_loop, events._set_running_loop = really_running, set_running_or_ours
    set_running(loop)


def wait(awaitable: Any) -> Any:
    if not hasattr(type(awaitable), "__await__"):
        raise Failure(f"a value of type {type(awaitable).__name__} cannot be awaited")
    return event_loop().run_until_complete(awaitable)
