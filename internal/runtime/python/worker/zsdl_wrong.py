"""Intercepts a plan's calls to the library, to record them or to make a function wrong; see internal/lang/wrong."""

from __future__ import annotations

from zsdl_host import Failure, invoke, is_same
from zsdl_parameters import ABSENT, code_name, signature_of
from zsdl_plan import attribute
from zsdl_public import DATA, Public
from zsdl_values import Copier, export
from zsdl_variants import original, originals, variants

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

MOST_CALLS = 200
MOST_BYTES = 1 << 16

public: list[Public] = []
# The first answer of each function in this process. It is kept here, since only data can be sent to zsdl.
firsts: dict[str, Any] = {}


def carry_out(library: Any, order: dict[str, Any], run: Callable[..., Any]) -> dict[str, Any]:
    if not public:
        public.append(Public(library))
    impostor = Impostor(order)
    reply = run(impostor.watch) or {}
    originals.clear()
    report = {"calls": impostor.calls, "digests": list(impostor.digests)}
    return {**reply, "wrong": {**report, "met": impostor.met, "withheld": impostor.withheld}}


def data(value: Any) -> list[Any]:
    """Returns a one-item list with a copy of the value, or an empty list if it is not small, plain data."""
    if type(value) not in DATA:
        return []
    copier = Copier()
    copier.budget = MOST_BYTES
    try:
        return [copier.copy(value)]
    except Exception:
        return []


def describe(name: str, callee: Any, args: list[Any], kwargs: dict[str, Any]) -> dict[str, Any]:
    signature = signature_of(callee)
    parameters = [
        {"name": parameter, "is_optional": is_optional, "is_given": given is not ABSENT, "value": data(given)}
        for parameter, is_optional, given in signature.arguments(args, kwargs)
    ]
    call: dict[str, Any] = {"function": name, "takes_arguments": bool(args or kwargs), "parameters": parameters}
    # A class with an empty __init__ still makes an object.
    body = "" if isinstance(callee, type) and signature.body == "empty" else signature.body
    call.update(code=code_name(callee), body=body)
    for given in data([args, kwargs]):
        call.update(args=given[0], kwargs=given[1])
    return call


def sketch(value: Any, depth: int = 0) -> Any:
    """Returns the part of an argument that is the same in every run."""
    if isinstance(value, dict) and depth < 4:
        return [sketch(item, depth + 1) for item in value.items()]
    if isinstance(value, (list, tuple)) and depth < 4:
        return [sketch(item, depth + 1) for item in value]
    is_scalar = isinstance(value, (int, float, str, bytes, bytearray))
    return export(value).get("value") if is_scalar else type(value).__name__


class Impostor:
    def __init__(self, order: dict[str, Any]) -> None:
        self.order, self.way = order, order["way"]
        self.calls: list[dict[str, Any]] = []
        self.digests: set[str] = set()
        self.met = self.withheld = False

    def watch(self, callee: Any, context: tuple[list[str], list[str] | None]) -> Any:
        """Returns the function to call. The context holds the names to follow, and the whole path from the library."""
        (names, path), owner = context, None
        for step in names:
            owner, callee = callee, attribute(callee, step)
        if not callable(callee):
            return callee
        last = names[-1] if names else ""
        name = public[0].name(callee, owner, last, path)
        if not name and (isinstance(callee, type) or last[:2] == "__" or (names and type(owner) in DATA)):
            return callee
        if original(owner) is not owner:
            callee = getattr(original(owner), last)
        return lambda *args, **kwargs: self.call(name, callee, [original(arg) for arg in args], kwargs)

    def call(self, name: str | None, callee: Any, args: list[Any], kwargs: dict[str, Any]) -> Any:
        def real() -> Any:
            return invoke(callee, args, kwargs)

        if self.order["withholds"] and (self.way == "survey" or self.met):
            digest = str(int.from_bytes(ascii([name, sketch([args, kwargs])]).encode(), "big") % ((1 << 61) - 1))
            if self.way == "survey":
                self.digests.add(digest)
            elif digest not in self.order["allowed"]:
                self.withheld = True
                raise Failure("a call is given a wrong answer")
        if self.way == "survey" and name and len(self.calls) < MOST_CALLS:
            call = describe(name, callee, args, kwargs)
            self.calls.append(call)
            return then(real(), lambda answer: self.note(call, answer, callee))
        if not name or name != self.order["function"]:
            return real()
        if self.way == "ignores":
            self.ignore(callee, args, kwargs)
            return real()
        return self.forge(real, callee)

    def ignore(self, callee: Any, args: list[Any], kwargs: dict[str, Any]) -> None:
        """Replaces one argument with the requested value, or else with its default."""
        signature, fixed = signature_of(callee), self.order["first"]
        for name, _, given in signature.arguments(args, kwargs):
            if name == self.order["part"] and given is not ABSENT and not (fixed and is_same(given, fixed[0])):
                signature.replace(args, kwargs, name, (data(fixed[0]) or fixed)[0] if fixed else ABSENT)
                self.met = True

    def note(self, call: dict[str, Any], answer: Any, callee: Any) -> Any:
        call.update(returned=True, answer=data(answer), parts=list(variants(answer, isinstance(callee, type))))
        firsts.setdefault(call["function"], (data(answer) or [answer])[0])
        return answer

    def forge(self, real: Callable[[], Any], callee: Any) -> Any:
        order, name = self.order, self.order["function"]
        if self.way == "off":
            return then(real(), lambda answer: self.change(answer, isinstance(callee, type)))
        if self.way == "constant" and (order["is_first"] or not (order["first"] or name in firsts)):
            answer = real()
            order["is_first"], firsts[name] = False, answer
            return answer
        self.met = True
        if self.way == "throws":
            raise Exception("it always fails")
        answer = (order["first"] or [firsts[name]])[0] if self.way == "constant" else None
        is_async = getattr(getattr(callee, "__code__", None), "co_flags", 0) & 0x80  # CO_COROUTINE
        return ready(answer) if is_async else answer

    def change(self, answer: Any, is_new: bool) -> Any:
        changed = variants(answer, is_new).get(self.order["part"], answer)
        self.met = self.met or changed is not answer
        return changed


def then(result: Any, finish: Callable[[Any], Any]) -> Any:
    async def later() -> Any:
        return finish(await result)

    return later() if type(result).__name__ == "coroutine" else finish(result)


async def ready(answer: Any) -> Any:
    return answer
