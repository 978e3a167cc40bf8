"""What counts as a code, and what is said about anything else."""

import array
import sqlite3
from collections import deque
from contextlib import closing

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from reference import EXAMPLE

import locktable

TEXTS, NUMBERS, MOVES = ["0202", "0009", "0201"], [202, 9, 201], [6, 1, -1]
INTEGERS = ["u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4", ">u8", "O"]


@pytest.mark.parametrize("code", ["0202", 202, np.uint8(202), np.str_("0202")])
def test_one_code_gives_an_int(table, code):
    moves = table.moves(code)
    assert (type(moves), moves) == (int, 6)
    assert table.is_deadend(code=code) is False


def test_an_integer_of_any_type_is_one_code(table):
    class Bits:
        def __index__(self):
            return 201

        def __getitem__(self, bit):
            return 201 >> bit & 1

    for code in (Bits(), np.array(201)):
        assert table.is_deadend(code) is True
        assert table.moves([code, 9]).tolist() == [-1, 1]


@pytest.mark.parametrize(
    "codes",
    [
        TEXTS,
        tuple(NUMBERS),
        ["0202", 9, np.int64(201)],
        *(np.array(NUMBERS, dtype) for dtype in INTEGERS),
        *(np.array(TEXTS, dtype) for dtype in ["U4", "U9", ">U4", "O"]),
        np.frombuffer(b"\0" + np.array(NUMBERS).tobytes(), int, offset=1),
        np.array(NUMBERS[::-1])[::-1],
        np.ma.array(NUMBERS),
        *(pd.Series(TEXTS, dtype=dtype) for dtype in ["str", "string", "category"]),
        *(pd.Series(NUMBERS, [7, 3, 5], dtype) for dtype in ["int64", "Int32"]),
        pd.Index(TEXTS),
        pd.Categorical(TEXTS),
        pd.CategoricalIndex(NUMBERS),
        pd.array(TEXTS, "string"),
        pd.Series(NUMBERS, ["columns", "array", "mask"]),
        pd.Series(NUMBERS, dtype="Sparse[int]"),
        *(pd.Series(["0202", 9, 201], dtype=dtype) for dtype in ["O", "category"]),
        pl.Series(["0202", 9, 201], dtype=pl.Object),
        *(pl.Series(TEXTS, dtype=dtype) for dtype in [pl.Utf8, pl.Categorical]),
        pl.Series(NUMBERS, dtype=pl.UInt16),
    ],
)
def test_many_codes_give_an_array(table, codes):
    moves = table.moves(codes)
    assert (moves.dtype, moves.tolist()) == (np.int32, MOVES)
    assert locktable.build(codes).deadends() == sorted(TEXTS)


def test_any_iterable_holds_deadends(table):
    for deadends in (set(EXAMPLE), iter(EXAMPLE), map(int, EXAMPLE * 2)):
        assert locktable.build(deadends) == table


def test_the_shape_is_kept(table):
    grid = np.arange(24).reshape(2, 3, 4)
    for codes in (grid, grid.T, grid[:, ::2], grid[:0], np.array(7), grid.tolist()):
        expected = table.to_numpy().ravel()[np.array(codes)]
        assert np.array_equal(table.moves(codes), expected)
        assert np.shape(table.is_deadend(codes)) == expected.shape
    for nothing in ([], np.array([]), np.array([], str), pd.Series([]), pl.Series([])):
        assert table.moves(nothing).shape == (0,)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("202", "has 3 digits, but the lock has 4 wheels"),
        ("020202020", "has 9 digits"),
        ("", "has 0 digits"),
        ("02x2", "'x' is not a digit"),
        ("02:2", "':' is not a digit"),
        ("-202", "'-' is not a digit"),
        ("0202 ", "' ' is not a digit"),
        ("020\N{ARABIC-INDIC DIGIT TWO}", "is not a digit"),
        ("020\ud800", "is not a digit"),
        *((code, "0 to 9999") for code in (-1, 10_000, 2**32 + 202, 2**70)),
        (None, "missing"),
    ],
)
def test_a_bad_code_is_named_with_its_position(table, code, reason):
    for call in (table.moves, table.route, table.is_deadend):
        with pytest.raises(ValueError, match=reason):
            call(code)
    codes = ["0202" if isinstance(code, str) else 202] * 3000
    codes[1500] = codes[2900] = code
    for given in (codes, np.array(codes)):
        for call in (table.moves, locktable.build):
            with pytest.raises(ValueError, match=reason) as raised:
                call(given)
            assert f"{code!r} at position 1500: " in str(raised.value)


