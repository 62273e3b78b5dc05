"""Carries out a plan; see runtime/internal/plan.

Only what a passing call needs is in this file, since compiling it delays every run.
The parts that report are compiled when they are first imported.
"""

from __future__ import annotations

from zsdl_host import Failure, invoke

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Evaluates all other expressions, once one has been met.
further: list[Any] = []


class Run:
    __slots__ = ("library", "sightings", "uncalled", "variables", "view")

    def __init__(self, library: Any, view: str) -> None:
        self.library, self.view = library, view
        self.variables: dict[str, Any] = {}
        self.uncalled: list[int] = []
        self.sightings: list[dict[str, Any]] = []

    def evaluate(self, expression: list[Any]) -> Any:
        op, detail = expression[0], expression[1]
        if op == "const":
            return detail
        if op == "call" or op == "maybe":
            return self.call(op, detail, expression)
        if op == "var":
            return self.variables[detail]
        if op == "get":
            value = self.evaluate(expression[2])
            for name in detail:
                value = attribute(value, name)
            return value
        if op == "lib":
            return self.library
        if op == "name":
            return attribute(self.library, detail)
        if op == "index":
            return self.evaluate(expression[2])[self.evaluate(expression[3])]
        if not further:
            import zsdl_helpers

            further.append(zsdl_helpers.evaluate)
        return further[0](self, op, detail, expression[2:])

    def call(self, op: str, detail: Any, expression: list[Any]) -> Any:
        value = self.evaluate(expression[2])
        rest = []
        for operand in expression[3:]:
            rest.append(self.evaluate(operand))
        if callable(value):
            if detail and op == "call":
                return invoke(value, rest[: -len(detail)], dict(zip(detail, rest[-len(detail) :])))
            return invoke(value, rest, {})
        if op == "maybe":
            self.uncalled.append(detail)
            return value
        raise Failure(f"a value of type {type(value).__name__} cannot be called")

    def step(self, index: int, mode: str, expressions: list[Any], name: str) -> bool:
        """Returns whether the plan goes on."""
        first = expressions[0]
        if mode == "catch" and first[0] == "get" and self.view == "steps":
            # Here alone, a missing attribute is the exception that is asked for.
            values = [getattr(self.evaluate(["get", first[1][:-1], first[2]]), first[1][-1])]
        else:
            values = [self.evaluate(first)]
        if values[0] is True and mode in ("require", "test"):
            return True
        for expression in expressions[1:]:
            values.append(self.evaluate(expression))
        if mode == "do":
            self.variables[name] = values[0]
        elif mode != "compare" or not is_same(*values):
            import zsdl_sightings

            self.sightings.append({"step": index, **zsdl_sightings.sighting(mode, values, self.view)})
        return mode not in ("catch", "require")

    def carry_out(self, steps: list[Any]) -> dict[str, Any] | None:
        fault = None
        for index, (mode, expressions, name, exception, text) in enumerate(steps):
            try:
                if not self.step(index, mode, expressions, name):
                    break
            except BaseException as error:
                import zsdl_faults

                answers = zsdl_faults.test(error, exception, text, self.library)
                if mode != "catch" or not all(answers.values()):
                    fault = {**zsdl_faults.describe(error), **answers, "step": index}
                    break
                if type(error).__name__ != exception:
                    self.sightings.append({"step": index, "equal": True, "values": [zsdl_faults.seen(error)]})
        if fault or self.sightings or self.uncalled:
            return {"sightings": self.sightings, "fault": fault, "uncalled": self.uncalled}
        return None


def attribute(owner: Any, name: str) -> Any:
    try:
        return getattr(owner, name)
    except AttributeError as error:
        import zsdl_faults

        return zsdl_faults.submodule(owner, name, error)


def is_same(actual: Any, expected: Any) -> bool:
    """Is true only of built-in data that is alike in type and value throughout."""
    kind = type(expected)
    if type(actual) is not kind:
        return False
    if kind is str or kind is int:
        return actual == expected  # type: ignore[no-any-return]
    if actual is expected and kind in (list, tuple, dict):
        return True  # It may hold itself.
    if kind is list or kind is tuple:
        return len(actual) == len(expected) and all(map(is_same, actual, expected))
    if kind is dict:
        return actual.keys() == expected.keys() and all(is_same(actual[key], expected[key]) for key in expected)
    return (expected is None or kind in (bool, float, bytes)) and bool(actual == expected)
