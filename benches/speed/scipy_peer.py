"""Times scipy's shortest paths on a lock. Usage: scipy_peer.py WHEELS DEADENDS_FILE

Prints the least seconds with and without building the graph, and the sum of all moves.
"""

import sys
from time import perf_counter

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra


def graph(wheels: int, deadends: NDArray[np.int32]) -> "csr_array[np.float64]":
    count = 10**wheels
    codes = np.arange(count, dtype=np.int32).reshape((10,) * wheels)
    turned = [np.roll(codes, way, axis) for axis in range(wheels) for way in (1, -1)]
    neighbours = np.stack(turned, axis=-1).reshape(count, -1)
    free = np.ones(count, dtype=bool)
    free[deadends] = False
    edges = free[neighbours]
    starts = np.concatenate([[0], edges.sum(axis=1).cumsum()]).astype(np.int32)
    ends = neighbours[edges]
    return csr_array((np.ones(len(ends)), ends, starts), shape=(count, count))


def main() -> None:
    wheels, deadends = int(sys.argv[1]), np.loadtxt(sys.argv[2], dtype=np.int32)
    whole = search = float("inf")
    for _ in range(5):
        began = perf_counter()
        lock = graph(wheels, deadends)
        built = perf_counter()
        moves = dijkstra(lock, indices=[0], unweighted=True)
        ended = perf_counter()
        whole, search = min(whole, ended - began), min(search, ended - built)
    print(whole, search, int(moves[np.isfinite(moves)].sum()))


if __name__ == "__main__":
    main()
