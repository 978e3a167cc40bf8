"""A table for each set of deadends, by the set's name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, final, overload

from ._native import NamedTables, Table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._native import _Cells, _Code, _Codes, _Name, _Path

_MatchNames: TypeAlias = Literal["exact", "loose"] | None


@final
class Sets(Mapping[str, Table]):
    """A read-only mapping from the names of sets to their tables.

    Get one from `build_sets` or `load_sets`, or from any mapping of names to
    tables with the same number of wheels. It can be pickled.

    A name is a str or an int, and means what it means to the commands: 17 is
    "17", and spaces at its ends don't count. Names that are only alike, such as
    "Hall 1" and "hall-01", are an error, unless `match_names` says that they are
    different sets ("exact") or one set ("loose"). Two sets whose names differ in
    an accent are never joined.
    """

    __module__ = "locktable"
    __slots__ = ("_match_names", "_tables")

    def __init__(
        self, mapping: Mapping[Any, Table], *, match_names: _MatchNames = None
    ) -> None:
        self._tables = NamedTables(list(mapping.items()), match_names)
        self._match_names = match_names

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
        `KeyError`. Without `match_names`, one that is alike to a set's always
        raises it. A missing or blank name raises `ValueError`.
        """
        return self._tables.moves(names, targets, default)

    def save(
        self, folder: _Path, *, others: Literal["keep", "delete"] | None = None
    ) -> None:
        """Write a file for each table, as `locktable build --dir` does.

        The folder is made if it is missing. If it holds tables of other sets,
        `FileExistsError` is raised before anything is written, unless `others`
        says to "keep" or to "delete" them. Files that are no tables always stay.

        "delete" raises `ValueError` if the sets name none of the folder's tables,
        as after a failed or empty query.
        """
        self._tables.save(folder, others)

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
        # Each matches names in its own way, which a dict would not.
        return len(self) == len(other) and all(
            second.get(name) == table
            for first, second in ((self, other), (other, self))
            for name, table in first.items()
        )

    def __reduce__(self) -> tuple[Callable[..., Sets], tuple[object, ...]]:
        return _unpickle, (list(self.items()), self._match_names)

    def __repr__(self) -> str:
        return f"<locktable.Sets sets={len(self)}>"


def build_sets(
    names: _Cells,
    deadends: _Cells,
    wheels: int = 4,
    start: _Code | _Cells | None = None,
    *,
    match_names: _MatchNames = None,
) -> Sets:
    """Build a table for each set, from rows of a name and a deadend.

    The columns have one length, and their rows may come in any order. A set
    whose only row has a missing deadend has no deadends.

    `start` is one code for all sets, or a third column. There, one of a set's
    rows is enough to give its start. The default is all zeros.

    For `match_names`, see `Sets`.

    >>> doors = build_sets(["front", "back", "front"], ["0001", "0002", "0009"])
    >>> doors.moves(["front", "back"], ["0002", "0002"]).tolist()
    [4, -1]
    """
    tables = NamedTables.build(names, deadends, wheels, start, match_names)
    return _wrap(tables, match_names)


def load_sets(folder: _Path, *, match_names: _MatchNames = None) -> Sets:
    """Open the tables that `locktable build --dir` or `Sets.save` has written.

    They are read, not mapped, so the folder may change afterwards.
    Raises `TableError` if one is damaged. For `match_names`, see `Sets`.
    """
    return _wrap(NamedTables.load(folder, match_names), match_names)


def _wrap(tables: NamedTables, match_names: _MatchNames) -> Sets:
    sets = Sets.__new__(Sets)
    sets._tables = tables
    sets._match_names = match_names
    return sets


def _unpickle(
    pairs: list[tuple[_Name, Table]], match_names: _MatchNames = None
) -> Sets:
    """Stored pickles name this function, and some give it only the pairs."""
    return _wrap(NamedTables.unpickle(pairs, match_names), match_names)
