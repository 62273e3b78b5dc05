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
EVENTS = {
    "change a file": """os.chflags os.chmod os.chown os.link os.mkdir os.mkfifo os.mknod os.remove os.removexattr
        os.rename os.rmdir os.setxattr os.symlink os.truncate os.utime syslog.syslog
        winreg.CreateKey winreg.DeleteKey winreg.DeleteValue winreg.SetValue""",
    "start or signal a process": """os.exec os.fork os.forkpty os.kill os.killpg os.posix_spawn os.spawn os.startfile
        os.system subprocess.Popen pty.spawn webbrowser.open _winapi.CreateProcess""",
    "use the network": """socket.bind socket.connect socket.sendmsg socket.sendto socket.sethostname
        socket.getaddrinfo socket.gethostbyaddr socket.gethostbyname socket.getnameinfo""",
    "call C through ctypes": "ctypes.dlopen ctypes.dlsym",
}
DENIED = {event: deed for deed, events in EVENTS.items() for event in events.split()}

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
