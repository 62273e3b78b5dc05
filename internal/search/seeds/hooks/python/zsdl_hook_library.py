"""Wraps the public functions, classes and methods of the library, so that the recorder sees their calls."""

from __future__ import annotations

import sys
from abc import ABCMeta

from zsdl_hook_calls import COLLECTIONS, SCALARS, Recorder, is_written_in_python
from zsdl_hook_values import UNSPELLABLE, Unstatable, Writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from zsdl_hook_calls import Describe

Module = type(sys)
Function = type(lambda: None)
Method: Any = type(Writer("", repr).value)
ASYNC_OR_GENERATOR = 0x2A0  # CO_GENERATOR, CO_COROUTINE and CO_ASYNC_GENERATOR
BINARY = {
    **{"add": "+", "sub": "-", "mul": "*", "matmul": "@", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**"},
    **{"lshift": "<<", "rshift": ">>", "and": "&", "or": "|", "xor": "^"},
}
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
BUILTINS = ("abs", "bool", "int", "float", "complex", "round", "divmod", "format", "next", "bytes")
# How steps spell each special method. {0} is the object, {1} and {2} are its arguments, and {all} is all of them.
OPERATORS = {
    **{f"__{name}__": f"{{0}} {sign} ({{1}})" for name, sign in {**BINARY, **COMPARISONS}.items()},
    **{f"__r{name}__": f"({{1}}) {sign} {{0}}" for name, sign in BINARY.items()},
    **{f"__{name}__": f"builtins.{name}({{all}})" for name in BUILTINS},
    **{f"__{name}__": f"{name}({{0}})" for name in ("len", "str", "repr")},
    **{f"__{name}__": f"math.{name}({{0}})" for name in ("floor", "ceil", "trunc")},
    "__rdivmod__": "builtins.divmod({1}, {0})",
    "__neg__": "-{0}",
    "__pos__": "+{0}",
    "__invert__": "~{0}",
    "__iter__": "list({0})",
    "__reversed__": "list(builtins.reversed({0}))",
    "__contains__": "({1}) in {0}",
    "__getitem__": "{0}[{1}]",
    "__setitem__": "{0}[{1}] = {2}",
    "__delitem__": "del {0}[{1}]",
}


class StandInType(ABCMeta):
    """The type of a subclass that takes the place of a class written in C, whose methods cannot be replaced."""

    def __instancecheck__(cls, value: Any) -> bool:
        return cls.__subclasscheck__(type(value))

    def __subclasscheck__(cls, kind: type) -> bool:
        return type.__subclasscheck__(vars(cls).get("_zsdl_original", cls), kind)


class Library:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        recorder.watch_class = self.watch_result
        self.classes: set[type] = set()
        # What takes the place of each function and C class, by the id of the original, which is kept alive.
        self.replacements: dict[int, tuple[Any, Any]] = {}
        self.wrappers: set[Any] = set()

    def watch(self, library: Any) -> None:
        recorder = self.recorder
        try:
            modules = self.public_modules(library)
            for path, module in modules:
                for name, value in self.public_names(module):
                    self.watch_name(f"{path}.{name}", value)
            # A test may import a public function from the private module that defines it.
            inner = [module for name, module in list(sys.modules.items()) if name.startswith(recorder.library + ".")]
            for module in [library, *inner]:
                for name, value in list(getattr(module, "__dict__", {}).items()):
                    if id(value) in self.replacements and not name.startswith("_"):
                        setattr(module, name, self.replacements[id(value)][1])
            recorder.log.write({"loaded": True})
        except Exception as error:
            recorder.log.write({"problem": f"{type(error).__name__}: {error}"})

    def public_modules(self, library: Any) -> list[tuple[str, Any]]:
        """Lists the library and the submodules that it imports, each with its path, shortest first."""
        modules = [("lib", library)]
        for path, module in modules:
            for name, value in list(getattr(module, "__dict__", {}).items()):
                if type(value) is Module and name[0] != "_" and value.__name__ == f"{module.__name__}.{name}":
                    modules.append((f"{path}.{name}", value))
        return modules

    def public_names(self, module: Any) -> list[tuple[str, Any]]:
        """Leaves out what the module only imports from another public module."""
        exported = getattr(module, "__all__", ())
        found = []
        for name, value in list(getattr(module, "__dict__", {}).items()):
            home = str(getattr(value if callable(value) else type(value), "__module__", None) or "_")
            is_own = self.recorder.owns(home) or (home[0] == "_" and home != "__future__")
            if name[0] != "_" and (name in exported or is_own):
                found.append((name, value))
        return found

    def watch_name(self, path: str, value: Any) -> None:
        constants = self.recorder.constants
        if id(value) in constants or type(value) in (*SCALARS, *COLLECTIONS, dict, Module):
            return
        constants[id(value)] = path, value
        if isinstance(value, type):
            replacement = self.watch_public_class(path, value)
        elif is_function(value) and value not in self.wrappers:
            name = path.partition(".")[2]

            def describe(writer: Writer, args: Any, options: dict[str, Any]) -> tuple[str, str, Any]:
                return name, f"{path}({writer.arguments(args, options)})", None

            replacement = self.wrap(path.rpartition(".")[2], describe, value)
        else:
            replacement = value
            self.watch_result(type(value))
        if replacement is not value:
            self.replacements[id(value)] = value, replacement
            constants[id(replacement)] = path, replacement

    def watch_public_class(self, path: str, kind: type) -> type:
        """Returns the class, or its stand-in."""
        if issubclass(kind, BaseException) or kind.__module__ in ("builtins", "typing"):
            return kind
        members = getattr(kind, "__members__", None) if hasattr(kind, "_member_map_") else None
        for name, member in (members or {}).items():
            self.recorder.constants.setdefault(id(member), (f"{path}.{name}", member))
        if not is_written_in_python(kind):
            body = {"__module__": kind.__module__, "__doc__": kind.__doc__, "__slots__": (), "_zsdl_original": kind}
            try:
                kind = StandInType(kind.__name__, (kind,), body)
            except TypeError:
                return kind  # It allows no subclass.
        self.watch_class(kind)
        if members is None and not getattr(kind, "_is_protocol", False):
            self.watch_constructor(kind)
        return kind

    def watch_result(self, kind: type) -> None:
        """Watches the class of an object that the library gave, which need have no public name."""
        for base in kind.__mro__:
            if self.recorder.owns(base.__module__) and is_written_in_python(base):
                self.watch_class(base)
                return

    def watch_constructor(self, kind: type) -> None:
        def describe(writer: Writer, args: Any, options: dict[str, Any]) -> tuple[str, str, Any]:
            path = self.public_path(args[0] if isinstance(args[0], type) else type(args[0]))
            # One option, such as a private marker for "unset", should not cost all the calls on the object.
            options = {key: item for key, item in options.items() if writer.can_write(item)}
            return path.partition(".")[2], f"{path}({writer.arguments(args[1:], options)})", None

        if overrides(kind, "__new__"):
            make = kind.__new__ if "__new__" in vars(kind) else inherited(kind, "__new__")
            self.install(kind, "__new__", staticmethod(self.wrap("__new__", describe, make)))
        if overrides(kind, "__init__") or not overrides(kind, "__new__"):
            start = vars(kind).get("__init__") or inherited(kind, "__init__")
            self.install(kind, "__init__", self.wrap("__init__", describe, start))

    def public_path(self, kind: type) -> str:
        """Takes a test's subclass for the library's class that it extends."""
        for base in kind.__mro__:
            path = self.recorder.name_of(base)
            if path:
                return path
            if self.recorder.owns(base.__module__) and base.__name__.startswith("_"):
                break
        raise Unstatable("a class that has no public name")

    def watch_class(self, kind: type) -> None:
        if kind in self.classes:
            return
        self.classes.add(kind)
        members = {name: (base, member) for base in reversed(kind.__mro__) for name, member in vars(base).items()}
        for name, (base, member) in members.items():
            is_special = name in OPERATORS or name in ("__call__", "__setattr__")
            if (name[0] == "_" and not is_special) or getattr(member, "__isabstractmethod__", False):
                continue
            if base is object and name != "__setattr__":
                continue
            if base is not kind and self.recorder.owns(base.__module__) and is_written_in_python(base):
                self.watch_class(base)
            else:
                self.watch_member(kind, name, member, base is kind)

    def watch_member(self, kind: type, name: str, member: Any, is_own: bool) -> None:
        def describe_static(writer: Writer, args: Any, options: dict[str, Any]) -> tuple[str, str, Any]:
            owner, args = (kind, args) if isinstance(member, staticmethod) else (args[0], args[1:])
            path = f"{self.public_path(owner)}.{name}"
            return path.partition(".")[2], f"{path}({writer.arguments(args, options)})", None

        def describe(writer: Writer, args: Any, options: dict[str, Any]) -> tuple[str, str, Any]:
            step = spell(writer, name, isinstance(member, property), args, options)
            return f"{kind.__name__}.{name}", step, args[0]

        if type(member) in (staticmethod, classmethod):
            if member.__func__ not in self.wrappers:
                self.install(kind, name, type(member)(self.wrap(name, describe_static, member.__func__)))
        elif type(member).__name__ == "classmethod_descriptor":
            self.install(kind, name, classmethod(self.wrap(name, describe_static, member)))
        elif type(member) is property and member.fget:
            if member.fget not in self.wrappers:
                self.install(kind, name, member.getter(self.wrap(name, describe, member.fget)))
        elif is_function(member) and hasattr(member, "__get__") and member not in self.wrappers:
            self.install(kind, name, self.wrap(name, describe, member if is_own else inherited(kind, name)))

    def install(self, kind: type, name: str, member: Any) -> None:
        try:
            type.__setattr__(kind, name, member)
        except (TypeError, AttributeError):
            pass  # The class refuses, so calls of this member go unseen.

    def wrap(self, word: str, describe: Describe, function: Any) -> Any:
        call, inside, thread = self.recorder.call, self.recorder.inside, sys.modules["_thread"].get_ident

        def wrapper(*args: Any, **options: Any) -> Any:
            if thread() in inside or (word == "__setattr__" and args[1].startswith("_")):
                return function(*args, **options)
            return call(word, describe, function, args, options)

        is_plain = type(function) is Function and not function.__code__.co_flags & ASYNC_OR_GENERATOR
        wrapped: Any = wrapper if is_plain else Proxy(function, word, describe, self.recorder)
        for name in ("__module__", "__name__", "__qualname__", "__doc__"):
            if hasattr(function, name):
                setattr(wrapped, name, getattr(function, name))
        if is_plain:
            vars(wrapped).update(vars(function))
        wrapped.__wrapped__ = function
        self.wrappers.add(wrapped)
        return wrapped


class Proxy:
    """Wraps what a plain function cannot pass for: a C function, a coroutine function or a cached one."""

    def __init__(self, function: Any, word: str, describe: Describe, recorder: Recorder) -> None:
        self._zsdl_function = function
        self._zsdl_call = recorder.call, word, describe

    def __call__(self, /, *args: Any, **options: Any) -> Any:
        call, word, describe = self._zsdl_call
        return call(word, describe, self._zsdl_function, args, options)

    def __get__(self, owner: Any, kind: Any = None) -> Any:
        function = self._zsdl_function
        binds = hasattr(type(function), "__get__") and type(function) is not Method
        return Method(self, owner) if binds and owner is not None else self

    def __getattr__(self, name: str) -> Any:
        return getattr(self._zsdl_function, name)

    def __reduce__(self) -> str:
        return str(self.__qualname__)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._zsdl_function)


