"""Lists a library's functions with their lines and branches, from its bytecode; see internal/lang/reach."""

from __future__ import annotations

import sys

from zsdl_bytecode import disassembler, instructions_of, lines_of
from zsdl_coverage import IS_FUNCTION, LEAVES, Tracer, row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Iterator

Code = type((lambda: None).__code__)
Function = type(lambda: None)
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
# A branch on a line with one of these is taken only if the library itself fails, or repeats another branch.
NO_CHOICE = {
    "WITH_EXCEPT_START",
    "WITH_CLEANUP_START",
    "CHECK_EXC_MATCH",
    "JUMP_IF_NOT_EXC_MATCH",
    "END_FINALLY",
    "RERAISE",
    "LOAD_ASSERTION_ERROR",
    "LOAD_COMMON_CONSTANT",
    "FOR_ITER",
    "SEND",
}


def list_code(tracer: Tracer, imported: dict[Any, Any], is_graph: bool) -> list[Any]:
    """Returns each function in the library's loaded files. imported holds the counts of what ran while they loaded."""
    rows = []
    counts = {row_key(*key): spots for key, spots in imported.items()}
    ran = {row_key(*key) for key in tracer.met}
    for top, names in modules_of(tracer):
        for code in scopes_in(top):
            key, is_function = row_key(code.co_filename, code), code.co_flags & IS_FUNCTION
            if not is_function and not is_graph:
                continue
            lines = lines_of(code) if is_function else {}
            spots = {(line, 0) for line in lines}
            # Finding branches is slow, and they add nothing for a function that never ran.
            if is_function and (not is_graph or key in ran):
                spots |= branches_in(code, only_choices=is_graph)
            listed = row(code.co_filename, code, {spot: counts.get(key, {}).get(spot, 0) for spot in spots}, [])
            if is_graph:
                operations = [lines[line] if branch == 0 else 0 for line, branch in sorted(spots)]
                listed += [last_line(code), uses_of(code, names), operations]
            rows.append(listed)
    return rows


def row_key(file: str, code: CodeType) -> tuple[str, str, int]:
    return file, code.co_name, code.co_firstlineno


def modules_of(tracer: Tracer) -> Iterator[tuple[CodeType, dict[str, Any]]]:
    """Yields the code and the globals of each module of the library that is written in Python."""
    modules = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    own = {str(names.get("__file__")): names for names in modules if tracer.is_own(names.get("__name__"))}
    for file, names in sorted(own.items()):
        if not file.endswith(".py"):
            continue
        try:
            code = names["__spec__"].loader.get_code(names["__spec__"].name)  # It reads the cached bytecode.
        except (AttributeError, ImportError, KeyError):
            with open(file, "rb") as source:
                code = compile(source.read(), file, "exec", dont_inherit=True)
        yield code, names


def scopes_in(outer: CodeType) -> Iterator[CodeType]:
    """Yields the functions and classes at any depth, without the scopes that the compiler makes for annotations."""
    for code in outer.co_consts:
        if type(code) is not Code or code.co_name == "__annotate__" or code.co_varnames[:1] == (".format",):
            continue
        runs_on_import = code.co_name in COMPREHENSIONS and not outer.co_flags & IS_FUNCTION
        if not runs_on_import and not code.co_name.startswith("<generic parameters"):
            yield code
        yield from scopes_in(code)


def last_line(code: CodeType) -> int:
    inner = [last_line(constant) for constant in code.co_consts if type(constant) is Code]
    return max([code.co_firstlineno, *(line or 0 for _, line in disassembler().findlinestarts(code)), *inner])


def uses_of(code: CodeType, names: dict[str, Any]) -> list[str]:
    """Returns the names in the code, and those of the functions and classes that its globals stand for or hold."""
    uses = set(code.co_names)
    for value in [names[name] for name in code.co_names if name in names]:
        held = list(value.values()) if type(value) is dict else value if type(value) in (list, tuple) else [value]
        uses.update(item.__name__ for item in held[:200] if type(item) is Function or isinstance(item, type))
    return sorted(uses)


def branches_in(code: CodeType, only_choices: bool) -> set[tuple[int, int]]:
    """Returns the branches: each successor of a line that has several."""
    instructions = instructions_of(code)
    line_at = {instruction.offset: instruction.line for instruction in instructions}
    exits: dict[int, set[int]] = {}
    for instruction, following in zip(instructions, [*instructions[1:], None]):
        name, ways = instruction.name, exits.setdefault(instruction.line, set())
        if name.startswith("RETURN_"):
            ways.add(LEAVES)
        if instruction.jumps and not name.startswith("SETUP_"):
            ways.add(line_at.get(instruction.argument, instruction.line))
        if following and ("_IF_" in name or not name.startswith(("RETURN_", "RAISE_", "RERAISE", "JUMP"))):
            ways.add(following.line)
    if only_choices:
        tests = {instruction.line for instruction in instructions if "_IF_" in instruction.name}
        tests -= {instruction.line for instruction in instructions if instruction.name in NO_CHOICE}
        exits = {line: exits[line] for line in tests}
    return {(line, to) for line, ways in exits.items() if len(ways - {line}) > 1 for to in ways - {line}}
