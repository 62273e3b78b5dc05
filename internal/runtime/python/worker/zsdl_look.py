"""Carries out the mode Look of internal/lang/plan: it makes one call, and lists the facts that steps could assert."""

from __future__ import annotations

import sys

from zsdl_faults import has_wrong_arity
from zsdl_host import CODE_FILE, Failure
from zsdl_literals import literal
from zsdl_stdlib import borrow
from zsdl_values import Copier, TooLargeError, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

    Fact = dict[str, Any]

MOST_ITEMS = 200
SOME_ITEMS = 12
MOST_PARTS = 4
MOST_BYTES = 60000
IO = borrow("_io")
RAISE = borrow("opcode").opmap["RAISE_VARARGS"]
PLAIN = (type(None), bool, int, float, str, bytes, list, tuple, dict)
# An exception of these classes says that an argument had the wrong type or size, unless the library chose to raise it.
ACCIDENTS = (TypeError, AttributeError, OverflowError, NameError)
MISHAPS = (AssertionError, MemoryError, RecursionError, OSError)
# Built-in functions whose answer depends on when or where they are asked, whether or not two runs show it.
UNSTEADY_HOMES = ("time", "_random", "random", "pwd", "grp", "resource")
UNSTEADY_NAMES = (
    "now utcnow today urandom getrandom getpid getppid getcwd getuid geteuid getgid getlogin uname gethostname "
    "cpu_count sched_getaffinity sysconf getloadavg statvfs"
).split()
SEARCHES = {"c_call": ("listdir", "scandir"), "c_exception": ("stat", "lstat")}
FORKS = ("fork", "fork_exec", "forkpty", "posix_spawn", "posix_spawnp")
introduced: set[type] = set()
descriptors: dict[type, list[str]] = {}


class Looker:
    """Looks at the calls of one plan. Only the last of them is traced."""

    def __init__(self, run: Any) -> None:
        self.run, self.tracer = run, sys.gettrace()
        sys.settrace(None)

    def look(self, step: int, work: Callable[[], Any], variables: tuple[str, ...], is_last: bool, vets: bool) -> Any:
        self.sighting: dict[str, Any] = {"step": step}
        result, printed, stdout = None, IO.StringIO(), sys.stdout
        threads = sys._current_frames().keys() if vets else set()
        self.has_forked = False
        try:
            sys.stdout = printed
            sys.setprofile(self.profile if vets else None)
            sys.settrace(self.tracer if is_last else None)
            result = self.settle(work())
        except Failure:
            raise
        except BaseException as error:
            sys.settrace(None)
            self.sighting["raised"] = describe(error)
        finally:
            sys.settrace(None)
            sys.setprofile(None)
            sys.stdout = stdout
        if vets and (self.has_forked and has_child() or sys._current_frames().keys() - threads):
            self.sighting["pending"] = True
        facts = [] if "raised" in self.sighting else list(self.facts(result, "_", 2 if is_last else 0))
        if is_last and type(result) not in PLAIN and type(result) not in introduced:
            facts.append(self.introduce(type(result)))
        if not printed.closed and 0 < printed.tell() < MOST_BYTES:
            facts.append({"form": "printed", "value": printed.getvalue()})
        for number, name in enumerate(variables, start=1):
            facts += [{**fact, "of": number} for fact in self.facts(self.run.names.get(name), "_", 2 if is_last else 0)]
        self.run.reply.setdefault("sightings", []).append({**self.sighting, "values": facts})
        return result

    def profile(self, frame: Any, event: str, function: Any) -> None:
        # A call that finds no file may do something else, such as delete it, on the day that it is there.
        is_search = event in SEARCHES and function.__name__ in SEARCHES[event]
        if is_search and not any(word in frame.f_code.co_filename for word in ("importlib", "linecache")):
            self.sighting["unsteady"] = True
        if event == "c_call":
            home = function.__module__ or type(function.__self__).__module__
            if home in UNSTEADY_HOMES or function.__name__ in UNSTEADY_NAMES:
                self.sighting["unsteady"] = True
            self.has_forked = self.has_forked or function.__name__ in FORKS

    def settle(self, result: Any) -> Any:
        """Awaits a coroutine, and drains an iterator that has nothing else to it."""
        kind = type(result)
        if kind in PLAIN:
            return result
        if result is NotImplemented:
            raise TypeError
        if hasattr(kind, "__await__"):
            self.sighting["awaited"] = True
            return self.settle(self.run.wait(result))
        is_bare = kind.__module__ in ("builtins", "itertools") or not any(name[0] != "_" for name in dir(kind))
        if not (is_bare and hasattr(kind, "__next__")):
            return result
        items = take(result)
        self.sighting["taken"] = SOME_ITEMS if len(items) > MOST_ITEMS else -1
        return items[:SOME_ITEMS] if len(items) > MOST_ITEMS else items

    def introduce(self, kind: type) -> Fact:
        """Names the methods of a class that the library's outline may lack."""
        from zsdl_outline import members
        from zsdl_symbols import Instance

        introduced.add(kind)
        top = getattr(self.run.library, "__name__", "").partition(".")[0]
        is_own = str(kind.__module__).lstrip("_").partition(".")[0] == top and not issubclass(kind, BaseException)
        listed = members(Instance(kind, ""))["members"] if is_own else []
        methods = [[each["name"], each["parameters"]] for each in listed if each["kind"] == "function"]
        return {"form": "methods", "value": [["", None]] if kind is type(take) else methods}

    def facts(self, value: Any, form: str, depth: int) -> Iterator[Fact]:
        kind = type(value)
        if value is None or kind is bool or kind is float:
            yield {"form": form, "value": value}
        elif kind is IO.StringIO or kind is IO.BytesIO:
            yield from () if value.closed else self.facts(value.getvalue(), form + ".getvalue()", 0)
        elif kind is type(take) and value.__name__ == "spy":
            yield from self.facts(value.calls, form + ".calls", depth)
        else:
            if kind not in PLAIN:
                yield {"form": f"type({form})", "value": kind.__name__}
            try:
                yield from self.contents(value, form, depth)
            except Exception:
                return  # What the object cannot tell is no fact.

    def contents(self, value: Any, form: str, depth: int) -> Iterator[Fact]:
        try:
            yield {"form": form, "value": copy(value)}
            if type(value) in PLAIN or not hasattr(value, "__dict__"):
                return
        except TooLargeError:
            yield {"form": f"len({form})", "value": len(value)}
            return
        except Exception:
            written = literal(value, self.run.library, {})
            if written:
                yield {"form": form, **written, **as_data(value)}
                if hasattr(type(type(value)), "__members__"):
                    yield from self.facts(value.value, form + ".value", 0)
                return
        if depth > 0:
            yield from self.parts(value, form, depth - 1)

    def parts(self, value: Any, form: str, depth: int) -> Iterator[Fact]:
        """Describes what is not data by its text, its public attributes, its length and its items."""
        kind, is_iterator = type(value), hasattr(type(value), "__next__")
        if callable(value) and kind.__module__ == "builtins":
            return
        if kind.__module__ == "re" and kind.__name__ == "Pattern" and getattr(self.run.library, "__name__", "") != "re":
            return  # How a library spells its patterns is no behaviour.
        if not isinstance(value, (list, tuple, dict)):
            for printer, method in ((str, "__str__"), (repr, "__repr__")):
                text = show(value, printer) if getattr(kind, method) is not getattr(object, method) else " at 0x"
                if " at 0x" not in text and not text.endswith("\u2026") and not text.startswith("<a value of"):
                    yield {"form": f"{printer.__name__}({form})", "value": text}
        for name in attributes(value):
            try:
                found = getattr(value, name)
            except Exception:
                continue
            if not callable(found):
                yield from self.facts(found, f"{form}.{name}", 0)
        if hasattr(kind, "__len__"):
            yield {"form": f"len({form})", "value": len(value)}
        if isinstance(value, (list, tuple)):
            for index in range(min(len(value), MOST_PARTS)):
                yield from self.facts(value[index], f"{form}[{index}]", depth + (kind in PLAIN))
        elif hasattr(kind, "__iter__") and not isinstance(value, IO._IOBase) and (depth or not is_iterator):
            items = take(value)
            if len(items) <= MOST_ITEMS:
                yield from self.facts(items, f"list({form})", 0)
            for key in items[:MOST_PARTS] if hasattr(kind, "keys") else ():
                if type(key) in (str, int):
                    yield from self.facts(value[key], f"{form}[{key!a}]", depth)