def test_the_first_bad_code_of_a_long_array_is_named(table):
    codes = np.zeros((4, 500_000), "int16")
    codes[1, 400_000], codes[2, 100_000:] = -7, 10_000
    with pytest.raises(ValueError, match=r"-7 at position \[1, 400000\]"):
        table.moves(codes)


@pytest.mark.parametrize(
    "codes",
    [
        *(np.ma.array([202, 9], dtype, mask=[0, 1]) for dtype in ["i8", "f8", "O"]),
        list(np.ma.array([202, 9], mask=[0, 1])),
        [202, np.ma.array(9, mask=True)],
        [202, np.float32("nan")],
        *(pd.Series([202, None], dtype=dtype) for dtype in [None, "Int64"]),
        *(pd.Series(["0202", None], dtype=dtype) for dtype in ["str", "string"]),
        pl.Series([202, None]),
        pl.Series(["0202", None]),
    ],
)
def test_a_gap_is_a_missing_code(table, codes):
    with pytest.raises(ValueError, match="at position 1: the code is missing"):
        table.moves(codes)


@pytest.mark.parametrize(
    "value",
    [202.0, True, np.float32(2), np.True_, b"0202", 2j, np.timedelta64(2, "ns"), len],
)
def test_other_types_are_refused(table, value):
    for codes in (value, [202, value], np.array([value])):
        with pytest.raises(TypeError):
            table.moves(codes)


@pytest.mark.parametrize(
    "deadends", ["0201", b"\1", 1, None, pd.DataFrame({"id": [1]}), [[1], [1, 2]]]
)
def test_deadends_are_a_collection_of_codes(deadends):
    with pytest.raises(TypeError):
        locktable.build(deadends, wheels=1)


def test_a_bad_lock_is_named():
    for wheels in (-1, 0, 9):
        with pytest.raises(ValueError, match=f"1 to 8 wheels, not {wheels}"):
            locktable.build([], wheels)
    with pytest.raises(ValueError, match="bad start '500'"):
        locktable.build([], start="500")
    with pytest.raises(ValueError, match="bad target 10000"):
        locktable.solve([], 10_000)


def test_a_long_value_is_shortened(table):
    for code in ("x" * 10_000, 10**10_000):
        with pytest.raises(ValueError) as raised:
            table.moves(code)
        assert len(str(raised.value)) < 100


