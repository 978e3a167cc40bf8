"""A table for each set of deadends, by the set's name."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, final, overload

from ._native import NamedTables, Table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._native import _Cells, _Code, _Codes, _Name, _Path


@final
class Sets(Mapping[str, Table]):
    """A read-only mapping from the names of sets to their tables.

    Get one from `build_sets` or `load_sets`, or from any mapping of names to
    tables with the same number of wheels. It can be pickled.

    A name is a str or an int, and means what it means to the commands: 17 is
    "17", and spaces at its ends don't count, but letter case does.
    """

    __module__ = "locktable"
    __slots__ = ("_tables",)

    def __init__(self, mapping: Mapping[Any, Table]) -> None:
        self._tables = _warn_of_names(NamedTables(list(mapping.items())))

    # A str is also an iterable of str, and a NumPy integer has `__array__`.
    @overload
    def moves(  # type: ignore[overload-overlap]
        self, names: _Name, targets: _Code, default: Table | None = None
    ) -> int: ...
    @overload
    def moves(
        self, names: _Cells, targets: _Codes, default: Table | None = None
    ) -> NDArray[np.int32]: ...
    def moves(
        self,
        names: _Name | _Cells,
        targets: _Code | _Codes,
        default: Table | None = None,
    ) -> int | NDArray[np.int32]:
        """Return the fewest turns to each target in the set that its row names.

        Two columns of one length give an int32 array, with -1 where there is no
        route. One name and one code give an int.

        An unknown name is answered by the table `default`, or else raises
        `KeyError`. A missing or blank name raises `ValueError`.
        """
        return self._tables.moves(names, targets, default)

    def save(self, folder: _Path) -> None:
        """Write a file for each table, as `locktable build --dir` does.

        The folder is made if it is missing. Its other files stay.
        """
        self._tables.save(folder)

    def __getitem__(self, name: _Name) -> Table:
        table = self._tables.find(name)
        if table is None:
            raise KeyError(name)
        return table

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables.names())

    def __len__(self) -> int:
        return len(self._tables)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sets):
            return super().__eq__(other)
        # Equal names may be spelled differently, which a dict would tell apart.
        return len(self) == len(other) and all(
            other.get(name) == table for name, table in self.items()
        )

    def __reduce__(self) -> tuple[Callable[..., Sets], tuple[object, ...]]:
        return _unpickle, (list(self.items()),)

    def __repr__(self) -> str:
        return f"<locktable.Sets sets={len(self)}>"


def build_sets(
    names: _Cells,
    deadends: _Cells,
    wheels: int = 4,
    start: _Code | _Cells | None = None,
) -> Sets:
    """Build a table for each set, from rows of a name and a deadend.

    The columns have one length, and their rows may come in any order. A set
    whose only row has a missing deadend has no deadends.

    `start` is one code for all sets, or a third column. There, one of a set's
    rows is enough to give its start. The default is all zeros.

    >>> doors = build_sets(["front", "back", "front"], ["0001", "0002", "0009"])
    >>> doors.moves(["front", "back"], ["0002", "0002"]).tolist()
    [4, -1]
    """
    return _wrap(_warn_of_names(NamedTables.build(names, deadends, wheels, start)))


def load_sets(folder: _Path) -> Sets:
    """Open the tables that `locktable build --dir` or `Sets.save` has written.

    They are read, not mapped, so the folder may change afterwards.
    Raises `TableError` if one is damaged.
    """
    return _wrap(_warn_of_names(NamedTables.load(folder)))


def _warn_of_names(tables: NamedTables) -> NamedTables:
    for note in tables.notes():
        warnings.warn(note, UserWarning, stacklevel=3)
    return tables


def _wrap(tables: NamedTables) -> Sets:
    sets = Sets.__new__(Sets)
    sets._tables = tables
    return sets


def _unpickle(pairs: list[tuple[_Name, Table]]) -> Sets:
    """Stored pickles name this function. Unlike `Sets`, it repeats no warning."""
    return _wrap(NamedTables(pairs))
