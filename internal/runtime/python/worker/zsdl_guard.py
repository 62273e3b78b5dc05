"""Watches a confined library from inside, on a system that does not report what it denies.

Where the system confines nothing, the guard stands alone. It stops accidents, and cannot see what C code does.
"""

from __future__ import annotations

import os
import sys

from zsdl_stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
CHANGE = "change a file"
# For each event that changes files: the positions of each path, and of the folder descriptor that it starts from.
PATHS: dict[str, list[tuple[int, int | None]]] = {
    "open": [(0, None)],
    "os.chflags": [(0, None)],
    "os.chmod": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.link": [(0, 2), (1, 3)],
    "os.mkdir": [(0, 2)],
    "os.mkfifo": [(0, None)],
    "os.mknod": [(0, None)],
    "os.remove": [(0, 1)],
    "os.removexattr": [(0, None)],
    "os.rename": [(0, 2), (1, 3)],
    "os.rmdir": [(0, 1)],
    "os.setxattr": [(0, None)],
    "os.symlink": [(1, 2)],
    "os.truncate": [(0, None)],
    "os.utime": [(0, 3)],
    "sqlite3.connect": [(0, None)],
}
ALWAYS = {
    CHANGE: "syslog.syslog winreg.CreateKey winreg.DeleteKey winreg.DeleteValue winreg.SetValue",
    "use the network": """socket.bind socket.connect socket.sendmsg socket.sendto socket.sethostname
        socket.getaddrinfo socket.gethostbyaddr socket.gethostbyname socket.getnameinfo""",
}
# These escape the guard, so they are denied unless the system confines them.
WHEN_ALONE = {
    "start or signal a process": """os.exec os.fork os.forkpty os.kill os.killpg os.posix_spawn os.spawn os.startfile
        os.system subprocess.Popen pty.spawn webbrowser.open _winapi.CreateProcess""",
}
WHEN_LOADED = {"call C through ctypes": "ctypes.dlopen ctypes.dlsym"}


def by_event(events_by_deed: dict[str, str]) -> dict[str, str]:
    return {event: deed for deed, events in events_by_deed.items() for event in events.split()}


def path_of(descriptor: int) -> str:
    """Returns "" where the system does not tell."""
    try:
        if sys.platform == "darwin":
            get_path = 50
            return os.fsdecode(borrow("fcntl").fcntl(descriptor, get_path, bytes(1024)).rstrip(b"\0"))
        return os.readlink(f"/proc/self/fd/{descriptor}")
    except OSError:
        return ""


def open_files() -> set[int]:
    """Returns the descriptors of the regular files."""
    return {descriptor for descriptor in range(3, 256) if os.path.isfile(descriptor)}


class Guard:
    """The guard is active from before the library loads until the process ends."""

    def __init__(self, writable: list[str], alone: bool) -> None:
        self.writable = [os.path.normcase(os.path.join(path, "")) for path in writable]
        self.alone = alone
        self.denied = by_event({**ALWAYS, **WHEN_ALONE} if alone else ALWAYS)
        self.attempts: list[dict[str, Any]] = []
        self.open_before_loading: set[int] | None = open_files()
        for name in ("mkfifo", "mknod"):
            if hasattr(os, name):
                self.add_event(name)
        sys.addaudithook(self.audit)

    def add_event(self, name: str) -> None:
        """Audits a function of os that has no event of its own."""
        original = getattr(os, name)

        def audited(path: Any, *args: Any, **kwargs: Any) -> Any:
            self.audit(f"os.{name}", (path,))
            return original(path, *args, **kwargs)

        setattr(os, name, audited)

    def audit(self, event: str, args: Any) -> None:
        if event in self.denied:
            self.deny(self.denied[event], "")
        if event not in PATHS or is_harmless(event, args):
            return
        for name, folder in PATHS[event]:
            path = resolve(args[name], None if folder is None else args[folder])
            if not self.may_change(path):
                self.deny(CHANGE, path)

    def may_change(self, path: str) -> bool:
        return os.path.normcase(os.path.join(path, "")).startswith(tuple(self.writable))

    def deny(self, deed: str, path: str) -> None:
        self.attempts.append({"deed": deed, "path": path})
        raise PermissionError(f"zsdl does not let a confined library {deed}")

    def amend(self, reply: dict[str, Any] | None) -> dict[str, Any] | None:
        """Adds what was denied since the last reply. The first reply is the one to loading."""
        if self.open_before_loading is not None and self.alone:
            self.denied.update(by_event(WHEN_LOADED))
            for descriptor in open_files() - self.open_before_loading:
                self.cut_off(descriptor)
        self.open_before_loading = None
        if not self.attempts:
            return reply
        reply = {**(reply or {}), "denied": self.attempts[-1]}
        self.attempts.clear()
        return reply

    def cut_off(self, descriptor: int) -> None:
        """Revokes a file that C code opened for writing while the library loaded."""
        path = path_of(descriptor)
        if self.may_change(path):
            return
        try:
            os.write(descriptor, b"")
        except OSError:
            return  # It is open for reading only.
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, descriptor)
        os.close(nothing)
        self.attempts.append({"deed": CHANGE, "path": path, "update": True})


def is_harmless(event: str, args: Any) -> bool:
    if event == "open":
        return type(args[0]) is int or not args[2] & WRITES or args[0] == os.devnull
    if event == "os.mkdir":
        return os.path.isdir(resolve(args[0], args[2]))
    if event == "os.truncate":
        return type(args[0]) is int  # Only a file that is open for writing can be truncated this way.
    return event == "sqlite3.connect" and args[0] in (":memory:", "")


def resolve(name: Any, folder: int | None) -> str:
    """Returns the path with links resolved, or "" if it is unknown."""
    if type(name) is int:
        return path_of(name)
    path = os.fsdecode(name)
    if folder is not None and folder >= 0 and not os.path.isabs(path):
        base = path_of(folder)
        return base and os.path.realpath(os.path.join(base, path))
    return os.path.realpath(path)
