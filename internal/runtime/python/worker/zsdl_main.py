"""Answers zsdl's requests about one Python module, which are marshalled in the frames of internal/runtime/worker."""

from __future__ import annotations

import sys
from marshal import dumps, loads
from os import _exit, chdir, close, dup2, getcwd, getpid, write

from zsdl_host import cleanups, import_module, invoke
from zsdl_plan import Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OUTPUT_MARK = b"\x1e\x00zsdl\x00\x1f"
NOTHING = b"\x01\x00\x00\x00N"
stdlib_file = sys.modules["encodings"].__file__


def load(name: str, bases: list[str], cleanroom: str, blocks: str, folder: str = "") -> tuple[Any, dict[str, Any]]:
    """Returns the module, and a description of it and of the interpreter."""
    if sys.path[:1] == [""]:
        sys.path[0] = getcwd()
    sys.path += [base for base in bases if base not in sys.path]
    try:
        if folder:
            chdir(folder)
        if cleanroom:
            import zsdl_cleanroom

            zsdl_cleanroom.enter(cleanroom, name, blocks)
        invoke(import_module, (name,), {})
        module = sys.modules[name]
        names = getattr(module, "__dict__", {})
    except BaseException as error:
        import zsdl_faults

        return None, zsdl_faults.not_loaded(error)
    facts = {"file": names.get("__file__"), "version": names.get("__version__")}
    return module, {
        **{key: fact for key, fact in facts.items() if type(fact) is str},
        "builtin": getattr(names.get("__spec__"), "origin", None) in ("built-in", "frozen"),
        "python": sys.version.split()[0],
        "stdlib": stdlib_file,
        "path": [entry for entry in sys.path if type(entry) is str],
    }


def shelter(descriptor: int) -> int:
    """Moves a descriptor out of the range that targets close and reuse."""
    for high in (730 + descriptor, 230 + descriptor):
        try:
            dup2(descriptor, high, inheritable=False)
        except OSError:
            continue
        close(descriptor)
        return high
    return descriptor


def carry_out(library: Any, request: dict[str, Any], watch: Any = None) -> dict[str, Any] | None:
    if "wrong" in request:
        import zsdl_wrong

        return zsdl_wrong.carry_out(library, request.pop("wrong"), lambda watch: carry_out(library, request, watch))
    if "sandbox" in request or "env" in request:
        import zsdl_sandbox

        zsdl_sandbox.enter(request.get("sandbox", ""), request.get("env", {}))
    if request["view"] == "steps":
        import zsdl_steps

        run: Run = zsdl_steps.Steps(library, request)
    else:
        run = Run(library, request)
    run.watch = watch
    reply = run.carry_out()
    while cleanups:
        cleanups.pop()()
    return reply


def send(descriptor: int, reply: dict[str, Any]) -> None:
    payload = dumps(reply, 2)
    frame = len(payload).to_bytes(4, "little") + payload
    while frame:
        frame = frame[write(descriptor, frame) :]


def serve() -> None:
    requests_fd, replies_fd, output_fd = map(shelter, (3, 4, 5))
    read = open(requests_fd, "rb").read
    streams: list[Any] = [sys.stdout, sys.stderr]
    for stream in streams:
        stream.reconfigure(line_buffering=True)
    library, pid = None, getpid()
    follower = guard = None
    reply: dict[str, Any] | None
    write(replies_fd, bytes(4))
    while header := read(4):
        request = loads(read(int.from_bytes(header, "little")))
        if "follow" in request:
            import zsdl_follow

            follower = zsdl_follow.Follower(request["load"]["bases"])
        if "debug" in request:
            import zsdl_debug

            Run.debugger = zsdl_debug.Debugger(**request["debug"])
            send(replies_fd, Run.debugger.start())
            Run.debugger.wait()
        if "load" in request:
            if "guard" in request["load"]:
                import zsdl_guard

                guard = zsdl_guard.Guard(**request["load"].pop("guard"))
            if request["load"].pop("traced", False):
                import zsdl_explore

                library, reply = zsdl_explore.load(load, request["load"])
            else:
                library, reply = load(**request["load"])
        elif "post_mortem" in request:
            reply = Run.debugger.post_mortem(request["post_mortem"])
        elif "cover" in request:
            import zsdl_explore

            reply = zsdl_explore.explore(library, request, carry_out)
        else:
            reply = carry_out(library, request)
        if guard:
            reply = guard.amend(reply)
        if getpid() != pid:
            break  # The target forked, and only the parent may reply.
        if follower and (files := follower.take()):
            reply = {**(reply or {}), "files": files}
        for stream in streams:
            try:
                stream.flush()
            except (OSError, ValueError):
                continue  # The target closed it.
        write(output_fd, OUTPUT_MARK)
        if reply is None:
            write(replies_fd, NOTHING)
        else:
            send(replies_fd, reply)
    _exit(0)
