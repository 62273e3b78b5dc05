"""Reads a function's bytecode in the same way on every version of Python."""

from __future__ import annotations

from zsdl_stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

borrowed: list[Any] = []


def disassembler() -> Any:
    if not borrowed:
        borrowed.append(borrow("dis"))
    return borrowed[0]


class Instruction:
    def __init__(self, name: str, argument: Any, offset: int, line: int, jumps: bool) -> None:
        self.name, self.argument, self.offset, self.line, self.jumps = name, argument, offset, line, jumps


def body_start(code: CodeType) -> int:
    """Returns the offset after RESUME. What comes up to there is on the line of `def`, and is never traced."""
    resume = disassembler().opmap.get("RESUME")
    return 0 if resume is None else 2 * (code.co_code[::2].find(resume) + 1)


def instructions_of(code: CodeType) -> list[Instruction]:
    dis = disassembler()
    starts, jumps, start = dict(dis.findlinestarts(code)), {*dis.hasjrel, *dis.hasjabs}, body_start(code)
    found, line = [], 0
    for read in dis.get_instructions(code):
        line = starts.get(read.offset) or line
        if read.offset >= start:
            found.append(Instruction(read.opname, read.argval, read.offset, line, read.opcode in jumps))
    return found


def lines_of(code: CodeType) -> set[int]:
    """Returns the lines that tracing can report."""
    if not hasattr(code, "co_lines"):
        return {line for _, line in disassembler().findlinestarts(code)}
    start = body_start(code)
    return {line for _, end, line in code.co_lines() if line and end > start}
