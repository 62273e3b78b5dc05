"""Follows a route through a library and describes its end; see internal/lang/outline.

It reads classes and annotations, and never calls a function, a class or a property.
"""

from __future__ import annotations

import builtins
import sys

from zsdl_host import import_module
from zsdl_public import is_own
from zsdl_symbols import Instance, annotations_of, describe_fully, kind_of, own_inspect, summarise, unwrapped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_MEMBERS = 5000
UNKNOWN = object()
Module = type(sys)
# These make something other than an instance of themselves, or find attributes by their own rules.
SHAPELESS = ("type", "super", "reversed", "method", "GenericAlias", "_local", "module", "SimpleNamespace")


def outline(library: Any, route: list[str]) -> dict[str, Any] | None:
    if route[:1] in (["@exceptions"], ["@modules"]):
        import zsdl_catalogue

        return zsdl_catalogue.exceptions(library) if route[0] == "@exceptions" else zsdl_catalogue.modules(route[1:])
    owner, value, name = None, library, getattr(library, "__name__", "")
    for step in route:
        if step == "@host":
            value = builtins
        elif step == "()":
            value = result(value, owner)
        else:
            owner = read(value, owner)
            value, name = member(owner, step), step
        if value is UNKNOWN:
            return None
    return {**describe_fully(name, value, owner), **members(read(value, owner))}


def read(value: Any, owner: Any) -> Any:
    """Returns what reading an attribute would give: for a property, what it is annotated with."""
    if not isinstance(owner, Instance) or kind_of(value) != "property":
        return value
    getter = getattr(value, "fget", None) or getattr(value, "func", None)
    return annotated(getter, owner.kind)


def member(owner: Any, name: str) -> Any:
    if owner is UNKNOWN:
        return UNKNOWN
    holder, static = owner.kind if isinstance(owner, Instance) else owner, own_inspect().getattr_static
    enum_members = static(holder, "_member_map_", None) if kind_of(owner) == "class" else None
    if type(enum_members) is dict and name in enum_members:
        return enum_members[name]  # The class itself may hold a descriptor.
    found = static(holder, name, UNKNOWN)
    if found is UNKNOWN and issubclass(type(owner), Module) and name != "__main__":
        try:
            if not hasattr(owner, name):
                import_module(f"{owner.__name__}.{name}")
            return getattr(owner, name)
        except Exception:
            return UNKNOWN
    if kind_of(found) == "property" and not isinstance(owner, Instance) and kind_of(owner) == "value":
        return UNKNOWN
    return found


def result(value: Any, owner: Any) -> Any:
    """Returns what a call would give. A value that cannot be called stays as it is, as in `method`."""
    value = read(value, owner)
    kind = kind_of(value)
    if value is UNKNOWN or kind == "module":
        return value
    if isinstance(value, Instance):
        return UNKNOWN if member(value.kind, "__call__") is not vars(type)["__call__"] else value
    if kind in ("class", "exception"):
        makers = (member(value, "__new__"), member(type(value), "__call__"))
        return Instance(value, "likely" if any(hasattr(unwrapped(maker), "__code__") for maker in makers) else "closed")
    if kind != "function":
        return value if kind == "value" else UNKNOWN
    home = owner.kind if isinstance(owner, Instance) else owner if isinstance(owner, type) else None
    return annotated(unwrapped(value), home)


def annotated(function: Any, home: type | None) -> Any:
    """Returns an instance of a function's return annotation, which is looked up and never evaluated."""
    try:
        annotation = annotations_of(function)["return"]
        names = own_inspect().unwrap(function).__globals__
    except Exception:
        return UNKNOWN
    if not isinstance(annotation, (str, type)):
        plain = getattr(annotation, "__origin__", None)
        others = [option for option in getattr(annotation, "__args__", ()) if option is not type(None)]
        is_optional = "Union" in str(plain or type(annotation)) and len(others) == 1
        annotation = others[0] if is_optional else plain or str(annotation)
    if isinstance(annotation, str):
        text = annotation.strip("'\"").replace(" ", "").replace("|None", "").replace("None|", "")
        first, *rest = text.split("Optional[")[-1].split("[")[0].rstrip("]").split(".")
        annotation = home if [first, *rest][-1] == "Self" else names.get(first, getattr(builtins, first, UNKNOWN))
        for name in rest if annotation is not home else ():
            annotation = member(annotation, name)
    if not isinstance(annotation, type) or annotation is object or annotation.__module__ == "typing":
        return UNKNOWN
    return Instance(annotation, "" if own_inspect().iscoroutinefunction(function) else "likely")


