"""Many sets: the same tables, files and answers as the commands and a plain search give."""

import csv
import os
import pickle
import random
import shutil
import subprocess

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from reference import every_code, search

import locktable

# The spellings of each name. The first comes first in the rows.
SPELLINGS = [
    ["gro\u0308ße", "größe", " größe\u00a0"],
    ["A/B wing", "\u202aA/B wing\u202c"],
    ["C\\D 5%"],
    ["17", " 17"],
    ["e3b0c442-98fc-1c14-9afb-f4c8996fb924"],
    ["NA"],
]


def as_categories(values):
    used = {value for value in values if value is not None}
    return pd.Series(pd.Categorical(values, categories=[*used, b"unused"]))


def as_masked(values):
    filler = next(value for value in values if value is not None)
    data = [filler if value is None else value for value in values]
    return np.ma.masked_array(data, [value is None for value in values])


def in_chunks(values):
    array = pa.array(values)
    return pa.chunked_array([array[:1], array[:0], array[1:]])


COLUMNS = {
    "list": list,
    "generator": iter,
    "numpy": lambda values: np.array(values, object if None in values else None),
    "numpy masked": as_masked,
    "pandas objects": lambda values: pd.Series(values, dtype=object),
    "pandas nullable": lambda values: pd.Series(pd.array(values)),
    "pandas categories": lambda values: pd.Series(pd.array(values), dtype="category"),
    "pandas unused category": as_categories,
    "pandas arrow": lambda values: pd.Series(
        pd.arrays.ArrowExtensionArray(pa.array(values))
    ),
    "polars": lambda values: pl.Series([values[-1], *values])[1:],
    "polars objects": lambda values: pl.Series(values, dtype=pl.Object),
    "pyarrow": lambda values: pa.array([values[-1], *values])[1:],
    "pyarrow chunks": in_chunks,
    "pyarrow dictionary": lambda values: in_chunks(values).dictionary_encode(),
}
TEXT_COLUMNS = COLUMNS | {
    "polars categories": lambda values: pl.Series(values, dtype=pl.Categorical),
    "pyarrow large text": lambda values: pa.array(values, pa.large_string()),
}


@pytest.fixture(scope="module")
def job():
    """Rows of jams and of orders for locks of three wheels, with a plain search's moves."""
    chance, codes = random.Random(31), every_code(3)
    jams, moves = [], []
    for number, spellings in enumerate(SPELLINGS):
        start = chance.choice(codes) if number % 2 else None
        deadends = chance.sample(codes, 60 * number) or [None]
        jams += [(chance.choice(spellings), code, None) for code in deadends[1:]]
        jams.insert(0, (spellings[0], deadends[0], start))
        moves.append(search(deadends, start or "000"))
    later = jams[len(SPELLINGS) :]
    jams[len(SPELLINGS) :] = chance.sample(later, len(later))
    orders = [
        (chance.choice(spellings), code, moves[number][int(code)])
        for number, spellings in enumerate(SPELLINGS)
        for code in codes
    ]
    return jams, chance.sample(orders, len(orders))


def columns_of(rows, make=list):
    return [make(list(column)) for column in zip(*rows)]


def build(jams, make=list):
    names, deadends, starts = columns_of(jams, make)
    return locktable.build_sets(names, deadends, 3, starts)


@pytest.mark.parametrize("kind", TEXT_COLUMNS)
def test_every_kind_of_column_gives_the_moves_of_a_plain_search(job, kind):
    jams, orders = job
    doors = build(jams, TEXT_COLUMNS[kind])
    assert list(doors) == [spellings[0] for spellings in reversed(SPELLINGS)]
    names, targets = map(TEXT_COLUMNS[kind], columns_of(orders)[:2])
    moves = doors.moves(names, targets)
    assert moves.dtype == np.int32
    assert moves.tolist() == [order[2] for order in orders]


@pytest.mark.parametrize("kind", COLUMNS)
def test_integers_are_names_and_codes_even_beside_gaps(kind):
    make, large = COLUMNS[kind], 2**62 + 1
    rows = [(large, 1, None), (-7, None, 5), (large, 9, None)]
    names, deadends, starts = columns_of(rows, make)
    doors = locktable.build_sets(names, deadends, start=starts)
    wanted = {str(large): locktable.build([1, 9]), "-7": locktable.build([], start=5)}
    assert doors == wanted
    assert doors.moves(make([-7, large]), [2, 2]).tolist() == [3, 4]
    with pytest.raises(ValueError, match="position 1: the name is missing"):
        doors.moves(make([-7, None]), [2, 2], default=doors[-7])
    with pytest.raises(KeyError, match="position 1"):
        doors.moves(make([-7, large - 1]), [2, 2])


