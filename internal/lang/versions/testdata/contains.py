"""Says for each [range, version] whether packaging finds the version in the range."""

import json
import sys

from packaging.specifiers import SpecifierSet

questions = json.load(sys.stdin)
json.dump([SpecifierSet(clauses).contains(version, prereleases=True) for clauses, version in questions], sys.stdout)
