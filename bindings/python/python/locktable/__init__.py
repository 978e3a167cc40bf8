"""Tables of the fewest turns that open a combination lock with deadends.

>>> import locktable
>>> table = locktable.build(["0201", "0101", "0102", "1212", "2002"])
>>> table.moves("0202")
6
>>> table.moves([202, 9, 201]).tolist()
[6, 1, -1]
"""

from ._native import Table, TableError, __version__, build, load, solve
from ._sets import Sets, build_sets, load_sets
from ._summary import Summary

__all__ = [
    "Sets",
    "Summary",
    "Table",
    "TableError",
    "__version__",
    "build",
    "build_sets",
    "load",
    "load_sets",
    "solve",
]
