"""Describes one name of a library."""

from __future__ import annotations

import sys

from zsdl_parameters import code_name
from zsdl_stdlib import borrow
from zsdl_values import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_SUMMARY = 400
borrowed: list[Any] = []


class Instance:
    """Stands for an instance of a class, without calling the class."""

    def __init__(self, kind: type, certainty: str) -> None:
        self.kind, self.certainty = kind, certainty


def own_inspect() -> Any:
    if not borrowed:
        borrowed.append(borrow("inspect"))
    return borrowed[0]


def kind_of(value: Any) -> str:
    """Uses the real type, since reading a proxy's `__class__` would run its code."""
    kind = type(value)
    if issubclass(kind, type):
        return "exception" if issubclass(value, BaseException) else "class"
    if issubclass(kind, type(sys)):
        return "module"
    if callable(value) or issubclass(kind, (classmethod, staticmethod)):
        return "function"
    return "property" if hasattr(kind, "__get__") else "value"


def unwrapped(value: Any) -> Any:
    return value.__func__ if issubclass(type(value), (classmethod, staticmethod)) else value


def signature_of(value: Any, follow_wrapped: bool = True) -> Any:
    try:
        return leniently(own_inspect().signature, "annotation_format", value, follow_wrapped=follow_wrapped)
    except Exception:
        return None


def annotations_of(value: Any) -> Any:
    if sys.version_info < (3, 14):
        return getattr(value, "__annotations__", {})
    return leniently(own_inspect().get_annotations, "format", value)


def leniently(read: Any, format_keyword: str, value: Any, **options: bool) -> Any:
    """Python 3.14 evaluates annotations as they are read. Where that fails, this asks for their text."""
    try:
        return read(value, **options)
    except (NameError, AttributeError, TypeError):
        if sys.version_info < (3, 14):
            raise
        return read(value, **options, **{format_keyword: own_inspect().Format.STRING})


class Spelling:
    """Wraps an annotation that is text, so that a signature prints it without quotes."""

    def __init__(self, annotation: Any) -> None:
        text = annotation if isinstance(annotation, str) else show(annotation, own_inspect().formatannotation)
        if text[:1] in ("'", '"') and text.find(text[0], 1) == len(text) - 1:
            text = text[1:-1]  # It was quoted in a module that defers its annotations.
        first, *references = text.split("ForwardRef('")
        self.text = first + "".join(rest.replace("')", "", 1) for rest in references)

    def __repr__(self) -> str:
        return self.text


def parameters_of(value: Any, owner: Any) -> tuple[list[Any] | None, str]:
    """Returns the parameters that a caller passes, without `self` and `cls`, and the return annotation."""
    signature = signature_of(unwrapped(value))
    if signature is None:
        return None, ""
    parameters, form = list(signature.parameters.values()), type(value).__name__
    is_method = form in ("function", "method_descriptor", "wrapper_descriptor") and kind_of(owner) == "value"
    is_bound = form.startswith("classmethod") or (is_method and owner is not None)
    if is_bound and parameters and parameters[0].kind != parameters[0].VAR_POSITIONAL:
        del parameters[0]
    returns = signature.return_annotation
    if returns is signature.empty or isinstance(value, type):
        return parameters, ""
    return parameters, Spelling(returns).text


def summarise(name: str, value: Any, owner: Any, limit: int = MAX_SUMMARY) -> dict[str, Any]:
    kind = kind_of(value)
    symbol: dict[str, Any] = {"name": name, "kind": kind}
    if kind == "value":
        is_constant = type(value) in (bool, int, float, str, bytes)
        return {**symbol, "doc": "= " + show(value)[:MAX_SUMMARY]} if is_constant else symbol
    try:
        doc = own_inspect().getdoc(unwrapped(value)) or ""
    except Exception:
        doc = ""
    symbol["doc"] = (doc.split("\n\n")[0] if limit == MAX_SUMMARY else doc)[:limit]
    if kind in ("function", "class"):
        parameters, symbol["returns"] = parameters_of(value, owner)
        symbol["parameters"] = documented(name, doc) if parameters is None else spelt(parameters)
        symbol["code"] = code_name(unwrapped(value))
    return symbol


def spelt(parameters: list[Any]) -> list[str]:
    unquoted = [p if p.annotation is p.empty else p.replace(annotation=Spelling(p.annotation)) for p in parameters]
    texts = [show(parameter, str)[:200] for parameter in unquoted]
    forms = [parameter.kind.name for parameter in parameters]
    if "KEYWORD_ONLY" in forms and "VAR_POSITIONAL" not in forms:
        texts.insert(forms.index("KEYWORD_ONLY"), "*")
    if any(p.kind == p.POSITIONAL_ONLY and p.default is not p.empty for p in parameters):
        texts.insert(forms.count("POSITIONAL_ONLY"), "/")
    return texts


def documented(name: str, doc: str) -> list[str] | None:
    """Reads the parameters that a function in C gives at the start of its docstring, or after the summary."""
    lines = doc.split("\n")
    head, opened, rest = next((line for line in lines[:3] if line.startswith(name + "(")), lines[0]).partition("(")
    if not opened or head.split(".")[-1] != name or ")" not in rest:
        return None
    inside = rest.split(" -")[0].rpartition(")")[0].replace("[,", ",").replace("[", "").replace("]", "")
    return [part.strip() for part in inside.split(",") if part.strip()]


def describe_fully(name: str, value: Any, owner: Any) -> dict[str, Any]:
    if isinstance(value, Instance):
        return {"name": value.kind.__name__, "kind": "value"}
    symbol = {**summarise(name, value, owner, 20 * MAX_SUMMARY), **location(value)}
    parameters = parameters_of(value, owner)[0] if symbol["kind"] in ("function", "class") else None
    if parameters is not None:
        # A wrapper may take keywords that what it wraps does not.
        outer = signature_of(unwrapped(value), follow_wrapped=False)
        every = [*parameters, *(outer.parameters.values() if outer else ())]
        symbol["keywords"] = [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        is_open = outer is None or any(p.kind == p.VAR_KEYWORD for p in every)
        symbol["onlyKeywords"] = not is_open and not (isinstance(value, type) and not parameters)
    elif symbol.get("parameters"):
        named = (text.partition("=")[0] for text in symbol["parameters"] if "=" in text)
        symbol["keywords"] = [name for name in named if name.isidentifier() and "/" not in symbol["parameters"]]
    return symbol


def location(value: Any) -> dict[str, Any]:
    inspect, kind = own_inspect(), kind_of(value)
    try:
        if kind == "module":
            file, line = value.__file__, 1
        elif kind in ("class", "exception"):
            file = vars(sys.modules[value.__module__])["__file__"]
            with open(file, "rb") as source:
                starts = tuple(f"class {value.__name__}{mark}".encode() for mark in "(:[")
                line = next(at for at, text in enumerate(source, start=1) if text.lstrip().startswith(starts))
        elif kind == "value":
            return {}
        else:
            function = inspect.unwrap(unwrapped(getattr(value, "fget", value)))
            # The code of a frozen module names no file.
            file, line = function.__globals__["__file__"], function.__code__.co_firstlineno
    except Exception:
        return {}
    return {"file": file, "line": line} if type(file) is str and file.endswith(".py") else {}
