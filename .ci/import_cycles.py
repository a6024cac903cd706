"""Fails if any files import in a circle.

import-linter compares siblings only, so it misses a circle through a package's `__init__.py`.
"""

import sys
from graphlib import CycleError, TopologicalSorter

import grimp

graph = grimp.build_graph("normsim")
importers = {module: graph.find_modules_that_directly_import(module) for module in graph.modules}
try:
    TopologicalSorter(importers).prepare()
except CycleError as error:
    sys.exit(f"These files import in a circle: {' -> '.join(error.args[1])}")