def has_child() -> bool:
    """Says whether there is a child process, running or ended, for which the library has not waited."""
    system = borrow("posix")
    try:
        system.waitpid(-1, system.WNOHANG)
    except ChildProcessError:
        return False
    return True


def take(iterable: Any) -> list[Any]:
    return [item for _, item in zip(range(MOST_ITEMS + 1), iterable)]


def copy(value: Any, as_data: bool = False) -> Any:
    copier = Copier(as_data=as_data)
    copier.budget = MOST_BYTES
    return copier.copy(value)


def as_data(value: Any) -> Fact:
    """Returns the form that a set, a date or the like has in every language, if it has one."""
    try:
        return {"value": copy(value, as_data=True)}
    except Exception:
        return {"opaque": ""}


def attributes(value: Any) -> list[str]:
    kind = type(value)
    if kind not in descriptors:
        found = {name: member for base in reversed(kind.__mro__) for name, member in vars(base).items()}
        descriptors[kind] = [name for name in found if name[0] != "_" and hasattr(type(found[name]), "__set__")]
    return sorted({*descriptors[kind], *(name for name in getattr(value, "__dict__", ()) if str(name)[:1].isalpha())})


def describe(error: BaseException) -> dict[str, Any]:
    """Is zsdl_faults.describe without the traceback, which takes longer than most calls."""
    entry = error.__traceback__
    while entry is not None and entry.tb_next is not None:
        entry = entry.tb_next
    code = entry.tb_frame.f_code if entry else describe.__code__
    is_ours = code.co_filename == CODE_FILE or code.co_filename.startswith("<zsdl_")
    is_mishap = isinstance(error, MISHAPS) or not isinstance(error, Exception)
    # A function in C has no frame, so there only the class tells a refusal from an accident.
    is_chosen = not isinstance(error, (*ACCIDENTS, UnicodeError))
    if entry and not is_ours:
        is_chosen = code.co_code[entry.tb_lasti] == RAISE
    return {
        "cause": "raised",
        "message": f"raised {type(error).__name__}: {show(error, str)[:200]}",
        "classes": [kind.__name__ for kind in type(error).__mro__],
        "wrong_arity": is_ours and "argument" in show(error, str) and has_wrong_arity(error.with_traceback(None)),
        "meant": is_chosen and not is_mishap,
        "accident": is_mishap or (not is_chosen and isinstance(error, ACCIDENTS)),
    }
