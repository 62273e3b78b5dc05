"""Answers each expression with the repr of its value, or with "error"."""

import json
import struct
import sys

NAMES = {"data": bytes([0x78, 0x9C, 0, 255]), "adler32_of_input": 0x789C00FF, "struct": struct}


def evaluate(expression):
    try:
        return repr(eval(expression, dict(NAMES)))
    except Exception:
        return "error"


json.dump([evaluate(expression) for expression in json.load(sys.stdin)], sys.stdout)
