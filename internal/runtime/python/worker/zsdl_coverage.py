"""Counts the lines and branches that plans reach; see internal/lang/reach."""

from __future__ import annotations

import os
import sys

from zsdl_stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, Callable, Iterator

STDLIB = os.path.dirname(os.__file__)
LEAVES = -1
# Tracing slows a call many times over, so it stops before it could cause a time-out.
MAX_EVENTS = 20000
MAX_WORDS = 200
MAX_WORD = 24

Code = type((lambda: None).__code__)


def words_in(values: Any, depth: int = 0) -> Iterator[Any]:
    for value in values:
        kind = type(value)
        if kind in (str, bytes):
            if 0 < len(value) <= MAX_WORD and len(value.split()) < 3:
                yield value
        elif kind is float or (kind is int and value.bit_length() <= 64):
            yield value
        elif kind in (tuple, list, dict) and depth < 2:
            yield from words_in(list(value)[:MAX_WORDS], depth + 1)
        elif kind in (set, frozenset) and depth < 2:
            yield from sorted(words_in(list(value), depth + 1), key=repr)
        elif kind.__name__ == "Pattern" and type(getattr(value, "pattern", None)) is str:
            yield from words_in("".join(c if c.isalnum() else " " for c in value.pattern).split())


class Tracer:
    def __init__(self, library: Any) -> None:
        top = sys.modules.get(getattr(library, "__name__", "").partition(".")[0], library)
        self.homes = tuple(os.path.join(folder, "") for folder in getattr(top, "__path__", ()))
        self.file = getattr(library, "__file__", None)
        self.frozen = f"<frozen {getattr(library, '__name__', '')}>"
        self.follows: dict[str, bool] = {}
        # Code objects that are equal may be in two files, so the file is a part of each key.
        self.arcs: dict[tuple[str, CodeType], dict[tuple[int, int], int]] = {}
        self.words: dict[tuple[str, CodeType], list[Any]] = {}
        self.met: set[tuple[str, CodeType]] = set()
        self.events = 0

    def is_own(self, file: str) -> bool:
        return file in (self.file, self.frozen) or file.startswith(self.homes)

    def enter(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        """Follows the library, and all else but the standard library: it may be only an adapter."""
        code = frame.f_code
        file = code.co_filename
        if file not in self.follows:
            self.follows[file] = self.is_own(file) or not file.startswith(("<", STDLIB)) or "site-packages" in file
        if not self.follows[file]:
            return None
        key = (file, code)
        if key not in self.met:
            self.met.add(key)
            named = [frame.f_globals[name] for name in code.co_names if name in frame.f_globals]
            self.words[key] = list(words_in([*code.co_consts, *named]))[:MAX_WORDS]
        arcs = self.arcs.setdefault(key, {})
        last = 0

        def step(frame: FrameType, event: str, _argument: Any) -> Any:
            nonlocal last
            if event != "exception":
                line = (frame.f_lineno or 0) if event == "line" else LEAVES
                arcs[last, line] = arcs.get((last, line), 0) + 1
                last = line
            self.events += 1
            if self.events > MAX_EVENTS:
                sys.settrace(None)
            return step

        return step

    def during(self, work: Callable[[], Any]) -> Any:
        self.events = 0
        sys.settrace(self.enter)
        try:
            return work()
        finally:
            sys.settrace(None)

    def take(self) -> list[Any]:
        """Returns what has run since the last time."""
        rows = []
        for key, arcs in self.arcs.items():
            spots = {arc: count for arc, count in arcs.items() if arc[0] > 0 and arc[1] != 0}
            for (_, line), count in arcs.items():
                if line > 0:
                    spots[line, 0] = spots.get((line, 0), 0) + count
            rows.append(row(*key, spots, self.words.pop(key, [])))
        self.arcs = {}
        return rows

    def list_code(self) -> list[Any]:
        """Returns each function in the library's loaded files, with every line and both ways of every branch."""
        rows = []
        modules = {getattr(module, "__file__", None): name for name, module in list(sys.modules.items())}
        for file in sorted(f for f in modules if type(f) is str and f.endswith(".py") and self.is_own(f)):
            with open(file, "rb") as source:
                waiting = [compile(source.read(), file, "exec", dont_inherit=True)]
            name = self.frozen if getattr(sys.modules[modules[file]].__spec__, "origin", "") == "frozen" else file
            for code in waiting:
                waiting += [inner for inner in code.co_consts if type(inner) is Code]
                if code.co_flags & 1:  # CO_OPTIMIZED, which the body of a module or a class is not.
                    rows.append(row(name, code, dict.fromkeys(spots_in(code), 0), []))
        return rows


def row(file: str, code: CodeType, spots: dict[tuple[int, int], int], words: list[Any]) -> list[Any]:
    flat = [number for spot, count in sorted(spots.items()) for number in (*spot, count)]
    return [file, getattr(code, "co_qualname", code.co_name), code.co_firstlineno, flat, words]


disassembler: list[Any] = []


def spots_in(code: CodeType) -> set[tuple[int, int]]:
    if not disassembler:
        disassembler.append(borrow("dis"))
    dis = disassembler[0]
    instructions = list(dis.get_instructions(code))
    index = {instruction.offset: i for i, instruction in enumerate(instructions)}
    starts, lines = dict(dis.findlinestarts(code)), [0]
    for instruction in instructions:
        lines.append(starts.get(instruction.offset) or lines[-1])
    # What comes up to RESUME is on the line of `def`, and is never traced.
    first = next((i + 1 for i, instruction in enumerate(instructions) if instruction.opname == "RESUME"), 0)
    exits: dict[int, set[int]] = {}
    for i, instruction in enumerate(instructions[first:], start=first):
        name, line = instruction.opname, lines[i + 1]
        ways = exits.setdefault(line, set())
        if name.startswith("RETURN_"):
            ways.add(LEAVES)
        if instruction.opcode in dis.hasjrel + dis.hasjabs and not name.startswith("SETUP_"):
            ways.add(lines[index[instruction.argval] + 1])
        goes_on = "_IF_" in name or not name.startswith(("RETURN_", "RAISE_", "RERAISE", "JUMP"))
        if goes_on and i + 2 < len(lines):
            ways.add(lines[i + 2])
    branches = {(line, to) for line, ways in exits.items() if len(ways - {line}) > 1 for to in ways - {line}}
    return {(line, 0) for line in exits} | branches