def members(value: Any) -> dict[str, Any]:
    if value is UNKNOWN:
        return {}
    is_module = issubclass(type(value), Module)
    holder = value.kind if isinstance(value, Instance) else value
    kind = value.kind if isinstance(value, Instance) else type(value)
    names = {name for name in dir(holder)[:MAX_MEMBERS] if type(name) is str}
    exported = vars(value).get("__all__") if is_module else None
    public = {name for name in exported or names if type(name) is str and (exported or name[:1] != "_")}
    symbols, static = {}, own_inspect().getattr_static
    for name in public:
        found = static(holder, name, None)
        is_borrowed = is_module and kind_of(found) == "module" and not found.__name__.startswith(value.__name__ + ".")
        if exported or not is_borrowed:
            symbols[name] = {**summarise(name, found, value), **origin(name, found, value, bool(exported))}
    certainty = value.certainty if isinstance(value, Instance) else "closed"
    if is_module and "__path__" in vars(value):
        import zsdl_catalogue

        for name in zsdl_catalogue.modules_in(value.__path__):
            symbols.setdefault(name, {"name": name, "kind": "module"})
    elif isinstance(value, Instance) and kind.__dictoffset__:
        stored, mentioned, sets_any = attributes_of(kind)
        symbols.update({name: {"name": name, "kind": "property"} for name in stored - names if name[:1] != "_"})
        names |= mentioned
        certainty = "" if sets_any else certainty and "likely"
    if isinstance(value, Instance) and certainty == "likely":
        names.update(name for subclass in type.__subclasses__(kind) for name in dir(subclass))
    if is_dynamic(kind) or (is_module and "__getattr__" in vars(value)) or kind_of(value) in ("function", "property"):
        certainty = ""
    if isinstance(value, Instance) and kind.__name__ in SHAPELESS:
        certainty = ""
    hidden = names.union(dir(kind)).difference(symbols)
    own = [vars(base) for base in kind.__mro__ if not is_borrowed_base(base, kind)]
    specials = {name for names in own for name in names if name[:2] == "__" and callable(names[name])}
    listed = [symbols[name] for name in sorted(symbols)]
    return {"members": listed, "hidden": sorted(hidden), "certainty": certainty, "specials": sorted(specials)}


def is_borrowed_base(base: type, kind: type) -> bool:
    return base is object or (base.__module__ == "builtins" and kind.__module__ != "builtins")


def origin(name: str, found: Any, owner: Any, is_exported: bool) -> dict[str, Any]:
    """Says whether a member is static, whether it is another module's, and which classes have it."""
    if issubclass(type(owner), Module):
        is_defined = kind_of(found) != "value" or type(found).__module__ in ("typing", "__future__")
        return {"isBorrowed": not is_exported and is_defined and not is_own(found, owner.__name__.partition(".")[0])}
    kind = owner.kind if isinstance(owner, Instance) else owner
    home = next((base for base in kind.__mro__ if name in vars(base)), kind) if isinstance(kind, type) else None
    return {
        "isStatic": type(found).__name__ in ("classmethod", "staticmethod", "classmethod_descriptor"),
        "isBorrowed": home is not None and is_borrowed_base(home, kind),
        "homes": [base.__name__ for base in reversed(kind.__mro__) if home in base.__mro__] if home else [],
    }


def is_dynamic(kind: type) -> bool:
    return any(
        "__getattr__" in vars(base) or hasattr(vars(base).get("__getattribute__"), "__code__") for base in kind.__mro__
    )


def attributes_of(kind: type) -> tuple[set[str], set[str], bool]:
    """Returns the attributes that a class assigns or declares, the names it mentions, and whether it can set any."""
    stored: set[str] = set()
    mentioned: set[str] = set()
    sets_any = False
    for base in kind.__mro__:
        stored.update(annotations_of(base))
        for method in list(vars(base).values()):
            code = getattr(unwrapped(method), "__code__", None) if kind_of(method) == "function" else None
            if code is not None:
                mentioned.update(code.co_names)
                sets_any = sets_any or sets_by_name(code)
            if code is not None and code.co_name in ("__init__", "__post_init__"):
                instructions = own_inspect().dis.get_instructions(code)
                stored.update(step.argval for step in instructions if step.opname == "STORE_ATTR")
    return stored, mentioned | stored, sets_any


def sets_by_name(code: Any) -> bool:
    """Looks for `setattr(self`, `vars(self`, `self.__dict__` and `__setattr__`, which may give it any attribute."""
    if not {"setattr", "vars", "__dict__"}.intersection(code.co_names):
        return "__setattr__" in code.co_names
    words: list[Any] = []
    for step in own_inspect().dis.get_instructions(code):
        if "LOAD_" in step.opname and "CONST" not in step.opname:
            words += step.argval if isinstance(step.argval, tuple) else [step.argval]
    selves = {"self", *code.co_varnames[: min(1, code.co_argcount)]} - {"cls"}
    pairs = [pair for name in selves for pair in (("setattr", name), ("vars", name), (name, "__dict__"))]
    return "__setattr__" in code.co_names or any(
        (first, second) in pairs and (first == "setattr" or then not in ("items", "keys", "values", "get", "copy"))
        for first, second, then in zip(words, words[1:], [*words[2:], ""])
    )
