"""Carries out the plans that ask for coverage."""

from __future__ import annotations

from zsdl_coverage import Tracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

state: dict[str, Any] = {}


def explore(library: Any, request: dict[str, Any], carry_out: Callable[..., Any]) -> dict[str, Any]:
    if not state:
        state["tracer"] = Tracer(library)
    tracer, cover = state["tracer"], request["cover"]
    said = carry_out(library, request) if cover == "pause" else tracer.during(lambda: carry_out(library, request))
    reply: dict[str, Any] = said or {}
    if cover in ("report", "list"):
        reply["reached"] = tracer.take() if cover == "report" else tracer.list_code()
    return reply
