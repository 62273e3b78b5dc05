"""Carries out the plans that ask for coverage."""

from __future__ import annotations

from zsdl_coverage import Tracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

state: dict[str, Any] = {}


def load(loader: Callable[..., Any], options: dict[str, Any]) -> Any:
    """Loads the library, and keeps the counts of what that ran apart from those of the plans."""
    tracer = state["tracer"] = Tracer(options["name"])
    loaded = tracer.during_import(lambda: loader(**options))
    state["imported"] = tracer.take_spots()
    return loaded


def explore(library: Any, request: dict[str, Any], carry_out: Callable[..., Any]) -> dict[str, Any]:
    if not state:
        state.update(tracer=Tracer(getattr(library, "__name__", "")), imported={})
    if "looks" in request:
        __import__("zsdl_look")  # An import runs the hooks that packages have installed, which must not be traced.
    tracer, cover = state["tracer"], request["cover"]
    # A module may put another in its own place, as os.path does.
    tracer.top = str(getattr(library, "__name__", tracer.top)).partition(".")[0]
    if cover in ("list", "graph"):
        from zsdl_listing import list_code

        return {"reached": list_code(tracer, state["imported"], cover == "graph")}
    if cover == "pause":
        return carry_out(library, request) or {}
    reply: dict[str, Any] = tracer.during(lambda: carry_out(library, request), cover == "whole") or {}
    if cover != "gather":
        reply["reached"] = tracer.take()
    return reply
