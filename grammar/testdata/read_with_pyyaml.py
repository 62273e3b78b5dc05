"""Reads a JSON list of YAML documents on stdin and writes what PyYAML makes of each."""

import json
import sys

import yaml


def read(text):
    try:
        return json.dumps(yaml.safe_load(text), separators=(",", ":"), ensure_ascii=False)
    except yaml.YAMLError as error:
        # YAML lets an anchor be defined again, and so does ZSDL.
        return "unclear" if "duplicate anchor" in str(error) else "error"
    except ValueError:
        return "error"


json.dump([read(text) for text in json.load(sys.stdin)], sys.stdout)
