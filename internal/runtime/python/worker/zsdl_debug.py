"""Debugging: pdb at a terminal, or debugpy for an editor. See internal/runtime/worker/debug.go."""

from __future__ import annotations

import os
import sys

from zsdl_host import import_module, invoke, step_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType, TracebackType
    from typing import Any


def import_tool(name: str) -> Any:
    """Imports without the working folder, where a file may have the name of a module that the debugger needs."""
    path = sys.path[:]
    sys.path[:] = [entry for entry in path if entry]
    try:
        return invoke(import_module, (name,), {})
    finally:
        sys.path[:] = path


def is_workers(frame: FrameType) -> bool:
    code, is_boot = frame.f_code, frame.f_globals.get("PREFIX") == "ZSDL_PYTHON_"
    return is_boot or code is invoke.__code__ or code.co_filename.startswith(("<zsdl_", "<frozen importlib"))


class Debugger:
    """Maps the code of steps to the lines of their spec, and keeps the exceptions of the latest plan."""

    def __init__(self, host: str, terminal: bool, debugpy: str) -> None:
        self.host, self.has_terminal, self.debugpy_folder = host, terminal, debugpy
        self.errors: list[BaseException] = []
        self.ast = import_tool("ast")

    def start(self) -> dict[str, Any]:
        """Returns the message that zsdl gets before the library loads."""
        if not self.has_terminal:
            return self.listen()
        if os.name == "nt":  # The standard streams carried the protocol there.
            for stream, device in enumerate(("CONIN$", "CONOUT$", "CONOUT$")):
                os.dup2(os.open(device, os.O_RDWR), stream)
        self.pdb = import_tool("pdb")
        if not os.environ.get("PYTHONBREAKPOINT"):
            sys.breakpointhook = self.break_here
        return {}

    def listen(self) -> dict[str, Any]:
        if self.debugpy_folder:
            sys.path.append(self.debugpy_folder)
        try:
            self.debugpy = import_tool("debugpy")
        except ImportError:
            install = f"{sys.executable} -m pip install debugpy"
            return {"error": f"debugging Python needs debugpy; install it with `{install}`"}
        os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")
        self.debugpy.configure(subProcess=False)
        _, port = self.debugpy.listen((self.host, 0))
        # Each step into the library passes over frames of the worker, which debugpy would report in a notification.
        sys.modules["pydevd"].PyDB.notify_skipped_step_in_because_of_filters = lambda *_: None
        return {"port": port}

    def wait(self) -> None:
        if not self.has_terminal:
            self.debugpy.wait_for_client()

    def compile(self, code: str, source: dict[str, Any], flags: int) -> CodeType:
        lines = [source["head"]]
        for line in source["lines"]:
            lines.append(line or lines[-1])
        tree = self.ast.parse(code)
        for node in self.ast.walk(tree):
            if hasattr(node, "lineno"):
                node.lineno = node.end_lineno = lines[node.lineno]
                node.col_offset = node.end_col_offset = 0
        step_files.add(source["path"])
        compiled: CodeType = compile(tree, source["path"], "exec", flags, dont_inherit=True)
        return compiled

    def new_pdb(self) -> Any:
        pdb = self.pdb.Pdb(nosigint=True)
        stop_here, get_stack = pdb.stop_here, pdb.get_stack

        def without_worker(frame: FrameType | None, entry: TracebackType | None) -> tuple[list[Any], int]:
            whole = get_stack(frame, entry)[0]
            # The outermost frame is the command line that started the worker.
            stack = [item for item in whole if item[0].f_back and not is_workers(item[0])] or whole
            return stack, len(stack) - 1

        pdb.stop_here = lambda frame: not is_workers(frame) and stop_here(frame)
        pdb.get_stack = without_worker
        return pdb

    def break_here(self, *_args: Any, **_kwargs: Any) -> None:
        self.new_pdb().set_trace(sys._getframe(1))

    def post_mortem(self, heading: str) -> None:
        if any(type(error).__name__ == "BdbQuit" for error in self.errors):
            return  # The user has just left pdb.
        entry = next(filter(None, map(visible_traceback, self.errors)), None)
        if entry is None:
            print("Nothing was raised, so pdb has no frame to open. To look around, call breakpoint() in the library.")
            return
        print(heading)
        pdb = self.new_pdb()
        pdb.reset()
        pdb.interaction(None, entry)


def visible_traceback(error: BaseException) -> TracebackType | None:
    """Returns a traceback without the worker's frames."""
    entries = []
    entry = error.__traceback__
    while entry is not None:
        if not is_workers(entry.tb_frame):
            entries.append(entry)
        entry = entry.tb_next
    for outer in reversed(entries):
        entry = type(outer)(entry, outer.tb_frame, outer.tb_lasti, outer.tb_lineno)
    return entry
