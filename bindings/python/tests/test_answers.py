"""Answers against a plain search."""

import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from reference import EXAMPLE, every_code, search, turns

import locktable


def assert_summary(table, deadends, moves):
    codes = every_code(table.wheels)
    reached = {code: turns for code, turns in zip(codes, moves) if turns >= 0}
    open_moves = search([], table.start)
    detours = {code: reached[code] - open_moves[int(code)] for code in reached}
    max_moves = max(reached.values(), default=None)
    max_detour = max(detours.values(), default=None)
    content = bytes(table)
    expected = {
        "format_version": 1,
        "bytes": len(content),
        "entry_bits": content[11],
        "wheels": table.wheels,
        "start": table.start,
        "deadends": len(deadends),
        "reachable": len(reached),
        "cut_off": len(codes) - len(reached) - len(deadends),
        "max_moves": max_moves,
        "max_detour": max_detour,
        "farthest": [code for code in reached if reached[code] == max_moves][:10],
        "most_detoured": [c for c in reached if 0 < detours[c] == max_detour][:10],
        "histogram": [moves.count(turns) for turns in range(max(moves) + 1)],
    }
    assert table.summary() == expected
    assert list(table.summary()) == list(locktable.Summary.__annotations__)


@pytest.mark.parametrize("wheels", [1, 2, 3, 4])
@pytest.mark.parametrize("share", [0, 0.05, 0.4, 0.7, 1])
def test_random_locks(wheels, share):
    chance, codes = random.Random(f"{wheels} {share}"), every_code(wheels)
    start = chance.choice(codes)
    deadends = [code for code in codes if chance.random() < share]
    expected = search(deadends, start)

    table = locktable.build(deadends, wheels=wheels, start=start)
    table.verify()
    assert (table.start, table.wheels, table.deadends()) == (start, wheels, deadends)
    assert [table.moves(code) for code in codes] == expected
    assert table.moves(codes).tolist() == expected
    assert table.to_numpy().shape == (10,) * wheels
    assert table.to_numpy().ravel().tolist() == expected
    assert [code for code in codes if table.is_deadend(code)] == deadends
    assert np.array(codes)[table.is_deadend(codes)].tolist() == deadends
    assert_summary(table, deadends, expected)

    for target in chance.sample(codes, 10):
        moves, route = expected[int(target)], table.route(target)
        assert locktable.solve(deadends, target, wheels, start) == moves
        if moves < 0:
            assert route is None
        else:
            assert (route[0], route[-1], len(route)) == (start, target, moves + 1)
            assert all(after in turns(before) for before, after in pairwise(route))
            assert not set(route) & set(deadends)


@pytest.mark.parametrize("length", [1023, 1025, 80_000, 1_200_001])
def test_long_arrays(table, length):
    targets = np.random.default_rng(0).integers(0, 10_000, length)
    expected = np.array(search(EXAMPLE, "0000"))[targets]
    for given in (targets, targets.astype("int32"), np.array(every_code(4))[targets]):
        assert np.array_equal(table.moves(given), expected)
        jams = table.is_deadend(given)
        assert jams.dtype == bool
        assert np.array_equal(jams, np.isin(targets, [int(code) for code in EXAMPLE]))


@pytest.mark.parametrize("wheels", [5, 6, 7, 8])
def test_large_open_locks(wheels):
    table = locktable.build([], wheels)
    targets = np.random.default_rng(0).integers(0, 10**wheels, 1_200_000)
    digits = [targets // 10**place % 10 for place in range(wheels)]
    expected = sum(np.minimum(digit, 10 - digit) for digit in digits)
    assert np.array_equal(table.moves(targets), expected)
    if wheels < 8:
        assert np.array_equal(table.to_numpy().ravel()[targets], expected)


def test_threads_share_a_table_and_an_array(table):
    targets, expected = np.arange(100_000) % 10_000, search(EXAMPLE, "0000") * 10
    with ThreadPoolExecutor(4) as pool:
        for moves in pool.map(table.moves, [targets] * 16):
            assert moves.tolist() == expected


def test_work_goes_on_if_no_thread_can_start():
    script = "import locktable; print(locktable.build([], 7).to_numpy().sum())"
    no_threads = os.environ | {"RUST_MIN_STACK": str(10**15)}
    output = subprocess.check_output([sys.executable, "-c", script], env=no_threads)
    # Each wheel needs 2.5 turns on average.
    assert int(output) == 175_000_000