def test_an_error_of_the_iterable_passes_through():
    with pytest.raises(ZeroDivisionError):
        locktable.build(1 // number for number in (1, 0))


@pytest.mark.parametrize(
    "method",
    ["iter", "getitem", "array", "arrow_c_stream", "arrow_c_array", "index"],
)
def test_an_error_of_any_method_passes_through(table, method):
    def fail(*args, **kwargs):
        raise ZeroDivisionError

    broken = type("Broken", (), {f"__{method}__": fail})()
    with pytest.raises(ZeroDivisionError):
        table.moves(broken)
    with pytest.raises(ZeroDivisionError):
        locktable.build([broken] if method == "index" else broken)


def test_a_row_is_read_like_a_whole_collection(table):
    kinds = [list, tuple, deque, np.array, pd.Series, pl.Series, pa.array]
    rows = [kind(NUMBERS) for kind in kinds] + [array.array("i", NUMBERS)]
    rows += [np.array(TEXTS), np.array(TEXTS, object)]
    assert table.moves(rows).tolist() == [MOVES] * len(rows)
    masked = np.ma.array([202, 9], mask=[0, 1])
    for bad in (masked, pa.array([202, None]), [202, -1], np.array([202, -1])):
        with pytest.raises(ValueError, match=r"at position \[0, 1, 1\]"):
            table.moves([[[202, 9], bad]])


def test_rows_are_sequences_of_one_shape(table):
    itself = []
    itself.append(itself)
    unordered = [[{202, 9}], [{202: 9}], [iter(NUMBERS)]]
    ragged = [[[202], 9], [9, [202]], [[], [202]], [[[9]], [9]]]
    binary = [[bytearray(b"0202")], [memoryview(b"0202")], [np.array([True])]]
    ragged += [[[[9]], [[9, 9]]], [np.array([9]), np.array([9, 9])]]
    for codes in (itself, *unordered, *ragged, *binary):
        for call in (table.moves, locktable.build):
            with pytest.raises(TypeError):
                call(codes)


def tables():
    class Frame(pd.DataFrame):
        pass

    data = {"id": [1001, 1002], "code": ["0201", "0101"]}
    yield from (
        pa.table(data),
        pa.RecordBatch.from_pydict(data),
        pa.table(data).to_reader(),
        pa.table({"code": EXAMPLE}),
        pa.RecordBatch.from_pydict({"code": EXAMPLE}),
    )
    yield from (pl.DataFrame(data), pl.DataFrame(data).to_struct("row"))
    yield from (Frame(data), [Frame(data)], Frame(data).to_records())
    yield pd.Series(zip(*data.values()))
    yield from (enumerate(EXAMPLE), dict.fromkeys(EXAMPLE, 1).items())
    yield from (pd.Series(EXAMPLE).items(), Frame(data).itertuples())
    yield from (pd.MultiIndex.from_frame(Frame(data)), Frame(data).to_dict("records"))
    yield from ([(1001, 201)], [[(1001, 201)]])
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        yield database.execute("select 1001, '0201'").fetchall()
    yield from ([[0, 2, 0, 1]], np.argwhere(np.ones((2, 2, 2, 2))))


@pytest.mark.parametrize("deadends", list(tables()))
def test_no_table_passes_for_deadends(deadends):
    with pytest.raises(TypeError, match="pick the column"):
        locktable.build(deadends)


@pytest.mark.parametrize(
    ("deadends", "wheels", "expected"),
    [
        ([("0201",), ("0101",)], 4, [101, 201]),
        ([pd.Series([201, 101])], 4, [101, 201]),
        ([[1, 2], [3, 4]], 4, [1, 2, 3, 4]),
        ([[1, 2, 3, 10]], 4, [1, 2, 3, 10]),
        ([1, 2, 3, 4], 4, [1, 2, 3, 4]),
        (np.empty((0, 4), int), 4, []),
        (np.array([[3], [7]]), 1, [3, 7]),
    ],
)
def test_other_nested_codes_are_deadends(deadends, wheels, expected):
    assert [int(c) for c in locktable.build(deadends, wheels).deadends()] == expected


def test_reading_ends_at_the_first_bad_code(table):
    rest = iter([202.0, 9.0])
    with pytest.raises(TypeError, match="202.0 at position 0"):
        table.moves(rest)
    assert list(rest) == [9.0]


def test_a_column_as_a_dict_is_refused_but_other_mappings_give_their_keys(table):
    for column in ({0: "0001", 1: "0009"}, {7: "0001", 8: float("nan"), 9: "009"}):
        for call in (locktable.build, table.moves):
            with pytest.raises(TypeError, match="pass its values"):
                call(column)
    for keyed_by_code in ({"0001": "0002"}, {1: "rust"}, {1: "3"}, {1: 2}, {1: None}):
        assert locktable.build(keyed_by_code).deadends() == ["0001"]
