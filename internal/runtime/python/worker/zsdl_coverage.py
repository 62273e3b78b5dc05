"""Counts the lines and branches that plans reach; see internal/lang/reach."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, Callable, Iterator

STDLIB = os.path.dirname(os.__file__)
LEAVES = -1
IS_FUNCTION = 0x01  # CO_OPTIMIZED, which the body of a module or a class is not.
# The frames that tracing needs on top of the library's.
HEADROOM = 10
# Tracing slows a call many times over, so in a search it stops before it could cause a time-out.
MAX_EVENTS = 20000
MAX_WORDS = 200
MAX_WORD = 24
VERBOSE = 64  # re.VERBOSE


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
            yield {"pattern": "(?x)" * bool(value.flags & VERBOSE) + value.pattern}
        elif kind is type(len) and type(value.__self__).__name__ == "Pattern":
            yield from words_in([value.__self__])


def words_of(frame: FrameType) -> list[Any]:
    """Returns the constants of a function, and those that it names in its module or on its object."""
    code = frame.f_code
    owner = frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None
    holders = [frame.f_globals, *map(vars, type(owner).__mro__[:-1])]
    named = [holder[name] for name in code.co_names for holder in holders if name in holder]
    is_plain = not any("__getattribute__" in holder for holder in holders[1:])
    if type(owner).__dictoffset__ and is_plain:
        own = getattr(owner, "__dict__", {})
        named += [own[name] for name in code.co_names if type(own.get(name)).__name__ == "Pattern"]
    texts = [text for text in code.co_consts[1:] if type(text) is str and "re" in code.co_names]
    patterns = [{"pattern": text} for text in texts if set(text) & set("[(|+*")]
    return [*patterns, *words_in(code.co_consts), *({"loaded": word} for word in words_in(named))][:MAX_WORDS]


def descend(depth: int) -> None:
    if depth:
        descend(depth - 1)


class Restart:
    """Turns tracing on again. Python turns it off when a trace function raises, and then drops the frame's f_trace."""

    def __init__(self, trace: Any) -> None:
        self.trace = trace

    def __del__(self) -> None:
        sys.settrace(self.trace)


class Tracer:
    def __init__(self, module: str) -> None:
        self.top = module.partition(".")[0]
        self.follows: dict[str, bool] = {}
        # Code objects that are equal may be in two files, so the file is a part of each key.
        self.arcs: dict[tuple[str, CodeType], dict[tuple[int, int], int]] = {}
        self.words: dict[tuple[str, CodeType], list[Any]] = {}
        self.met: set[tuple[str, CodeType]] = set()
        self.events_left = 0.0
        self.is_whole = self.is_loading = False

    def is_own(self, module: Any) -> bool:
        return type(module) is str and module.partition(".")[0] == self.top

    def should_follow(self, frame: FrameType) -> bool:
        """Follows the library, and all else but the standard library: it may be only an adapter."""
        file = frame.f_code.co_filename
        if self.is_own(frame.f_globals.get("__name__")):
            return not file.startswith("<") or file.startswith("<frozen ")
        return not self.is_loading and (not file.startswith(("<", STDLIB)) or "site-packages" in file)

    def enter(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        try:
            descend(HEADROOM if self.is_whole else 0)
        except RecursionError:
            # The stack would soon overflow inside this function, with no room left to restart it.
            frame.f_trace = Restart(self.enter)  # type: ignore[assignment]
            raise RecursionError("maximum recursion depth exceeded") from None
        code = frame.f_code
        file = code.co_filename
        if file not in self.follows:
            self.follows[file] = self.should_follow(frame)
        if not self.follows[file]:
            if code.co_name == "start" and self.is_whole and frame.f_globals.get("__name__") == "threading":
                frame.f_globals["settrace"](self.enter)
            return None
        if self.is_loading and not code.co_flags & IS_FUNCTION:
            return None
        key = (file, code)
        if key not in self.met and not self.is_loading:
            self.met.add(key)
            if not self.is_whole:
                self.words[key] = words_of(frame)
        batch, arcs = self.arcs, self.arcs.setdefault(key, {})
        last = 0

        def step(frame: FrameType, event: str, _argument: Any) -> Any:
            nonlocal last, batch, arcs
            if batch is not self.arcs:  # A thread has outlived the plan that started it.
                batch, arcs = self.arcs, self.arcs.setdefault(key, {})
            if event != "exception":
                line = (frame.f_lineno or 0) if event == "line" else LEAVES
                arcs[last, line] = arcs.get((last, line), 0) + 1
                last = line
            self.events_left -= 1
            if self.events_left < 0:
                sys.settrace(None)
            return step

        return step

    def during(self, work: Callable[[], Any], is_whole: bool) -> Any:
        self.is_whole, self.events_left = is_whole, float("inf") if is_whole else MAX_EVENTS
        sys.settrace(self.enter)
        try:
            return work()
        finally:
            sys.settrace(None)

    def during_import(self, work: Callable[[], Any]) -> Any:
        self.is_loading = True
        try:
            return self.during(work, is_whole=False)
        finally:
            self.is_loading = False
            self.follows.clear()

    def take_spots(self) -> dict[tuple[str, CodeType], dict[tuple[int, int], int]]:
        """Returns what has run since the last time."""
        batch, self.arcs = self.arcs, {}
        found = {}
        for key, running in batch.copy().items():
            arcs = running.copy()
            spots = found[key] = {arc: count for arc, count in arcs.items() if arc[0] > 0 and arc[1] != 0}
            for (_, line), count in arcs.items():
                if line > 0:
                    spots[line, 0] = spots.get((line, 0), 0) + count
        return found

    def take(self) -> list[Any]:
        """The first time that a search meets a function, it is also told the lines that did not run."""
        from zsdl_bytecode import lines_of

        rows = []
        for key, spots in self.take_spots().items():
            unrun = {(line, 0): 0 for line in lines_of(key[1])} if key in self.words else {}
            rows.append(row(*key, {**unrun, **spots}, self.words.pop(key, [])))
        return rows


def row(file: str, code: CodeType, spots: dict[tuple[int, int], int], words: list[Any]) -> list[Any]:
    flat = [number for spot, count in sorted(spots.items()) for number in (*spot, count)]
    return [file, getattr(code, "co_qualname", code.co_name), code.co_firstlineno, flat, words]
