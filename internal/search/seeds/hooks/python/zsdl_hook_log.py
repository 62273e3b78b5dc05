"""Writes this process's log, which logs.go describes, and thins out the calls of a long loop."""

from __future__ import annotations

import atexit
import os
from os import close, getpid, write
from os import open as open_file
from time import time_ns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A test's first calls of one name and shape are all written. After that, the gaps between written calls keep growing.
UNTHINNED = 500
MAX_REMEMBERED = 100_000
APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
ESCAPES = {**{code: f"\\u{code:04x}" for code in range(32)}, ord('"'): '\\"', ord("\\"): "\\\\"}


def to_json(value: Any) -> str:
    if isinstance(value, str):
        return '"' + value.translate(ESCAPES) + '"'
    if isinstance(value, dict):
        return "{" + ",".join(f"{to_json(key)}:{to_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(to_json, value)) + "]"
    return str(value).lower()


class Log:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.test = ""
        # Tests replace os.environ and its methods with mocks. This is the plain dict behind it.
        self.environment: dict[Any, Any] = vars(os.environ)["_data"]
        self.begin()
        self.write_environment()
        atexit.register(self.finish)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.begin)

    def begin(self) -> None:
        self.path = f"{self.folder}/{time_ns()}-{getpid()}"
        self.calls = 0
        self.has_counted = False
        self.skipped: dict[str, int] = {}
        self.written: set[int] = set()
        self.counts: dict[tuple[str, str, str], int] = {}
        self.reported: dict[Any, Any] = {}
        self.pytest_test = ""

    def name_unit_tests(self, unittest: Any) -> None:
        """Wraps TestCase.run, so that calls are known by the test that made them."""
        run = unittest.TestCase.run

        def run_named(case: Any, *args: Any, **options: Any) -> Any:
            outer, self.test = self.test, ".".join(case.id().split(".")[-2:])
            try:
                return run(case, *args, **options)
            finally:
                self.test = outer

        unittest.TestCase.run = run_named

    def count(self, reason: str = "") -> None:
        self.calls += 1
        if reason:
            self.skip(reason)
        # A process may die without warning, so its first call is reported at once.
        if not self.has_counted or self.calls >= 10_000:
            self.has_counted = True
            self.write({})

    def skip(self, reason: str) -> None:
        self.skipped[reason] = self.skipped.get(reason, 0) + 1

    def offer(self, entry: dict[str, Any]) -> bool:
        """Writes a step, unless it is a repeat or is thinned out."""
        stands_alone = not (entry["receiver"] or entry["makes"])
        digest = hash(entry["step"])
        if stands_alone and digest in self.written:
            return False
        self.write_environment()
        entry["test"] = entry["test"] or self.test or self.pytest_test
        for remembered in (self.written, self.counts):
            if len(remembered) > MAX_REMEMBERED:
                remembered.clear()
        group = (entry["test"], entry["name"], entry["shape"])
        count = self.counts[group] = self.counts.get(group, 0) + 1
        if count % (1 + count // UNTHINNED):
            return False
        if stands_alone:
            self.written.add(digest)
        self.write(entry)
        return True

    def write_environment(self) -> None:
        """Reports the variables that have changed, such as those that a test loads from a file."""
        if self.reported == self.environment and self.reported:
            return
        before, self.reported = self.reported, self.environment.copy()
        changed = {text_of(name): text_of(text) for name, text in self.reported.items() if before.get(name) != text}
        # pytest writes `FILE::CLASS::TEST[PARAMETERS] (PHASE)`.
        current = changed.pop("PYTEST_CURRENT_TEST", None)
        if current is not None:
            self.pytest_test = ".".join(current.partition("[")[0].partition(" (")[0].split("::")[1:])
        if changed or not before:
            self.append(".env", {"env": changed})

    def write(self, entry: dict[str, Any]) -> None:
        entry["calls"], entry["skipped"], self.calls, self.skipped = self.calls, self.skipped, 0, {}
        self.append(".calls", entry)

    def finish(self) -> None:
        if self.calls:
            self.write({})

    def append(self, ending: str, entry: dict[str, Any]) -> None:
        # The file is not kept open, since a test may close every descriptor, or count them.
        try:
            file = open_file(self.path + ending, APPEND, 0o600)
        except OSError:
            return  # The process has outlived the recording.
        try:
            write(file, to_json(entry).encode("utf-8", "replace") + b"\n")
        finally:
            close(file)


def text_of(data: str | bytes) -> str:
    return data if isinstance(data, str) else data.decode("utf-8", "replace")
