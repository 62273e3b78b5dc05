"""Carries out the plans that ask for coverage or for the guard."""

from __future__ import annotations

import zsdl_guard
from zsdl_coverage import Tracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

state: dict[str, Any] = {}


def explore(library: Any, request: dict[str, Any], carry_out: Callable[..., Any]) -> dict[str, Any]:
    if not state:
        state["tracer"] = Tracer(library)
        if "guard" in request:
            zsdl_guard.enter(request["guard"])
    tracer, cover = state["tracer"], request["cover"]
    said = carry_out(library, request) if cover == "pause" else tracer.during(lambda: carry_out(library, request))
    reply: dict[str, Any] = said or {}
    if cover in ("report", "list"):
        reply["reached"] = tracer.take() if cover == "report" else tracer.list_code()
    if zsdl_guard.attempts:
        reply["denied"] = zsdl_guard.attempts[0]
        zsdl_guard.attempts.clear()
    return reply
