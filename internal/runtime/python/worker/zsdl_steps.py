"""What the code of steps needs beyond that of other plans."""

from __future__ import annotations

import builtins
import sys
from marshal import dumps, loads

from zsdl_host import Failure, cleanups, import_module, invoke, is_same, mistakes
from zsdl_plan import Ended, Run, attribute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator


class Steps(Run):
    has_reached = False

    def carry_out(self) -> dict[str, Any] | None:
        # The current item of each loop.
        self.items: dict[int, Any] = {}
        names = {"__name__": "__main__"}
        if "defines" in self.request:
            # pickle, dataclasses and typing look for a class in its module.
            real, sys.modules["__main__"] = sys.modules["__main__"], type(sys)("__main__")
            cleanups.append(lambda: sys.modules.update(__main__=real))
            names = vars(sys.modules["__main__"])
        if "waits" in self.request:
            self.helper("enter_loop")()
        if "looks" in self.request:
            self.look = self.helper("Looker")(self).look
        self.run_code(names)
        if mistakes:
            self.blame(mistakes[0])
        if self.has_failed:
            self.reply["held"] = self.held
        elif not (self.held and self.has_reached):
            self.reply.update(unchecked=not self.held, unreached=not self.has_reached)
        self.has_failed = True  # A callback that outlives the plan can no longer fail it.
        return self.reply or None

    def finish(self, coroutine: Any) -> None:
        if coroutine is not None:
            self.wait(coroutine)

    def blame(self, error: BaseException, **details: Any) -> None:
        if mistakes and error is not mistakes[0]:
            error, details = mistakes[0], {}
        super().blame(error, **details)

    def stop(self, step: int, *values: Any) -> None:
        if mistakes:
            self.blame(mistakes[0])
        super().stop(step, *values)

    returned = stop

    def fail(self, key: str, account: Any) -> None:
        import zsdl_sightings

        super().fail(key, account)
        self.reply["items"] = [(step, zsdl_sightings.as_shown(item)) for step, item in list(self.items.items())]

    def check(self, step: int, names: tuple[str, ...], operator: str, left: Any, right: Any = None) -> None:
        if operator == "==" and is_same(left, right):
            holds = True
        else:
            holds = left if not operator else operator != "?" and self.relate(operator, left, right, True)
        if holds is True:
            self.held += 1
            return
        import zsdl_sightings

        frame = sys._getframe(1)
        variables = {**frame.f_globals, **frame.f_locals}
        shown = [variables.get(name, zsdl_sightings.UNBOUND) for name in names]
        self.stop(step, holds, *((left, right) if operator else ()), *shown)

    def checking(self, function: Any) -> Any:
        """Treats a call such as assert_allclose(…) as a check, so that the library cannot swallow its exception."""

        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                result = invoke(function, args, kwargs)
            except Exception as error:
                self.blame(error, line=sys._getframe(1).f_lineno)
                raise Ended from None
            self.held += 1
            return result

        return call

    def told(self, value: Any) -> Any:
        return value if type(value) is bool else self.helper("told")(value)

    def link(self, operator: str, value: Any) -> Link:
        return Link(self, operator, value)

    def whole(self) -> Any:
        self.has_reached = True
        return self.library

    def name(self, name: str, *otherwise: Any) -> Any:
        if otherwise and not hasattr(self.library, name):
            return otherwise[0]
        if self.debugger and name == "breakpoint" and not hasattr(self.library, name):
            return breakpoint
        self.has_reached = True
        try:
            return attribute(self.library, name)
        except Failure as missing:
            if hasattr(builtins, name):
                missing.args = (f"{missing}; for Python's own, write `builtins.{name}`",)
            raise

    def host(self, name: str) -> Any:
        return self.name(name, *([getattr(builtins, name)] if hasattr(builtins, name) else ()))

    def load(self, name: str, top: str) -> Any:
        if "indirect" in self.request and not self.has_reached:
            self.helper("watch_library")(self)
        try:
            invoke(import_module, (name,), {})
        except ImportError as error:
            raise Failure(f"cannot import {name}: {error}") from None
        self.has_reached = self.has_reached or self.library in (sys.modules[name], sys.modules.get(top))
        return sys.modules[top or name]

    def wait(self, awaitable: Any) -> Any:
        return self.helper("wait")(awaitable)

    def warns(self, step: int, name: str, text: str, given: Any = None) -> Any:
        return self.helper("Warned")(self, step, name, text, given)

    def loop(self, step: int, items: Any) -> Loop:
        self.items.pop(step, None)
        return Loop(self.items, step, items)

    @staticmethod
    def fresh(constant: Any) -> Any:
        return loads(dumps(constant, 2))

    @staticmethod
    def attributes(owner: Any) -> Attributes:
        return Attributes(owner)

    @staticmethod
    def documented(doc: str) -> Callable[[Any], Any]:
        def document(function: Any) -> Any:
            function.__doc__ = doc
            return function

        return document


class Link:
    """One operand of `a < b < c`, with the operator before it."""

    def __init__(self, run: Steps, operator: str, value: Any) -> None:
        self.run, self.operator, self.value = run, operator, value

    def __eq__(self, right: Any) -> Any:
        return self.run.relate(right.operator, self.value, right.value, True)


class Loop:
    """Notes each item of a `for` or an `async for`, so that a failure can show it."""

    def __init__(self, latest: dict[int, Any], step: int, items: Any) -> None:
        self.latest, self.step, self.items = latest, step, items

    def __iter__(self) -> Iterator[Any]:
        for item in self.items:
            self.latest[self.step] = item
            yield item

    def __aiter__(self) -> Loop:
        self.items = self.items.__aiter__()
        return self

    async def __anext__(self) -> Any:
        self.latest[self.step] = await self.items.__anext__()
        return self.latest[self.step]


class Attributes:
    """Exposes an object's attributes as items."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner

    def __getitem__(self, name: str) -> Any:
        return getattr(self.owner, name)

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self.owner, name, value)

    def __delitem__(self, name: str) -> None:
        delattr(self.owner, name)
