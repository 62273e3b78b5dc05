"""Watches the side effects of steps: warnings, and whether the library's code ran."""

from __future__ import annotations

import sys

from zsdl_faults import summary, test
from zsdl_host import cleanups, import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Warned:
    """Fails a block unless it issues a warning of the given class and text."""

    def __init__(self, run: Any, step: int, name: str, text: str, given: Any) -> None:
        self.run, self.step, self.wanted = run, step, (name, text, run.library, given)

    def __enter__(self) -> None:
        warnings = import_module("warnings")
        self.catcher = warnings.catch_warnings(record=True)
        self.records = self.catcher.__enter__()
        warnings.simplefilter("always")

    def __exit__(self, *error: Any) -> None:
        self.catcher.__exit__(*error)
        if error[0] is not None:
            return
        for record in self.records:
            if all(test(record.message, *self.wanted).values()):
                self.run.caught = record.message
                self.run.held += 1
                return
        self.run.stop(self.step, "; ".join(summary(record.message) for record in self.records))


def watch_library(run: Any) -> None:
    """Notes when the library's code runs, for steps that reach it only through another module."""
    name, folders = run.library.__name__, tuple(getattr(run.library, "__path__", ()))
    file = getattr(run.library, "__file__", None)

    def profile(frame: Any, event: str, function: Any) -> None:
        if event == "c_call":
            home = f"{function.__module__ or type(function.__self__).__module__}."
            is_librarys = home.lstrip("_").startswith(name.lstrip("_") + ".")
        else:
            at = frame.f_code.co_filename
            is_librarys = at == file or at.startswith(folders) or frame.f_globals is vars(run.library)
        if is_librarys and not frame.f_code.co_filename.startswith("<zsdl_"):
            run.has_reached = True
            sys.setprofile(None)

    cleanups.append(lambda: sys.setprofile(None))
    sys.setprofile(profile)
