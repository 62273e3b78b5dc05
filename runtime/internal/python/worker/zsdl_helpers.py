"""The functions and operators that a plan can name."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


def symbols(owner: Any) -> Any:
    from zsdl_symbols import public_names

    return public_names(owner)


HELPERS: dict[str, Any] = {"len": len, "list": list, "map": map, "symbols": symbols}
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {"in": lambda item, whole: item in whole}
