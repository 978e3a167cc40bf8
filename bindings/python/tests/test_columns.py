"""Columns in every layout that the data libraries use."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from reference import EXAMPLE, search

import locktable

PYARROW = int(pa.__version__.split(".")[0])
TEXT_TYPES = [pa.string(), pa.large_string()]
if PYARROW >= 16:
    TEXT_TYPES.append(pa.string_view())
INTEGER_TYPES = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]

needs_capsules = pytest.mark.skipif(PYARROW < 16, reason="this pyarrow lacks capsules")


class OnlyArrow:
    """Offers nothing but a column's Arrow data, so no other way can give the answers."""

    def __init__(self, column):
        for name in ("__arrow_c_stream__", "__arrow_c_array__"):
            if hasattr(column, name):
                setattr(self, name, getattr(column, name))


def only_arrow(column):
    """The column behind its capsule, or as it is if its release has none."""
    hidden = OnlyArrow(column)
    return hidden if vars(hidden) else column


def in_chunks(array):
    return pa.chunked_array([array[:0], array[:5], array[5:6], array[:0], array[6:]])


def arrow_columns(values, types):
    """The values in each type, as slices between values that are no codes."""
    padded = [None, None, None, *values, None]
    for arrow_type in types:
        plain = pa.array(padded, arrow_type)
        with_null_keys = pa.array(padded).dictionary_encode()
        with_null_value = pa.array(padded).dictionary_encode(null_encoding="encode")
        dictionaries = [
            pa.DictionaryArray.from_arrays(
                each.indices, pa.array(each.dictionary.to_pylist(), arrow_type)
            )
            for each in (with_null_keys, with_null_value)
        ]
        for array in (plain, *dictionaries):
            yield only_arrow(array[3:-1])
            yield only_arrow(in_chunks(array[3:-1]))


def text_columns(texts):
    yield from arrow_columns(texts, TEXT_TYPES)
    padded = ["unused", *texts, None]
    for dtype in (pl.Utf8, pl.Categorical):
        series = pl.Series(padded, dtype=dtype)[1:-1]
        yield series
        yield pl.concat([series[:9], series[9:]], rechunk=False)
    for dtype in ("string[pyarrow]", "string[python]", "object", "category"):
        yield pd.Series(padded, dtype=dtype)[1:-1]


def open_moves(numbers, wheels):
    digits = [numbers // 10**place % 10 for place in range(wheels)]
    return sum(np.minimum(digit, 10 - digit) for digit in digits)


@pytest.mark.parametrize("length", [20, 3000, 600_000])
def test_text_in_every_layout(table, length):
    numbers = np.random.default_rng(0).integers(0, 10_000, length)
    expected = np.array(search(EXAMPLE, "0000"))[numbers]
    for column in text_columns([f"{number:04}" for number in numbers]):
        assert np.array_equal(table.moves(column), expected)


@pytest.mark.parametrize("wheels", range(1, 9))
def test_text_for_every_number_of_wheels(wheels):
    table = locktable.build([], wheels)
    numbers = np.random.default_rng(0).integers(0, 10**wheels, 200)
    texts = [f"{number:0{wheels}}" for number in numbers]
    for column in text_columns(texts):
        assert np.array_equal(table.moves(column), open_moves(numbers, wheels))
        if wheels < 7:
            assert locktable.build(column, wheels).deadends() == sorted(set(texts))


@pytest.mark.parametrize("wheels", [1, 4, 5, 8])
def test_only_digits_pass_at_each_wheel(wheels):
    table = locktable.build([], wheels)
    for byte in set(range(256)) - set(b"0123456789"):
        for wheel in range(wheels):
            text = b"9" * wheel + bytes([byte]) + b"0" * (wheels - wheel - 1)
            with pytest.raises(ValueError, match="position 0: .* is not a digit"):
                table.moves(pa.array([text]).view(pa.string()))


@pytest.mark.parametrize("name", INTEGER_TYPES)
def test_integers_and_keys_of_every_width(name):
    table = locktable.build(["001"], wheels=3)
    limits = np.iinfo(name)
    numbers = list(range(min(limits.max + 1, 1000)))
    expected = search(["001"], "000")[: len(numbers)]
    texts = pa.array([f"{number:03}" for number in range(len(numbers))])
    keyed = pa.DictionaryArray.from_arrays(pa.array(numbers, name), texts)
    for column in (*arrow_columns(numbers, [name]), keyed, np.array(numbers, name)):
        assert table.moves(column).tolist() == expected

    for bad in {limits.min, limits.max} - set(numbers):
        for column in (pa.array([0, bad], name), np.array([0, bad], name)):
            with pytest.raises(ValueError, match=f"bad code {bad} at position 1"):
                table.moves(column)


@pytest.mark.parametrize("position", [0, 5, 1500, 2999])
@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (None, "missing"),
        ("", "has 0 digits"),
        ("02020", "has 5 digits"),
        ("0" * 99, "has 99 digits"),
        ("02é", "'é' is not a digit"),
    ],
)
def test_the_first_bad_row_is_named(table, position, bad, reason):
    texts = ["0202"] * 3000
    texts[position] = bad
    for column in text_columns([*texts, "x", None]):
        for call in (table.moves, table.is_deadend, locktable.build):
            with pytest.raises(ValueError, match=f"position {position}: .*{reason}"):
                call(column)


