"""Races `Table.moves` and `Sets.moves` against indexing an array of the answers.

Run it with the package and its test extra installed: python benchmark.py

`Table.moves` uses every core and the peers mostly one. So the time on the clock
holds only while the other cores are idle, and the CPU time tells what is left
of our lead when they are busy.
"""

import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

import locktable

TARGETS = 5_000_000
DEADENDS = 500
TURNS = 15

Job = Callable[[], ArrayLike]


class Milliseconds(NamedTuple):
    clock: float
    cpu: float


def usual_times(*jobs: Job) -> list[Milliseconds]:
    """The median for each job. They take turns, so a busy moment harms them alike."""
    clock: list[list[float]] = [[] for _ in jobs]
    cpu: list[list[float]] = [[] for _ in jobs]
    # A program keeps its answers. Dropping them would hand each turn the memory
    # of the one before, and hide the cost of new pages.
    answers = []
    for _ in range(TURNS):
        for at, job in enumerate(jobs):
            cpu_began, clock_began = time.process_time(), time.perf_counter()
            answers.append(job())
            clock[at].append(time.perf_counter() - clock_began)
            cpu[at].append(time.process_time() - cpu_began)
    return [
        Milliseconds(median(on_clock) * 1e3, median(on_cpu) * 1e3)
        for on_clock, on_cpu in zip(clock, cpu)
    ]


def race(name: str, ours: Job, theirs: Job) -> None:
    assert np.array_equal(ours(), theirs())
    our, their = usual_times(ours, theirs)
    print(
        f"{name}: we take {our.clock:.1f} ms, the peer {their.clock:.1f} ms, "
        f"{their.clock / our.clock:.2f} times its speed, "
        f"and {their.cpu / our.cpu:.2f} times by CPU time"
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


def random_rows(sets: int, rows: int) -> pl.DataFrame:
    """Rows of a set's name and a code, both in text, in no order."""
    names = pl.Series([f"door-{number}" for number in range(sets)])
    return pl.DataFrame(
        {
            "set": names.gather(np.random.default_rng(sets).integers(0, sets, rows)),
            "code": pl.Series(random_codes(rows, 4)).cast(pl.String).str.zfill(4),
        }
    )


def race_many_sets() -> None:
    """The peer casts the names to an Enum, and gathers from one array of all answers."""
    jams, orders = random_rows(300, 300 * DEADENDS), random_rows(300, TARGETS)
    doors = locktable.build_sets(jams["set"], jams["code"])
    every_answer = np.concatenate([door.to_numpy().ravel() for door in doors.values()])
    answers = pl.lit(pl.Series(every_answer.astype(np.int8)))
    number = pl.col("set").cast(pl.Enum(list(doors))).to_physical().cast(pl.UInt32)
    place = number * 10_000 + pl.col("code").cast(pl.UInt32)
    race(
        "300 sets, polars text",
        lambda: doors.moves(orders["set"], orders["code"]),
        lambda: orders.lazy().select(answers.gather(place)).collect().to_series(),
    )


def race_building_sets() -> None:
    """The peer builds a table for each group of rows."""
    jams = random_rows(10_000, 10_000 * 200)

    def in_one_call() -> ArrayLike:
        return locktable.build_sets(jams["set"], jams["code"])["door-7"].to_numpy()

    def group_by_group() -> ArrayLike:
        groups = jams.group_by("set")
        tables = {name: locktable.build(rows["code"]) for (name,), rows in groups}
        return tables["door-7"].to_numpy()

    race("building 10,000 sets of 200 deadends", in_one_call, group_by_group)


if __name__ == "__main__":
    print(f"{TARGETS:,} random targets, the median of {TURNS} turns")
    for wheels in (4, 6, 8):
        race_integers(wheels)
    race_columns()
    race_many_sets()
    race_building_sets()