def is_function(value: Any) -> bool:
    kind = type(value).__name__
    is_routine = "function" in kind or "method" in kind or kind in ("wrapper_descriptor", "_lru_cache_wrapper")
    return is_routine and callable(value)


def overrides(kind: type, name: str) -> bool:
    return getattr(kind, name) is not getattr(object, name)


def inherited(kind: type, name: str) -> Any:
    """Returns a function that calls the next class's method, in the order of the object's own bases."""

    def forward(self: Any, /, *args: Any, **options: Any) -> Any:
        owner: Any = kind
        method = getattr(super(owner, self), name)
        # object.__init__ takes arguments that were meant for __new__ only while no class overrides it.
        if name == "__init__" and getattr(method, "__objclass__", None) is object:
            return None if overrides(type(self), "__new__") else method(*args, **options)
        return method(self, *args, **options) if name == "__new__" else method(*args, **options)

    forward.__name__ = forward.__qualname__ = name
    forward.__doc__ = getattr(kind, name).__doc__
    return forward


def spell(writer: Writer, name: str, is_property: bool, args: Any, options: dict[str, Any]) -> str:
    """Writes a call on an object, which is the first argument."""
    owner = writer.value(args[0])
    if is_property:
        return f"{owner}.{name}"
    if name == "__setattr__":
        if not args[1].isidentifier():
            raise Unstatable(UNSPELLABLE)
        return f"{owner}.{args[1]} = {writer.value(args[2])}"
    if name not in OPERATORS:
        return f"{owner}{'' if name == '__call__' else '.' + name}({writer.arguments(args[1:], options)})"
    write_first = writer.key if name.endswith("item__") else writer.value
    parts = [owner, *map(write_first, args[1:2]), *map(writer.value, args[2:])]
    if OPERATORS[name].startswith("math."):
        writer.imports.append("math")
    return OPERATORS[name].format(*parts, all=", ".join(parts))
