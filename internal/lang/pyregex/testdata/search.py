"""Answers each {Pattern, Multiline, Texts} with a 0 or 1 for each text, or with re's complaint."""

import json
import re
import sys


def search(question):
    try:
        pattern = re.compile(question["Pattern"], re.MULTILINE if question["Multiline"] else 0)
    except (re.error, OverflowError, ValueError) as error:
        return f"error: {error}"
    return "".join("1" if pattern.search(text) else "0" for text in question["Texts"])


json.dump([search(question) for question in json.load(sys.stdin)], sys.stdout)
