"""Times the peers of lockquery in a process that is already warm.

Each line of standard input names a job and its arguments. The job runs in the current
folder, and then an empty line is printed, so the caller can time it like any other.
"""

import sys
from collections.abc import Callable
from functools import cache

import numpy as np
import orjson
import polars as pl

MOVES = pl.Series(np.load("moves.npy").ravel().astype(np.int8))
ANSWER = pl.lit(MOVES).gather(pl.col("target").cast(pl.UInt32)).alias("moves")


def rows(source: str, sink: str) -> None:
    pl.scan_csv(source, infer_schema=False).with_columns(ANSWER).sink_csv(sink)


def spaced_rows(source: str, sink: str) -> None:
    target = pl.col(" target").str.strip_chars().cast(pl.UInt32)
    answer = pl.lit(MOVES).gather(target).alias("moves")
    pl.scan_csv(source, infer_schema=False).with_columns(answer).sink_csv(sink)


def formula_rows(source: str, sink: str) -> None:
    target = pl.col("target").str.strip_chars('="').cast(pl.UInt32)
    answer = pl.lit(MOVES).gather(target).alias("moves")
    pl.scan_csv(source, infer_schema=False).with_columns(answer).sink_csv(sink)


def fraction_rows(source: str, sink: str) -> None:
    target = pl.col("target").cast(pl.Float32).cast(pl.UInt32)
    answer = pl.lit(MOVES).gather(target).alias("moves")
    pl.scan_csv(source, infer_schema=False).with_columns(answer).sink_csv(sink)


def rows_with_errors(source: str, sink: str) -> None:
    target = pl.col("target").cast(pl.UInt32, strict=False)
    answer = pl.lit(MOVES).gather(target).alias("moves")
    orders = pl.scan_csv(source, infer_schema=False)
    orders.with_columns(answer).sink_csv(sink, null_value="error")


@cache
def route() -> pl.Expr:
    """Gathers from the texts of all the routes."""
    texts = pl.read_csv("routes.csv", infer_schema=False)["route"]
    return pl.lit(texts).gather(pl.col("target").cast(pl.UInt32)).alias("moves_route")


def rows_with_routes(source: str, sink: str) -> None:
    orders = pl.scan_csv(source, infer_schema=False)
    orders.with_columns(ANSWER, route()).sink_csv(sink)


@cache
def answer_by_set() -> pl.Expr:
    """Gathers from one array of the answers for all the sets."""
    moves = np.fromfile("all-moves", dtype=np.int8)
    names = [f"site-{at}" for at in range(len(moves) // len(MOVES))]
    sets = pl.col("set").cast(pl.Enum(names)).to_physical()
    place = sets.cast(pl.UInt32) * len(MOVES) + pl.col("target").cast(pl.UInt32)
    return pl.lit(pl.Series(moves)).gather(place).alias("moves")


def rows_of_sets(source: str, sink: str) -> None:
    orders = pl.scan_csv(source, infer_schema=False)
    orders.with_columns(answer_by_set()).sink_csv(sink)


def sets_and_their_rows(source: str, sink: str) -> None:
    """Reads the file of sets, but is spared their searches."""
    pl.read_csv("sets.csv")
    rows_of_sets(source, sink)


def write_one_set(sets: pl.LazyFrame, sink: str) -> None:
    """Reads all the sets, and writes the deadends of one to show that it has."""
    read = sets.collect()
    deadends = read["deadend"][read["set"].index_of("site-1") or 0]
    deadends.to_frame("deadend").write_csv(sink)


def grouped(rows: pl.LazyFrame) -> pl.LazyFrame:
    return rows.group_by("set").agg(pl.col("deadend").cast(pl.UInt16))


def sets_in_rows(source: str, sink: str) -> None:
    write_one_set(grouped(pl.scan_csv(source, infer_schema=False)), sink)


def sets_in_records(source: str, sink: str) -> None:
    write_one_set(grouped(pl.scan_ndjson(source)), sink)


def sets_in_cells(source: str, sink: str) -> None:
    lists = pl.col("deadend").str.split(",").cast(pl.List(pl.UInt16))
    write_one_set(pl.scan_csv(source, infer_schema=False).with_columns(lists), sink)


def sets_in_arrays(source: str, sink: str) -> None:
    lists = pl.col("deadends").cast(pl.List(pl.UInt16))
    write_one_set(pl.scan_ndjson(source).select(set="name", deadend=lists), sink)


def listed(source: str, sink: str) -> None:
    targets = pl.scan_csv(source, has_header=False, schema={"target": pl.UInt32})
    targets.select(ANSWER).sink_csv(sink, include_header=False)


def listed_as_csv(source: str, sink: str) -> None:
    targets = pl.scan_csv(source, has_header=False, schema={"target": pl.String})
    targets.with_columns(ANSWER).sink_csv(sink)


def records(source: str, sink: str) -> None:
    pl.scan_ndjson(source).with_columns(ANSWER).sink_ndjson(sink)


def wide_records(source: str, sink: str) -> None:
    """Polars shuffles the keys of a wide object, so they are put back in order."""
    with open(source, "rb") as lines:
        keys = list(orjson.loads(lines.readline()))
    pl.scan_ndjson(source).select(*keys, ANSWER).sink_ndjson(sink)


def cases(source: str, _sink: str) -> None:
    with open(source, "rb") as lines:
        for line in lines:
            orjson.loads(line)


JOBS: list[Callable[[str, str], None]] = [
    rows,
    spaced_rows,
    formula_rows,
    fraction_rows,
    rows_with_errors,
    rows_with_routes,
    rows_of_sets,
    sets_and_their_rows,
    sets_in_rows,
    sets_in_records,
    sets_in_cells,
    sets_in_arrays,
    listed,
    listed_as_csv,
    records,
    wide_records,
    cases,
]

for request in sys.stdin:
    name, *arguments = request.split()
    next(job for job in JOBS if job.__name__ == name)(*arguments)
    print(flush=True)
