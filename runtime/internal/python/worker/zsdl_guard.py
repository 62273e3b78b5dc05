"""Keeps generated arguments from doing harm. It stops accidents, and is no defence against a hostile library."""

from __future__ import annotations

import os
import sys

from zsdl_stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_MEMORY = 2 << 30
WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
FILE_EVENTS = "chflags chmod chown link mkdir mkfifo mknod remove removexattr rename rmdir setxattr symlink truncate utime"
PROCESS_EVENTS = "exec fork forkpty kill killpg posix_spawn spawn startfile system"
DENIED = {
    **dict.fromkeys([f"os.{name}" for name in FILE_EVENTS.split()], "change a file"),
    **dict.fromkeys([f"os.{name}" for name in PROCESS_EVENTS.split()], "start or signal a process"),
    **dict.fromkeys(["subprocess.Popen", "pty.spawn", "webbrowser.open", "_winapi.CreateProcess"], "start or signal a process"),
    **dict.fromkeys(["syslog.syslog", "winreg.CreateKey", "winreg.DeleteKey", "winreg.DeleteValue", "winreg.SetValue"], "change a file"),
    **dict.fromkeys([f"socket.{name}" for name in ("bind", "connect", "sendmsg", "sendto", "sethostname")], "use the network"),
    **dict.fromkeys([f"socket.get{name}" for name in ("addrinfo", "hostbyaddr", "hostbyname", "nameinfo")], "use the network"),
    **dict.fromkeys(["ctypes.dlopen", "ctypes.dlsym"], "call C through ctypes"),
}

attempts: list[str] = []


def audit(event: str, args: Any) -> None:
    deed = DENIED.get(event)
    opens_to_write = event == "open" and type(args[0]) is not int and args[2] & WRITES
    if opens_to_write or (event == "sqlite3.connect" and args[0] != ":memory:"):
        deed = "change a file"
    if deed:
        attempts.append(deed)
        raise PermissionError(f"zsdl does not let a generated call {deed}")


def enter(folder: str) -> None:
    """Lasts as long as the process."""
    sys.path[:] = [os.path.abspath(entry) if type(entry) is str else entry for entry in sys.path]
    os.chdir(folder)
    sys.dont_write_bytecode = True
    for name in ("mkfifo", "mknod"):  # These have no audit event.
        setattr(os, name, lambda *_args, event=f"os.{name}", **_kwargs: audit(event, ()))
    if sys.platform == "linux":  # A generated size must not take all the machine's memory.
        resource = borrow("resource")
        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, resource.RLIM_INFINITY))
    sys.addaudithook(audit)
