"""Columns that some release of pandas, polars or pyarrow hands over wrongly, or not at all."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import locktable

TEXTS, NUMBERS, MOVES = ["0202", "0009", "0201"], [202, 9, 201], [6, 1, -1]


class Labelled(pa.ExtensionType):
    def __init__(self, storage_type, description=b""):
        self.description = description
        super().__init__(storage_type, "tests.labelled")

    def __arrow_ext_serialize__(self):
        return self.description

    @classmethod
    def __arrow_ext_deserialize__(cls, storage_type, description):
        return cls(storage_type, description)


def labelled(array, description=b""):
    return pa.ExtensionArray.from_storage(Labelled(array.type, description), array)


def in_pandas(array):
    return pd.Series(pd.arrays.ArrowExtensionArray(array))


def as_numbers(texts):
    return [text and int(text) for text in texts]


COLUMNS = {
    "polars text": pl.Series,
    "polars integers": lambda texts: pl.Series(as_numbers(texts), dtype=pl.UInt16),
    "polars categories": lambda texts: pl.Series(texts, dtype=pl.Categorical),
    "polars enum": lambda texts: pl.Series(
        texts, dtype=pl.Enum(["unused", "7777", *TEXTS])
    ),
    "polars objects": lambda texts: pl.Series(texts, dtype=pl.Object),
    "pyarrow text": pa.array,
    "pyarrow integers": lambda texts: pa.array(as_numbers(texts)),
    "pyarrow chunks": lambda texts: pa.chunked_array(
        [texts[:2], texts[2:]], pa.string()
    ).dictionary_encode(),
    "pyarrow extension": lambda texts: labelled(pa.array(texts)),
    "pandas integers": lambda texts: pd.Series(as_numbers(texts), dtype="UInt16"),
    "pandas categories": lambda texts: pd.Series(as_numbers(texts), dtype="category"),
    "pandas dictionary": lambda texts: in_pandas(pa.array(texts).dictionary_encode()),
    "pandas array": lambda texts: in_pandas(pa.array(texts).dictionary_encode()).array,
}


def tables_of(column):
    """Tables of the column's own library, with `NUMBERS` before the column."""
    if isinstance(column, pl.Series):
        frame = pl.DataFrame({"number": NUMBERS, "code": column})
        yield frame
        if column.dtype != pl.Object:
            yield frame.to_struct("row")
    elif isinstance(column, (pa.Array, pa.ChunkedArray)):
        table = pa.table({"number": NUMBERS, "code": column})
        yield from (table, table.to_reader())
        if isinstance(column, pa.Array):
            fields = [pa.array(NUMBERS), column]
            yield pa.record_batch(fields, table.column_names)
            yield pa.StructArray.from_arrays(fields, table.column_names)
    else:
        yield pd.DataFrame({"number": NUMBERS, "code": pd.Series(column).array})


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_slice_gives_its_own_codes(table, kind):
    column = COLUMNS[kind](["7777", *TEXTS, "7777"])[1:4]
    assert table.moves(column).tolist() == MOVES
    assert locktable.build(column).deadends() == sorted(TEXTS)
    for frame in tables_of(column):
        assert table.moves(frame).tolist() == [[moves, moves] for moves in MOVES]


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_null_is_never_a_code(table, kind):
    column = COLUMNS[kind](["0202", "0009", None])
    for call in (table.moves, locktable.build):
        with pytest.raises(ValueError, match="position 2: the code is missing"):
            call(column)
    for frame in tables_of(column):
        with pytest.raises(ValueError, match=r"\[2, 1\]: the code is missing"):
            table.moves(frame)


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_table_is_never_deadends(kind):
    for frame in tables_of(COLUMNS[kind](TEXTS)):
        with pytest.raises(TypeError, match="pick the column"):
            locktable.build(frame)


def other_types():
    periods = pa.array(pd.Series(pd.period_range("2024-01", periods=3, freq="M")))
    yield from (periods, pa.chunked_array([periods]), in_pandas(periods))
    yield from (labelled(pa.array(NUMBERS), text) for text in (b"", b"\xff"))
    yield pa.DictionaryArray.from_arrays([0, 1, 2], periods)
    yield pa.array(NUMBERS, pa.int32()).cast(pa.date32())
    yield pa.array([True] * 3)
    for dtype in (pl.Date, pl.Time, pl.Duration, pl.Boolean, pl.Float64):
        yield pl.Series(NUMBERS).cast(dtype)
    yield pl.Series([object()] * 3)
    yield pl.Series([[202, 9]] * 3)


@pytest.mark.parametrize("column", list(other_types()))
def test_no_other_type_passes_for_integers(table, column):
    for codes in (column, *tables_of(column)):
        for call in (table.moves, locktable.build):
            with pytest.raises(TypeError):
                call(codes)


def test_polars_text_keeps_a_trailing_zero_byte(table):
    with pytest.raises(ValueError, match="is not a digit"):
        table.moves(pl.Series(["0202\0"]))


def test_polars_categories_that_share_their_numbers(table):
    with pl.StringCache():
        first = pl.Series(["7777", "0201"], dtype=pl.Categorical)
        second = pl.Series(TEXTS, dtype=pl.Categorical)
    assert table.moves(first).tolist() == [12, -1]
    assert table.moves(second).tolist() == MOVES


def test_polars_arrays_are_rows(table):
    pairs = pl.Array(pl.Int64, 2)
    rows = pl.Series([[7, 7], [202, 9], [201, 0]], dtype=pairs)
    assert table.moves(rows[1:]).tolist() == [[6, 1], [-1, 0]]
    with pytest.raises(ValueError, match=r"\[1, 0\]: the code is missing"):
        table.moves(pl.Series([[202, 9], [None, 9]], dtype=pairs))
    null_row = pl.from_arrow(pa.array([[202, 9], None], pa.list_(pa.int64(), 2)))
    with pytest.raises(ValueError, match="position 1: the code is missing"):
        table.moves(null_row)
    with pytest.raises(TypeError):
        table.moves(rows.cast(pl.Array(pl.Date, 2)))


def test_a_batch_of_another_type_than_promised_is_refused(table):
    batch = pa.record_batch([np.array(NUMBERS, "int64")], ["code"])
    reader = pa.RecordBatchReader.from_batches(pa.schema({"code": "int16"}), [batch])
    with pytest.raises(ValueError, match="(?i)schema"):
        table.moves(reader)


def test_a_frame_of_signed_and_unsigned_integers_is_read(table):
    frame = pd.DataFrame({"a": np.array(NUMBERS, np.uint64), "b": NUMBERS})
    assert table.moves(frame).tolist() == [[moves, moves] for moves in MOVES]


def test_the_error_for_a_column_of_floats_names_the_way_out(table):
    for values in ([202.0], [202, None]):
        with pytest.raises((TypeError, ValueError), match=r'astype\("Int64"\)'):
            table.moves(pd.Series(values))
