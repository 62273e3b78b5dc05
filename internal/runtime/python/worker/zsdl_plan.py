"""Runs a plan, which zsdl has written as Python; see internal/runtime/python/lower.go.

Only what a passing call needs is in this file, since compiling it delays every run.
The parts that report are compiled when they are first imported.
"""

from __future__ import annotations

import builtins

from zsdl_host import CODE_FILE, Failure, blocked, invoke, is_same, mistakes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_COMPILED = 2000
TOP_LEVEL_AWAIT = 0x2000
compiled: dict[str, Any] = {}
helpers: dict[str, Any] = {}


class Ended(BaseException):
    """Unwinds a plan after its failure has been recorded."""


def attribute(owner: Any, name: str) -> Any:
    try:
        return getattr(owner, name)
    except AttributeError as error:
        import zsdl_faults

        return zsdl_faults.submodule(owner, name, error)


class Run:
    """The object that one plan's code calls _z."""

    # The hook by which a wrong library answers in place of the real one; see zsdl_wrong.
    watch: Any = None
    # See zsdl_debug.
    debugger: Any = None
    has_failed = False
    # How many checks have passed.
    held = 0

    def __init__(self, library: Any, request: dict[str, Any]) -> None:
        self.library, self.request, self.view = library, request, request["view"]
        self.reply: dict[str, Any] = {}

    def carry_out(self) -> dict[str, Any] | None:
        self.run_code({"__name__": "__main__"})
        return self.reply or None

    def run_code(self, names: dict[str, Any]) -> None:
        mistakes.clear()
        blocked.clear()
        if self.debugger:
            self.debugger.errors.clear()
        self.names = names
        names.update(__builtins__=builtins, _z=self, _k=self.request["consts"])
        for source in self.request["code"]:
            try:
                self.finish(eval(self.compile(source), names))
            except BaseException as error:
                self.blame(error)

    def compile(self, source: str) -> Any:
        if "source" in self.request:
            return self.debugger.compile(source, self.request["source"], TOP_LEVEL_AWAIT)
        if source not in compiled:
            if len(compiled) == MOST_COMPILED:
                compiled.clear()
            compiled[source] = compile(source, CODE_FILE, "exec", TOP_LEVEL_AWAIT, dont_inherit=True)
        return compiled[source]

    def finish(self, coroutine: Any) -> None:
        """Receives the result of the plan's code, which is a coroutine only for steps."""

    def blame(self, error: BaseException, **details: Any) -> None:
        """Records the exception that ended the plan, unless something else has ended it already."""
        if self.debugger:
            self.debugger.errors.append(error)
        if self.has_failed:
            return
        import zsdl_faults

        error = zsdl_faults.unmasked(error)
        line = error.line if isinstance(error, Failure) else zsdl_faults.last_line(error, self.names)
        self.fail("fault", {**zsdl_faults.describe(error), "line": line, **details})

    def fail(self, key: str, account: Any) -> None:
        self.has_failed = True
        self.reply[key] = account

    def sighting(self, step: int, mode: str, values: Any) -> list[dict[str, Any]]:
        """Returns the plan's sightings with one more."""
        import zsdl_sightings

        return [*self.reply.get("sightings", ()), {"step": step, **zsdl_sightings.sighting(mode, values, self)}]

    def stop(self, step: int, *values: Any) -> None:
        if not self.has_failed:
            self.fail("sightings", self.sighting(step, "stop", values))
        raise Ended

    def whole(self) -> Any:
        return self.library

    def helper(self, name: str) -> Any:
        if name not in helpers:
            import zsdl_helpers

            helpers[name] = zsdl_helpers.find(name)
        return helpers[name]

    def get(self, value: Any, names: list[str]) -> Any:
        for name in names:
            value = attribute(value, name)
        return value

    def callee(self, value: Any) -> Any:
        if callable(value):
            return value
        raise Failure(f"a value of type {type(value).__name__} cannot be called")

    def call(self, function: Any, args: list[Any], kwargs: dict[str, Any]) -> Any:
        return invoke(self.callee(function), args, kwargs)

    def maybe(self, number: int, value: Any, args: list[Any]) -> Any:
        if callable(value):
            return invoke(value, args, {})
        self.reply.setdefault("uncalled", []).append(number)
        return value

    def relate(self, operator: str, left: Any, right: Any, is_test: bool) -> Any:
        return self.helper("relate")(operator, left, right, self.request.get("tolerance", 0), is_test)

    def observe(self, step: int, *values: Any) -> None:
        self.reply["sightings"] = self.sighting(step, "observe", values)

    def compare(self, step: int, actual: Any, expected: Any) -> None:
        if not is_same(actual, expected):
            self.reply["sightings"] = self.sighting(step, "compare", (actual, expected))

    def test(self, step: int, *values: Any) -> None:
        if values[0] is not True:
            self.observe(step, *values)

    def require(self, step: int, *values: Any) -> None:
        if values[0] is not True:
            self.stop(step, *values)

    returned = stop

    def raises(self, step: int, name: str, text: str, given: Any = None) -> Expectation:
        return Expectation(self, step, name, text, given, ends=False)

    def raises_early(self, step: int, name: str, text: str) -> Expectation:
        return Expectation(self, step, name, text, None, ends=True)


class Expectation:
    """Catches the exception that a step expects. If ends is set, even that one ends the plan."""

    def __init__(self, run: Any, step: int, name: str, text: str, given: Any, ends: bool) -> None:
        self.run, self.step, self.name, self.text, self.given, self.ends = run, step, name, text, given, ends

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: Any, error: BaseException | None, traceback: Any) -> bool:
        if error is None or isinstance(error, Ended):
            return False
        import zsdl_faults

        run, error = self.run, zsdl_faults.unmasked(zsdl_faults.as_expected(error, self.name, traceback.tb_lineno))
        answers = zsdl_faults.test(error, self.name, self.text, run.library, self.given)
        if self.ends or not all(answers.values()):
            run.blame(error, **answers, **({} if isinstance(error, Failure) else {"step": self.step}))
            raise Ended
        if type(error).__name__ != self.name:
            zsdl_faults.note_caught(run.reply.setdefault("sightings", []), self.step, error)
        run.caught = error
        run.held += 1
        return True