def test_a_null_hides_the_code_under_it(table):
    mask = np.array([False, True])
    hidden = pa.array(np.array([202, 9]), mask=mask)
    for keys in ([0, 1], [0, 1, 0]):
        for column in (hidden, pa.DictionaryArray.from_arrays(keys, hidden)):
            with pytest.raises(ValueError, match="position 1: the code is missing"):
                table.moves(column)


@pytest.mark.skipif(PYARROW < 18, reason="this pyarrow can't cast to views")
def test_text_that_was_cast_to_views(table):
    views = pa.array([None, "0202", "0009"]).cast(pa.string_view())
    keyed = pa.DictionaryArray.from_arrays([0, 1, 2], views)
    for column in (views, keyed, pa.chunked_array([views, views[:0]])):
        assert table.moves(column[1:]).tolist() == [6, 1]
        with pytest.raises(ValueError, match="position 0: the code is missing"):
            table.moves(column)

    is_null = pa.array([False, False, True])
    structs = pa.StructArray.from_arrays([views], ["code"], mask=is_null)
    assert table.moves(structs[1:2]).tolist() == [[6]]
    with pytest.raises(ValueError, match=r"\[1, 0\]: the code is missing"):
        table.moves(structs[1:])
    with pytest.raises(TypeError):
        table.moves(pa.array([b"0202"]).cast(pa.binary_view()))


def test_an_unused_category_may_be_anything(table):
    categories = pd.Index([2.5, "0202", ("a", "b"), 9, "x"], dtype=object)
    for repeats in (1, 10):
        column = pd.Categorical.from_codes([1, 3] * repeats, categories)
        assert table.moves(column).tolist() == [6, 1] * repeats


def test_an_empty_column_has_no_answers(table):
    for arrow_type in (*TEXT_TYPES, pa.int8(), pa.dictionary(pa.int8(), pa.string())):
        for column in (pa.array([], arrow_type), pa.chunked_array([], arrow_type)):
            assert table.moves(only_arrow(column)).shape == (0,)


@pytest.mark.parametrize(
    "column",
    [
        *(kind([202.0]) for kind in (pa.array, pl.Series, pd.Series, pd.Categorical)),
        *(
            pa.array([1]).cast(name)
            for name in ("bool", "duration[ns]", "timestamp[ns]")
        ),
        pa.array([b"0202"]),
        *([pa.array([1], pa.int8()).cast(pa.bool8())] if PYARROW >= 18 else []),
        pl.Series([202]).cast(pl.Date),
        pd.Series([pd.Period(ordinal=202, freq="D")]),
        only_arrow(pa.array([202.0])),
        pl.DataFrame({"code": [202], "is_open": [True]}),
    ],
)
def test_columns_of_other_types_are_refused(table, column):
    with pytest.raises(TypeError):
        table.moves(column)


