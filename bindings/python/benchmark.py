"""Races `Table.moves` against indexing a NumPy array of the same answers.

Run it with the package installed: python benchmark.py
"""

import time
from collections.abc import Callable

import numpy as np

import locktable

TARGETS = 5_000_000
DEADENDS = 500
TURNS = 15


def least_times(*jobs: Callable[[], object]) -> list[float]:
    """Times the jobs in turn, so that a busy moment harms them alike."""
    least = [float("inf")] * len(jobs)
    for _ in range(TURNS):
        for at, job in enumerate(jobs):
            began = time.perf_counter()
            job()
            least[at] = min(least[at], time.perf_counter() - began)
    return least


def race(wheels: int) -> str:
    random = np.random.default_rng(0)
    table = locktable.build(random.integers(1, 10**wheels, DEADENDS), wheels)
    answers, targets = table.to_numpy().ravel(), random.integers(0, 10**wheels, TARGETS)
    assert np.array_equal(table.moves(targets), answers[targets])
    ours, theirs = least_times(lambda: table.moves(targets), lambda: answers[targets])
    return (
        f"{wheels} wheels: Table.moves {ours * 1e3:.1f} ms, NumPy {theirs * 1e3:.1f} ms, "
        f"{theirs / ours:.2f} times its speed"
    )


if __name__ == "__main__":
    print(f"{TARGETS:,} random integer targets, the least of {TURNS} turns")
    for wheels in (4, 6, 8):
        print(race(wheels))
