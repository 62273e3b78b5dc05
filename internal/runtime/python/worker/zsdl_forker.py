"""Forks a worker for each spec from an interpreter that has loaded no target.

Descriptor 3 is a socket. Each byte that arrives on it brings a worker's three descriptors.
A worker writes `started PID 0` to it, and this process `ended PID STATUS`.
"""

from __future__ import annotations

import os

from zsdl_stdlib import borrow

CONTROL = 3


def fork_workers() -> None:
    """Serves requests to fork. It returns only in a forked worker."""
    signal, socket, select = borrow("_signal"), borrow("_socket"), borrow("select")
    control = socket.socket(fileno=CONTROL)
    wakeup, alarm = os.pipe()
    os.set_blocking(alarm, False)
    signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    if has_threads():
        os._exit(0)
    while True:
        ready, _, _ = select.select([CONTROL, wakeup], [], [])
        if wakeup in ready:
            os.read(wakeup, 4096)
            reap()
        if CONTROL not in ready:
            continue
        _, attached, _, _ = control.recvmsg(1, socket.CMSG_SPACE(12))
        if not attached:
            os._exit(0)
        descriptors = memoryview(attached[0][2]).cast("i").tolist()
        if os.fork() == 0:
            break
        for descriptor in descriptors:
            os.close(descriptor)
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    control.detach()
    become_worker(descriptors, [wakeup, alarm])


def has_threads() -> bool:
    """A thread that sitecustomize started would not survive a fork, so zsdl must then start each worker afresh."""
    if os.path.isdir("/proc/self/task"):
        return len(os.listdir("/proc/self/task")) > 1
    return bool(borrow("_thread")._count())


def reap() -> None:
    while True:
        try:
            pid, status = os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            return
        if pid == 0:
            return
        os.write(CONTROL, b"ended %d %d\n" % (pid, status))


def become_worker(descriptors: list[int], spare: list[int]) -> None:
    os.setpgid(0, 0)
    os.write(CONTROL, b"started %d 0\n" % os.getpid())
    requests, replies, output = descriptors
    for target, descriptor in enumerate([output, output, requests, replies, output], start=1):
        os.dup2(descriptor, target)
    for descriptor in descriptors + spare:
        if descriptor > 5:
            os.close(descriptor)
