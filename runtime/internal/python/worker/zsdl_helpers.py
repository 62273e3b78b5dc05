"""The functions and operators that a plan can name."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


def symbols(owner: Any) -> Any:
    from zsdl_symbols import public_names

    return public_names(owner)


def outline(library: Any, route: list[str], _name: str) -> Any:
    import zsdl_outline

    return zsdl_outline.outline(library, route)


HELPERS: dict[str, Any] = {"outline": outline, "len": len, "list": list, "map": map, "symbols": symbols}
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {"in": lambda item, whole: item in whole}