def test_many_rows_are_shared_among_the_cores(job):
    jams, orders = job
    doors = build(jams)
    names, targets, moves = (np.tile(column, 200) for column in columns_of(orders))
    assert np.array_equal(doors.moves(pa.array(names), targets), moves)
    names[[700_000, 1_100_000]] = "gone"
    with pytest.raises(KeyError, match="'gone' at position 700000"):
        doors.moves(names, targets)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_commands_give_the_same_files_and_answers(job, tmp_path):
    if not shutil.which("locktable"):
        assert "CI" not in os.environ
        pytest.skip("the commands are not on the path")
    jams, orders = job
    for name, header, rows in (
        ("jams", "deadend,start", jams),
        ("orders", "target,m", orders),
    ):
        with open(tmp_path / name, "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["set", *header.split(",")], *rows])

    def run(line):
        return subprocess.check_output([*line.split(), "--wheels", "3"], cwd=tmp_path)

    run("locktable build --sets jams --start-column start --dir theirs")
    build(jams).save(tmp_path / "ours")
    assert files_in(tmp_path / "ours") == files_in(tmp_path / "theirs")
    doors = locktable.load_sets(tmp_path / "theirs")
    assert doors == build(jams)
    theirs = run("lockquery --dir ours --targets orders").split()
    assert doors.moves(*columns_of(orders)[:2]).tolist() == list(map(int, theirs))


def test_it_is_a_mapping_by_the_commands_rule_for_names(job):
    doors = build(job[0])
    assert doors[17] is doors[np.uint8(17)] is doors[" 17 "]
    assert doors["größe"] == locktable.build([], 3)
    assert not any(name in doors for name in ("na", "", None, 17.0, True))
    assert doors == locktable.Sets(dict(doors)) == pickle.loads(pickle.dumps(doors))
    assert doors != locktable.Sets({"17": doors[17]})
    assert doors.moves("größe", "002") == 2
    assert list(locktable.build_sets([2**127 + 1], [1])) == [str(2**127 + 1)]


def test_an_unknown_name_goes_to_the_default():
    doors, other = locktable.build_sets(["a"], [1]), locktable.build([2])
    assert doors.moves(["b", "a"], [2, 2], default=other).tolist() == [-1, 4]
    assert doors.moves("b", 2, other) == -1
    assert locktable.Sets({}).moves(["b"], [3], other).tolist() == [5]
    with pytest.raises(ValueError, match="default table has 3 wheels"):
        doors.moves(["a"], [2], locktable.build([], 3))


def test_blanks_in_text_and_a_column_of_nothing_but_gaps_are_empty_cells():
    doors = locktable.build_sets(["a", "b"], ["", "NULL"], start=np.full(2, np.nan))
    assert dict(doors) == dict.fromkeys("ab", locktable.build([]))


@pytest.mark.parametrize(
    ("error", "message", "arguments"),
    [
        (ValueError, "position 1 is missing, although", (["a", "a"], [1, None])),
        (ValueError, "position 0 is missing, although", (["a", "a"], [None, 1])),
        (ValueError, "position 1: an earlier row", (["a", "a"], [1, 2], 4, [3, 4])),
        (ValueError, "position 1: the name is blank", (["a", " "], [1, 2])),
        (ValueError, "no Unicode text", (["\ud800"], [1])),
        (ValueError, "2 names, but 1 deadends", (["a", "b"], [1])),
        (ValueError, "1 names, but 2 starts", (["a"], [1], 4, [1, 2])),
        (ValueError, "bad deadend '001' at position 0", (["a"], pa.array(["001"]))),
        (
            ValueError,
            "bad start 10000 at position 0",
            (["a"], [1], 4, np.array([10**4])),
        ),
        (TypeError, 'astype\\("Int64"\\)', (["a", "b"], pd.Series([1, None]))),
        (TypeError, "a name is a str or an int; one blank", (pd.Series([1.0]), [1])),
        (TypeError, "a name is a str or an int", ([True], [1])),
        (TypeError, "names must be one column", ("ab", [1, 2])),
        (TypeError, "names must be one column", ({0: "a"}, [1])),
        (TypeError, "names must be one column", (np.array([["a"]]), [1])),
        (
            TypeError,
            "deadends must be one column",
            (["a"], pl.DataFrame({"code": [1]})),
        ),
    ],
)
def test_bad_rows_are_refused(error, message, arguments):
    with pytest.raises(error, match=message):
        locktable.build_sets(*arguments)


def test_names_and_targets_must_pair_up():
    doors = locktable.build_sets(["a"], [1])
    with pytest.raises(ValueError, match="1 names"):
        doors.moves(["a"], [1, 2])
    with pytest.raises(TypeError, match="a column of each"):
        doors.moves("a", [1, 2])
    with pytest.raises(ValueError, match="bad code 10000 at position 1"):
        doors.moves(["a", "a"], np.array([1, 10**4]))


def test_a_mapping_needs_different_names_and_one_number_of_wheels(table):
    with pytest.raises(ValueError, match='two tables have the name "7"'):
        locktable.Sets({7: table, "7 ": table})
    with pytest.raises(ValueError, match="has 3 wheels"):
        locktable.Sets({"a": table, "b": locktable.build([], 3)})


def test_nothing_is_saved_unless_every_name_will_do(table, tmp_path):
    for name in ("Front", "a\tb", "x" * 201):
        doors = locktable.Sets({"front": table, name: table}, match_names="exact")
        with pytest.raises(ValueError, match="can't save"):
            doors.save(tmp_path / "doors")
    assert not list(tmp_path.iterdir())


def test_a_folder_is_read_as_lockquery_reads_it(table, tmp_path):
    locktable.build([]).save(tmp_path / " front.lkt")
    table.save(tmp_path / "front.lkt")
    (tmp_path / "._front.lkt").write_bytes(bytes(4096))
    (tmp_path / "notes.txt").write_text("none")
    assert locktable.load_sets(tmp_path) == {"front": table}
    (tmp_path / "back.lkt").write_bytes(bytes(table)[:-1])
    with pytest.raises(locktable.TableError, match=r"back\.lkt"):
        locktable.load_sets(tmp_path)
    with pytest.raises(FileNotFoundError):
        locktable.load_sets(tmp_path / "missing")
