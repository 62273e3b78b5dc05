"""Loads every spec in a folder with PyYAML's SafeLoader and dumps it as JSON."""

import json
import sys
from pathlib import Path

import yaml


class Loader(yaml.SafeLoader):
    """SafeLoader with ZSDL's tags."""


def construct_tagged(loader: Loader, tag: str, node: yaml.Node) -> object:
    content = loader.construct_sequence(node, deep=True) if isinstance(node, yaml.SequenceNode) else node.value
    return {"type": tag, "value": content}


Loader.add_multi_constructor("!", construct_tagged)

specs, out = map(Path, sys.argv[1:])
for path in sorted(specs.iterdir()):
    document = yaml.load(path.read_text(encoding="utf-8"), Loader)
    (out / f"{path.stem}.json").write_text(json.dumps(document, indent=2, default=str), encoding="utf-8")
