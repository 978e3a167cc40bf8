"""Races `Table.moves` against indexing an array of the same answers.

Run it with the package and its test extra installed: python benchmark.py
"""

import time
from collections.abc import Callable

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

import locktable

TARGETS = 5_000_000
DEADENDS = 500
TURNS = 15

Job = Callable[[], ArrayLike]


def least_times(*jobs: Job) -> list[float]:
    """Times the jobs in turn, so that a busy moment harms them alike."""
    least = [float("inf")] * len(jobs)
    for _ in range(TURNS):
        for at, job in enumerate(jobs):
            began = time.perf_counter()
            job()
            least[at] = min(least[at], time.perf_counter() - began)
    return least


def race(name: str, ours: Job, theirs: Job) -> None:
    assert np.array_equal(ours(), theirs())
    our_time, their_time = least_times(ours, theirs)
    print(
        f"{name}: Table.moves {our_time * 1e3:.1f} ms, "
        f"the peer {their_time * 1e3:.1f} ms, {their_time / our_time:.2f} times its speed"
    )


def random_codes(count: int, wheels: int) -> NDArray[np.int64]:
    return np.random.default_rng(count).integers(1, 10**wheels, count)


def race_integers(wheels: int) -> None:
    table = locktable.build(random_codes(DEADENDS, wheels), wheels)
    answers = table.to_numpy().ravel()
    targets = random_codes(TARGETS, wheels)
    race(
        f"NumPy integers, {wheels} wheels",
        lambda: table.moves(targets),
        lambda: answers[targets],
    )


def race_columns() -> None:
    """Each peer casts the column to integers by its own means, and then indexes."""
    table = locktable.build(random_codes(DEADENDS, 4))
    answers = table.to_numpy().ravel()

    in_polars = pl.Series(random_codes(TARGETS, 4)).cast(pl.String).str.zfill(4)
    race(
        "polars text",
        lambda: table.moves(in_polars),
        lambda: pl.Series(answers).gather(in_polars.cast(pl.UInt32)),
    )

    in_pandas = in_polars.to_pandas().astype("string[pyarrow]")
    race(
        "pandas text",
        lambda: table.moves(in_pandas),
        lambda: answers[pa.array(in_pandas).cast(pa.uint32()).to_numpy()],
    )

    coded = in_pandas.astype("category")
    race(
        "pandas categories",
        lambda: table.moves(coded),
        lambda: answers[coded.cat.categories.astype(int)][coded.cat.codes],
    )


if __name__ == "__main__":
    print(f"{TARGETS:,} random targets, the least of {TURNS} turns")
    for wheels in (4, 6, 8):
        race_integers(wheels)
    race_columns()