def test_a_table_of_targets_keeps_its_shape(table):
    data = {"text": [None, "0202", "0201"], "number": [0, 9, 0]}
    structs = pa.StructArray.from_arrays(list(data.values()), list(data))
    frames = (pa.table(data), pl.DataFrame(data), pd.DataFrame(data), structs)
    for frame in frames:
        assert table.moves(frame[1:]).tolist() == [[6, 1], [-1, 0]]
    assert table.moves(only_arrow(pa.table(data)[1:])).tolist() == [[6, 1], [-1, 0]]

    texts = in_chunks(pa.array(["0202"] * 7 + [None]).dictionary_encode())
    with pytest.raises(ValueError, match=r"\[7, 1\]: the code is missing"):
        table.moves(pa.table({"number": range(8), "text": texts}))
    null_row = pa.StructArray.from_arrays([[9, 9]], ["a"], mask=pa.array([False, True]))
    with pytest.raises(ValueError, match=r"\[1, 0\]: the code is missing"):
        table.moves(null_row)


def failing_stream(error):
    def batches():
        yield pa.RecordBatch.from_pydict({"code": ["0202"]})
        raise error

    return pa.RecordBatchReader.from_batches(pa.schema({"code": "string"}), batches())


@pytest.mark.parametrize("wrap", [lambda reader: reader, only_arrow])
def test_a_failing_stream_gives_its_reason(table, wrap):
    for reason in ("the disk is gone", "KeyboardInterrupt"):
        with pytest.raises(ValueError, match=reason):
            table.moves(wrap(failing_stream(OSError(reason))))
    with pytest.raises(KeyboardInterrupt):
        table.moves(wrap(failing_stream(KeyboardInterrupt())))


def test_a_reader_may_exit(table):
    with pytest.raises(SystemExit):
        table.moves(failing_stream(SystemExit()))


@pytest.mark.parametrize("text_type", TEXT_TYPES)
@pytest.mark.parametrize("text", [b"02\xff2", b"020\xe2", b"02\xff2" * 9])
def test_text_that_is_not_utf8_is_a_bad_code(table, text_type, text):
    binary_type = getattr(pa, str(text_type).replace("string", "binary"))()
    buffers = pa.array([b"x", b"0202", text], binary_type).buffers()
    column = pa.Array.from_buffers(text_type, 3, buffers)[1:]
    for codes in (column, pa.DictionaryArray.from_arrays([0, 1], column)):
        with pytest.raises(ValueError, match="\N{REPLACEMENT CHARACTER}.* position 1"):
            table.moves(codes)


@needs_capsules
@pytest.mark.parametrize("method", ["__arrow_c_array__", "__arrow_c_stream__"])
def test_a_capsule_is_read_only_once(table, method):
    array = pa.array([202])
    capsule = getattr(array if "array" in method else in_chunks(array), method)()
    column = type("Stale", (), {method: lambda self: capsule})()
    assert table.moves(column).tolist() == [6]
    with pytest.raises(ValueError, match="read before"):
        table.moves(column)


def test_buffers_are_given_back(table):
    before = pa.total_allocated_bytes()
    table.moves(pa.array(["0202"] * 1000))
    table.moves(in_chunks(pa.array(["0202"] * 1000).dictionary_encode()))
    assert pa.total_allocated_bytes() <= before


def test_pyarrow_is_not_needed():
    script = """if True:
        import sys
        sys.modules["pyarrow"] = None
        import locktable, pandas as pd, polars as pl
        texts = ["0202", "0009"]
        for column in pl.Series(texts), pd.Series(texts), pd.Series(texts, dtype="category"):
            print(*locktable.build([]).moves(column))
    """
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output == "4 1\n" * 3
