"""Loads each of the specs that it is given with PyYAML's SafeLoader, and does nothing with them."""

import sys

import yaml


class Loader(yaml.SafeLoader):
    """SafeLoader that passes over ZSDL's tags."""

    yaml_multi_constructors = {"!": lambda *_: None}


for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as spec:
        yaml.load(spec, Loader)
