"""Reads a function's bytecode in the same way on every version of Python."""

from __future__ import annotations

from zsdl_stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

# Substrings of the names of the instructions that test or calculate.
OPERATIONS = ("COMPARE_OP", "CONTAINS_OP", "BINARY_", "INPLACE_", "_IF_")

borrowed: list[Any] = []
# Holds 1 at the opcode of each such instruction.
is_operation = bytearray()


def disassembler() -> Any:
    if not borrowed:
        borrowed.append(borrow("dis"))
    return borrowed[0]


class Instruction:
    def __init__(self, name: str, argument: Any, offset: int, line: int, jumps: bool) -> None:
        self.name, self.argument, self.offset, self.line, self.jumps = name, argument, offset, line, jumps


def body_start(code: CodeType) -> int:
    """Returns the offset after RESUME. Earlier instructions belong to the `def` line, and are never traced."""
    resume = disassembler().opmap.get("RESUME")
    if resume is None:
        return 0
    opcodes = code.co_code[::2]
    # From Python 3.15, RESUME is followed by a cache entry, whose opcode is 0.
    body = opcodes[opcodes.find(resume) + 1 :].lstrip(b"\0")
    return 2 * (len(opcodes) - len(body))


def instructions_of(code: CodeType) -> list[Instruction]:
    dis = disassembler()
    starts, jumps, start = dict(dis.findlinestarts(code)), {*dis.hasjrel, *dis.hasjabs}, body_start(code)
    found, line = [], 0
    for read in dis.get_instructions(code):
        line = starts.get(read.offset) or line
        if read.offset >= start:
            found.append(Instruction(read.opname, read.argval, read.offset, line, read.opcode in jumps))
    return found


def lines_of(code: CodeType) -> dict[int, int]:
    """Returns the lines that tracing can report, with how many tests and calculations each has."""
    dis, bytecode, start = disassembler(), code.co_code, body_start(code)
    if hasattr(code, "co_lines"):
        ranges = list(code.co_lines())
    else:
        starts = [*dis.findlinestarts(code), (len(bytecode), 0)]
        ranges = [(begin, end, line) for (begin, line), (end, _) in zip(starts, starts[1:])]
    if not is_operation:
        names = dis.opname[:256]
        is_operation.extend(any(part in name for part in OPERATIONS) and "SUBSCR" not in name for name in names)
    marks = bytecode[::2].translate(is_operation)
    lines: dict[int, int] = {}
    for begin, end, line in ranges:
        if line and end > start:
            lines[line] = lines.get(line, 0) + marks.count(1, begin // 2, end // 2)
    return lines
