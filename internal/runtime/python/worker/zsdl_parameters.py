"""Matches a call's arguments to its function's parameters, so that a wrong library can ignore one."""

from __future__ import annotations

from zsdl_bytecode import Instruction, instructions_of
from zsdl_host import is_same

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Function = type(lambda: None)
Method = type((lambda: None).__get__(0))
# If a function's parameters are unknown, only this many positions are tried.
MOST_POSITIONS = 4
ABSENT = object()


def function_of(callee: Any) -> tuple[Any, int]:
    """Returns the Python function that a call runs, or None, and how many arguments are passed before the caller's."""
    receivers = 0
    if isinstance(callee, type):
        makers = [getattr(callee, name) for name in ("__init__", "__new__")]
        callee, receivers = next((maker for maker in makers if type(maker) is Function), None), 1
    if type(callee) is Method:
        callee, receivers = callee.__func__, 1
    if type(callee) is Function or type(callee).__module__ == "functools":
        callee = getattr(callee, "__wrapped__", callee)
    return (callee, receivers) if type(callee) is Function else (None, 0)


def code_name(callee: Any) -> str:
    """Returns the name under which coverage lists the callee, or "" if it is not written in Python."""
    if isinstance(callee, type):
        is_python = any(type(member) is Function for base in callee.__mro__ for member in vars(base).values())
        return callee.__qualname__ if is_python else ""
    code = getattr(function_of(callee)[0], "__code__", None)
    return str(getattr(code, "co_qualname", code.co_name)) if code else ""


def body_of(instructions: list[Instruction]) -> str:
    """Returns a Body of internal/lang/wrong."""
    names = {instruction.name for instruction in instructions}
    if not any(name.startswith(("RETURN_", "YIELD_")) for name in names):
        return "refuses"
    if names <= {"NOP", "LOAD_CONST", "LOAD_SMALL_INT", "RETURN_VALUE", "RETURN_CONST"}:
        return "empty" if all(instruction.argument is None for instruction in instructions) else "fixed"
    return ""


class Signature:
    def __init__(self, function: Any, receivers: int) -> None:
        self.positional = [str(i + 1) for i in range(MOST_POSITIONS)]
        self.defaults: dict[str, Any] = {}
        # The parameters that could make a difference, or None if they are unknown.
        self.used: list[str] | None = None
        self.body = ""
        if function is None:
            return
        code = function.__code__
        names = code.co_varnames[: code.co_argcount]
        self.positional = list(names[receivers:])
        self.defaults.update(zip(names[::-1], (function.__defaults__ or ())[::-1]))
        self.defaults.update(function.__kwdefaults__ or {})
        instructions = instructions_of(code)
        read = set(code.co_cellvars)
        for instruction in instructions:
            if "LOAD_FAST" in instruction.name:
                read.update(instruction.argument if type(instruction.argument) is tuple else [instruction.argument])
        reads_all = "locals" in code.co_names or "vars" in code.co_names
        declared = code.co_varnames[receivers : code.co_argcount + code.co_kwonlyargcount]
        self.used = [name for name in declared if name[:1] != "_" and (reads_all or name in read)]
        self.body = body_of(instructions)

    def arguments(self, args: list[Any], kwargs: dict[str, Any]) -> list[tuple[str, bool, Any]]:
        """Returns each parameter's name, whether it is optional, and its argument, or ABSENT for the default."""
        given = {**dict(zip(self.positional, args)), **kwargs}
        if self.used is None:
            return [(name, name in kwargs, value) for name, value in given.items()]
        for name, default in self.defaults.items():
            if name in given and (given[name] is default or is_same(given[name], default)):
                del given[name]
        return [(name, name in self.defaults, given.get(name, ABSENT)) for name in self.used]

    def replace(self, args: list[Any], kwargs: dict[str, Any], name: str, value: Any) -> None:
        """Replaces a parameter's argument. ABSENT selects its default."""
        if name not in kwargs:
            position = self.positional.index(name)
            args[position] = self.defaults.get(name, args[position]) if value is ABSENT else value
        elif value is ABSENT:
            del kwargs[name]
        else:
            kwargs[name] = value


signatures: dict[tuple[Any, int], Signature] = {}


def signature_of(callee: Any) -> Signature:
    key = function_of(callee)
    if key not in signatures:
        signatures[key] = Signature(*key)
    return signatures[key]
