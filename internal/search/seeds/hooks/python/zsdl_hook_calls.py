"""Turns each call that enters the library into a step."""

from __future__ import annotations

import os
import sys
from _thread import get_ident
from _weakref import ref

from zsdl_hook_log import Log
from zsdl_hook_values import THINNED, UNSPELLABLE, Unstatable, Writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    # Returns a call's name, its text, and the object that it is made on, if any.
    Describe = Callable[[Writer, Any, dict[str, Any]], tuple[str, str, Any]]

SCALARS = (type(None), bool, int, float, str, bytes)
COLLECTIONS = (list, tuple, set, frozenset)
MAX_OBJECTS = 4000
# An object's state is compared before and after a call only if it is this small, and only for so many calls of a name.
MAX_STATE = 300
MAX_COMPARISONS = 2000
CHANGING_VERBS = (
    *("add", "set", "put", "pop", "push", "append", "insert", "remove", "del", "read", "write", "feed", "update"),
    *("next", "take", "load", "register", "send", "__set", "__del", "__next", "__iter"),
)
STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
TEST_WORDS = {"test", "tests", "conftest"}
RUNNERS = ("_pytest", "pytest", "pluggy", "xdist", "execnet", "coverage", "hypothesis", "iniconfig", "pygments")


class Recorder:
    def __init__(self, library: str, log: Log) -> None:
        self.library = library
        self.log = log
        # The threads that are inside the library. What they call there is the library's own business.
        self.inside: set[int] = set()
        # The library's public names and the results of recorded calls, by id, with a reference that proves the id.
        self.constants: dict[int, tuple[str, Any]] = {}
        self.objects: dict[int, tuple[str, Callable[[], Any]]] = {}
        self.made = 0
        self.comparisons: dict[str, int] = {}
        self.watch_class: Callable[[type], None] = lambda _: None

    def owns(self, module: Any) -> bool:
        """Counts the whole package, and the private module that holds its C code."""
        return str(module).lstrip("_").partition(".")[0] == self.library.lstrip("_").partition(".")[0]

    def name_of(self, value: Any) -> str | None:
        if id(value) in self.constants:
            return self.constants[id(value)][0]
        name, reference = self.objects.get(id(value), ("", None))
        return name if reference and reference() is value else None

    def is_from_outside(self, caller: Any, word: str) -> bool:
        """Is false for the library's own generators and threads, and for a runner that uses the library for itself."""
        module = str(caller.f_globals.get("__name__"))
        parts = module.split(".")
        # A package may hold its own tests.
        if any(TEST_WORDS.intersection(part.split("_")) for part in parts[1:]):
            return parts[0] not in RUNNERS
        if self.owns(module):
            # A doctest runs with a copy of its module's globals.
            return bool(doctest_of(caller))
        file = caller.f_code.co_filename
        is_standard = file.startswith("<frozen") or (file.startswith(STANDARD_LIBRARY) and "-packages" not in file)
        if not is_standard and parts[0] not in RUNNERS:
            return True
        # A runner also makes calls for a test, as assertRaises does, but then it does not know them by name.
        return word not in caller.f_code.co_names and "_" + word not in caller.f_code.co_names

    def call(self, word: str, describe: Describe, function: Any, args: Any, options: dict[str, Any]) -> Any:
        """Makes a call for the wrapper of the function that is spelt `word`."""
        thread = get_ident()
        if thread in self.inside:
            return function(*args, **options)
        self.inside.add(thread)
        try:
            pending = self.before(word, describe, args, options)
            if pending is None:
                return function(*args, **options)
            try:
                result = function(*args, **options)
            except BaseException as error:
                self.after(pending, None, type(error).__name__)
                raise
            self.after(pending, args[0] if word == "__init__" else result, "")
            return result
        finally:
            self.inside.discard(thread)

    def before(self, word: str, describe: Describe, args: Any, options: dict[str, Any]) -> Pending | None:
        """Writes the arguments before the call can change them. Nothing that goes wrong here may fail the test."""
        try:
            caller = sys._getframe(2).f_back
            if caller is not None and not self.is_from_outside(caller, word):
                return None
            # A loop over an iterator was recorded whole, when it began.
            if word == "__next__" and caller is not None and "next" not in caller.f_code.co_names:
                return None
            if word == "__init__" and self.name_of(args[0]):
                return None  # __new__ has recorded it.
            writer = Writer(self.library, self.name_of)
            name, step, receiver = describe(writer, args, options)
            shape = ",".join([type(item).__name__ for item in args[:8]] + list(options))
            entry = {"name": name, "step": step, "imports": writer.imports, "shape": shape, "test": doctest_of(caller)}
            pending = Pending(word, entry, receiver, None if receiver is None else self.state(name, receiver))
        except Unstatable as reason:
            self.log.count(str(reason))
        except Exception:
            self.log.count(UNSPELLABLE)
        else:
            self.log.count()
            return pending
        return None

    def after(self, pending: Pending, result: Any, raised: str) -> None:
        try:
            entry, receiver = pending.entry, pending.receiver
            kind = type(result)
            is_own = any(self.owns(base.__module__) for base in kind.__mro__)
            is_new = (is_own or callable(result) or hasattr(kind, "__next__")) and not self.name_of(result)
            is_new = is_new and pending.word not in ("__iter__", "__reversed__")
            self.made += is_new
            entry["makes"] = name = f"_{self.made}" if is_new else ""
            entry["class"] = next((base.__name__ for base in kind.__mro__ if self.owns(base.__module__)), "")
            entry["shape"] += ":" + (raised or (str(result) if kind is bool else kind.__name__))
            entry["receiver"] = "" if receiver is None else self.name_of(receiver) or ""
            entry["changes"] = receiver is not None and not raised and self.has_changed(pending, result)
            is_written = self.log.offer(entry)
            if is_new:
                self.remember(name if is_written else THINNED, result)
        except Exception:
            self.log.skip(UNSPELLABLE)

    def remember(self, name: str, value: Any) -> None:
        try:
            self.objects[id(value)] = name, ref(value)
        except TypeError:
            self.objects[id(value)] = name, lambda: value
        if len(self.objects) > MAX_OBJECTS:
            # Those that have died go first, and then the oldest.
            alive = [item for item in list(self.objects.items()) if item[1][1]() is not None]
            self.objects = dict(alive[-MAX_OBJECTS // 2 :])
        self.watch_class(type(value))

    def state(self, name: str, value: Any) -> list[Any] | None:
        count = self.comparisons[name] = self.comparisons.get(name, 0) + 1
        return state_of(value) if count <= MAX_COMPARISONS else None

    def has_changed(self, pending: Pending, result: Any) -> bool:
        """Compares the state where it can be seen, and otherwise goes by the method's name and result."""
        if pending.state is not None:
            return pending.state != state_of(pending.receiver)
        return result is None or result is pending.receiver or pending.word.startswith(CHANGING_VERBS)


class Pending:
    """A call that has begun."""

    def __init__(self, word: str, entry: dict[str, Any], receiver: Any, state: list[Any] | None) -> None:
        self.word = word
        self.entry = entry
        self.receiver = receiver
        self.state = state


def doctest_of(caller: Any) -> str:
    """doctest compiles each example as the file `<doctest NAME[NUMBER]>`."""
    file = "" if caller is None else str(caller.f_code.co_filename)
    return ".".join(file[len("<doctest ") :].partition("[")[0].split(".")[-2:]) if file.startswith("<doctest ") else ""


def state_of(root: Any) -> list[Any] | None:
    """Lists what an object holds, at any depth. Returns None if that is too much, or if C code holds it."""
    if any(not is_written_in_python(base) for base in type(root).__mro__ if base not in (object, dict, *COLLECTIONS)):
        return None
    state: list[Any] = []
    queue, seen = [root], set()
    for value in queue:
        kind = type(value)
        if kind in SCALARS:
            state.append(value)
            continue
        if id(value) in seen or (callable(value) and value is not root):
            continue
        seen.add(id(value))
        parts = parts_of(value)
        state.append(len(parts))
        queue += parts
        if len(queue) > MAX_STATE:
            return None
    return state


def parts_of(value: Any) -> list[Any]:
    """Reads an object through the built-in classes, so that none of its own code runs."""
    kind = type(value)
    parts: list[Any] = []
    base: Any
    for base in kind.__mro__:
        if base is dict:
            parts += [part for _, item in zip(range(MAX_STATE), dict.items(value)) for part in item]
        elif base in COLLECTIONS or base.__name__ == "deque":
            parts += [item for _, item in zip(range(MAX_STATE + 1), base.__iter__(value))]
        elif base.__module__ == "_io" and base.__name__ in ("StringIO", "BytesIO") and not value.closed:
            parts.append(base.tell(value))
        elif "__slots__" in vars(base):
            for slot in vars(base).values():
                if type(slot).__name__ == "member_descriptor":
                    try:
                        parts.append(slot.__get__(value))
                    except AttributeError:
                        continue
    try:
        return parts + list(object.__getattribute__(value, "__dict__").values())
    except AttributeError:
        return parts


def is_written_in_python(kind: type) -> bool:
    heap_type, immutable_type = 1 << 9, 1 << 8
    has_c_maker = type(vars(kind).get("__new__")) is type(len)
    return kind.__flags__ & (heap_type | immutable_type) == heap_type and not has_c_maker
