"""Makes the calls of a draft, and says how a spec could state each answer; see internal/search/draft."""

from __future__ import annotations

import sys

from zsdl_host import invoke
from zsdl_stdlib import borrow
from zsdl_values import Copier, NotDataError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

MOST_ITEMS = 60
MOST_BYTES = 8000
IO = borrow("_io")
RAISE = borrow("opcode").opmap["RAISE_VARARGS"]
# Built-in functions whose answer depends on when or where they are asked, whether or not two runs show it.
UNSTEADY_HOMES = ("time", "_random", "random", "pwd", "grp", "resource")
UNSTEADY_NAMES = (
    "now utcnow today urandom getrandom getpid getppid getcwd getuid geteuid getgid getlogin uname gethostname"
)


def record(library: Any, actions: list[dict[str, Any]], vets: bool) -> list[dict[str, Any]]:
    """The first action is on the library, and the others on what that made."""
    answers: list[dict[str, Any]] = []
    made: list[Any] = []
    unsteady: list[Any] = []
    streams: list[tuple[Any, Any]] = []

    def profile(_frame: Any, event: str, function: Any) -> None:
        if event == "c_call":
            home = function.__module__ or type(function.__self__).__module__
            if home in UNSTEADY_HOMES or function.__name__ in UNSTEADY_NAMES.split():
                unsteady.append(function)

    def perform(action: dict[str, Any]) -> Any:
        value = made[0] if answers else library
        for name in action["path"]:
            value = getattr(value, name)
        if action["reads"]:
            return value
        for place, kind in action.get("objects", ()):
            holder = action["kwargs" if isinstance(place, str) else "args"]
            given = holder[place]
            holder[place] = member(library, given) if kind == "member" else stream(given)
            if kind == "stream":
                streams.append((holder[place], given))
        others = [type(made[0])(*action["other"])] if "other" in action else []
        return invoke(value, [*others, *action["args"]], action["kwargs"])

    sys.setprofile(profile if vets else None)
    try:
        for action in actions:
            answer: dict[str, Any] = {}
            before = repr(action["args"][:1])
            try:
                result = perform(action)
                if not answers and len(actions) > 1:
                    made.append(result)
                else:
                    state(result, answer, drains=not action["path"])
                if repr(action["args"][:1]) != before and isinstance(action["args"][0], (list, tuple, dict)):
                    answer["changed"] = plain(action["args"][0])
            except NotDataError:
                answer.pop("value", None)
            except BaseException as error:
                answer.update(raises=type(error).__name__, accident=not is_meant(error))
            if streams and "raises" not in answer:
                answer["written"] = [written(file) if not given else None for file, given in streams]
            answers.append({**answer, "unsteady": bool(unsteady)})
            if "raises" in answer:
                break
    finally:
        sys.setprofile(None)
    return answers


def member(library: Any, path: str) -> Any:
    for name in path.split("."):
        library = getattr(library, name)
    return library


def stream(content: str | bytes) -> Any:
    return IO.StringIO(content) if isinstance(content, str) else IO.BytesIO(content)


def written(file: Any) -> Any:
    """Returns what a stream that began empty holds now, if that can be read."""
    content = "" if file.closed else file.getvalue()
    return content if 0 < len(content) <= MOST_BYTES else None


def plain(value: Any) -> Any:
    copier = Copier()
    copier.budget = MOST_BYTES
    copy = copier.copy(value)
    if copier.met_nan:
        raise NotDataError
    return copy


def state(result: Any, answer: dict[str, Any], drains: bool) -> None:
    """Sets `value`, and the `form` that the result must be put in to equal it."""
    kind: Any = type(result)
    if kind.__name__ == "coroutine":
        answer["awaits"] = True
        try:
            result.send(None)
        except StopIteration as stop:
            return state(stop.value, answer, drains)
        result.close()
        raise NotDataError
    if result is NotImplemented:
        raise TypeError
    is_sequence = hasattr(kind, "__iter__") and not isinstance(result, (str, bytes, bytearray, list, tuple, dict))
    if isinstance(result, (set, frozenset)):
        answer["form"] = "sorted"
        result = attempt(lambda: sorted(result))
    elif hasattr(kind, "__next__") or (is_sequence and (drains or kind.__repr__ is object.__repr__)):
        answer["form"] = "list"
        result = [item for _, item in zip(range(MOST_ITEMS + 1), result)]
        if len(result) > MOST_ITEMS:
            raise NotDataError
    try:
        answer["value"] = plain(result)
    except NotDataError:
        text = attempt(lambda: repr(result))
        if " at 0x" in text or len(text) > MOST_BYTES:
            raise
        answer.update(value=text, printed=True)
    return None


def attempt(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except Exception as error:
        raise NotDataError from error


def is_meant(error: BaseException) -> bool:
    """Tells a refusal that the library chose from one that an argument of the wrong type ran into."""
    entry = error.__traceback__
    while entry is not None and entry.tb_next is not None:
        entry = entry.tb_next
    is_mishap = isinstance(error, (AssertionError, MemoryError, RecursionError, OSError))
    if entry is None or is_mishap or not isinstance(error, Exception):
        return False
    code = entry.tb_frame.f_code
    if code is invoke.__code__:
        return not isinstance(error, (TypeError, AttributeError, OverflowError, UnicodeError))
    return code.co_code[entry.tb_lasti] == RAISE and not code.co_filename.startswith("<zsdl_")
