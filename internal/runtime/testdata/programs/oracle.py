"""Runs each program under plain CPython, and answers with its `result` as a literal, or with "" if it raises."""

import json
import sys


def literal(value):
    if isinstance(value, float) and value - value != 0:
        raise OverflowError
    if isinstance(value, (list, tuple)):
        return ("[%s]" if isinstance(value, list) else "(%s)") % "".join(literal(item) + ", " for item in value)
    if isinstance(value, dict):
        return "{%s}" % "".join(f"{literal(key)}: {literal(item)}, " for key, item in value.items())
    return "({0} - {0})" if value == set() else ascii(value)


def answer(program):
    names = {"echo": lambda value: json.loads(json.dumps(value)) if isinstance(value, (list, dict)) else value}
    try:
        exec(program, names)
    except Exception:
        return ""
    try:
        return literal(names["result"])
    except (OverflowError, RecursionError):
        return "skip"


json.dump([answer(program) for program in json.load(sys.stdin)], sys.stdout)
