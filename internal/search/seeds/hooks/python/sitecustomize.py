"""Python imports this at start-up. It waits for the library and unittest to be imported, and then watches them.

The hooks import no module that is written in Python and not yet loaded, since that could be the library.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


class Loader:
    """Stands in for a module's loader until the module has run."""

    def __init__(self, loader: Any, then: Callable[[Any], None]) -> None:
        self.loader = loader
        self.then = then

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        self.then(sys.modules.get(module.__name__, module))


class Finder:
    """Calls a function after each import of certain modules. The other finders do the finding."""

    def __init__(self, watchers: dict[str, Callable[[Any], None]]) -> None:
        self.watchers = watchers

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self.watchers:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                if spec.loader is not None and hasattr(spec.loader, "exec_module"):
                    spec.loader = Loader(spec.loader, self.watchers[name])  # type: ignore[assignment]
                return spec
        return None


def run_hidden_sitecustomize() -> None:
    """Imports the module of this name that Python would have found without us."""
    here = os.path.dirname(__file__)
    sys.path[:] = [folder for folder in sys.path if folder != here]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


def start() -> None:
    from zsdl_hook_calls import Recorder
    from zsdl_hook_library import Library
    from zsdl_hook_log import Log

    name = os.environ["ZSDL_RECORD_MODULE"]
    log = Log(os.environ["ZSDL_RECORD_INTO"])
    watchers: dict[str, Callable[[Any], None]] = {
        "unittest.case": log.name_unit_tests,
        name: Library(Recorder(name, log)).watch,
    }
    sys.meta_path.insert(0, Finder(watchers))
    for loaded in watchers.keys() & sys.modules.keys():
        watchers[loaded](sys.modules[loaded])


try:
    if "ZSDL_RECORD_INTO" in os.environ:
        start()
finally:
    run_hidden_sitecustomize()
