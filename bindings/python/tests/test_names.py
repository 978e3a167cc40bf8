"""No set is split, missed or left stale: alike names, other tables, and arrays in cells."""

import pickle
import random
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from reference import every_code, search

import locktable

FREE, ONE, NINE = (locktable.build(deadends) for deadends in ([], [1], [9]))


def names_in(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.iterdir())


def test_alike_names_among_the_sets_are_an_error_two_sets_or_one() -> None:
    rows = ["Hall 1", "x", "hall-01"], [1, 9, 9]
    with pytest.raises(ValueError, match=r'2: .*"Hall 1" and "hall-01".*match_names'):
        locktable.build_sets(*rows)
    exact = locktable.build_sets(*rows, match_names="exact")
    assert dict(exact) == {"Hall 1": ONE, "x": NINE, "hall-01": NINE}
    loose = locktable.build_sets(*rows, match_names="loose")
    assert dict(loose) == {"Hall 1": locktable.build([1, 9]), "x": NINE}
    with pytest.raises(ValueError, match="no letter or digit"):
        locktable.build_sets(["a", '"'], [1, 9], match_names="loose")


def test_a_mapping_follows_the_same_rule() -> None:
    with pytest.raises(ValueError, match="match_names"):
        locktable.Sets({"a": ONE, "A": ONE})
    assert list(locktable.Sets({"a": ONE, "A": ONE}, match_names="loose")) == ["a"]
    with pytest.raises(ValueError, match="two tables"):
        locktable.Sets({"a": ONE, "A": NINE}, match_names="loose")


def test_a_misspelt_option_is_refused(tmp_path: Path) -> None:
    with pytest.raises(ValueError, match='"exact", "loose"'):
        locktable.Sets({}, match_names="lose")
    with pytest.raises(ValueError, match='"keep", "delete"'):
        locktable.Sets({}).save(tmp_path, others="remove")


def test_the_default_never_answers_for_a_name_in_doubt() -> None:
    doors = locktable.Sets({"007": ONE})
    for names, targets in (([8, 7], [2, 2]), (7, 2), (["-"], [2])):
        with pytest.raises(KeyError, match="match_names"):
            doors.moves(names, targets, default=FREE)
    with pytest.raises(KeyError, match=r"007.*match_names"):
        doors[7]
    assert 7 not in doors
    for match_names, moves in (("exact", [2, 2]), ("loose", [2, 4])):
        kept = pickle.loads(
            pickle.dumps(locktable.Sets(doors, match_names=match_names))
        )
        assert kept.moves([8, 7], [2, 2], default=FREE).tolist() == moves


@pytest.mark.parametrize("rows", [0, 1, 29, 31, 5000])
def test_any_number_of_loose_rows_gets_the_moves_of_a_plain_search(rows: int) -> None:
    chance, codes = random.Random(rows), every_code(2)

    def typed(door: int) -> str:
        return chance.choice(["Hall {}", "hall-0{}", "HALL{}.0"]).format(door)

    deadends = [chance.sample(codes[1:], 25) for _ in range(30)] + [[]]
    jams = [(typed(door), code) for door in range(30) for code in deadends[door]]
    doors = locktable.build_sets(*zip(*jams), wheels=2, match_names="loose")
    moves = [search(own, "00") for own in deadends]
    asked = [(chance.randrange(31), chance.randrange(100)) for _ in range(rows)]
    names, targets = [typed(door) for door, _ in asked], [code for _, code in asked]
    found = doors.moves(names, targets, default=locktable.build([], 2))
    assert found.tolist() == [moves[door][code] for door, code in asked]
    with pytest.raises(ValueError, match="bad code 100"):
        doors.moves(["Hall 1"], np.array([100]))


def test_stored_alike_names_open_and_an_equal_one_wins(tmp_path: Path) -> None:
    stored = {"Hall 1": ONE, "hall 01": NINE}
    locktable.Sets(stored, match_names="exact").save(tmp_path)
    loose = locktable.load_sets(tmp_path, match_names="loose")
    for doors in (
        locktable.load_sets(tmp_path),
        pickle.loads(pickle.dumps(loose)),
        locktable._sets._unpickle(list(stored.items())),
    ):
        assert doors.moves(list(stored), [2, 2]).tolist() == [4, 2]
        with pytest.raises(KeyError, match="alike to both"):
            doors.moves("HALL 1", 2, default=FREE)


def test_a_name_that_is_alike_to_a_table_of_the_folder(tmp_path: Path) -> None:
    locktable.Sets({"Hall 1": ONE}).save(tmp_path)
    with pytest.raises(ValueError, match=r"Hall 1.*match_names"):
        locktable.Sets({"hall-01": NINE}).save(tmp_path, others="keep")
    locktable.Sets({"hall-01": NINE}, match_names="loose").save(tmp_path)
    assert dict(locktable.load_sets(tmp_path)) == {"Hall 1": NINE}
    locktable.Sets({"hall-01": ONE}, match_names="exact").save(tmp_path, others="keep")
    assert dict(locktable.load_sets(tmp_path)) == {"Hall 1": NINE, "hall-01": ONE}
    locktable.Sets({"HALL 1": ONE}).save(tmp_path, others="delete")
    assert dict(locktable.load_sets(tmp_path)) == {"HALL 1": ONE}


def test_sets_that_differ_in_an_accent_are_never_joined(tmp_path: Path) -> None:
    towns = {"Münster": ONE, "Munster": NINE}
    in_doubt = '"Münster" and "Munster".*match_names="exact"'
    with pytest.raises(ValueError, match=in_doubt):
        locktable.build_sets(list(towns), [1, 9], match_names="loose")
    with pytest.raises(ValueError, match=in_doubt):
        locktable.Sets(dict.fromkeys(towns, ONE), match_names="loose")
    first, second = (locktable.Sets({t: towns[t]}, match_names="loose") for t in towns)
    assert first.moves("munster", 2) == 4
    first.save(tmp_path)
    with pytest.raises(ValueError, match=in_doubt):
        second.save(tmp_path, others="keep")

    locktable.Sets(towns, match_names="exact").save(tmp_path)
    stored = locktable.load_sets(tmp_path, match_names="loose")
    assert dict(pickle.loads(pickle.dumps(stored))) == towns


def test_an_empty_query_changes_nothing(tmp_path: Path) -> None:
    locktable.Sets({"front": ONE, "back": ONE}).save(tmp_path)
    with pytest.raises(ValueError, match="empty query"):
        locktable.build_sets(["NULL"], ["NULL"]).save(tmp_path, others="delete")
    with pytest.raises(ValueError, match='others="keep"'):
        locktable.build_sets(["Not Found"], [404]).save(tmp_path, others="delete")
    assert names_in(tmp_path) == ["back.lkt", "front.lkt"]
    locktable.Sets({"new": FREE, "front": FREE}).save(tmp_path, others="delete")
    assert dict(locktable.load_sets(tmp_path)) == {"front": FREE, "new": FREE}


def test_a_link_is_replaced_by_a_table_of_its_own(tmp_path: Path) -> None:
    ONE.save(tmp_path / "front.lkt")
    (tmp_path / "back.lkt").symlink_to("front.lkt")
    locktable.Sets({"back": ONE, "front": NINE}).save(tmp_path)
    assert dict(locktable.load_sets(tmp_path)) == {"back": ONE, "front": NINE}


def test_other_tables_are_refused_kept_or_deleted(tmp_path: Path) -> None:
    locktable.Sets({"front": ONE, "mended": ONE}).save(tmp_path)
    (tmp_path / "foreign.lkt").write_text("no table")
    everything, doors = names_in(tmp_path), locktable.Sets({"front": NINE})
    with pytest.raises(FileExistsError, match=r'name: "mended";.*others='):
        doors.save(tmp_path)
    assert locktable.load(tmp_path / "front.lkt") == ONE
    with pytest.raises(ValueError, match="no set"):
        locktable.Sets({}).save(tmp_path, others="delete")
    (tmp_path / "blocked.lkt").mkdir()
    with pytest.raises(OSError, match="blocked"):
        locktable.Sets({"blocked": ONE}).save(tmp_path, others="delete")
    (tmp_path / "blocked.lkt").rmdir()
    doors.save(tmp_path, others="keep")
    assert names_in(tmp_path) == everything
    doors.save(tmp_path, others="delete")
    assert names_in(tmp_path) == ["foreign.lkt", "front.lkt"]
    assert locktable.load(tmp_path / "front.lkt") == NINE


def test_every_name_comes_back_from_its_file(tmp_path: Path) -> None:
    names = ["A/B", "A%2FB", "A%252FB", "50%", "50%25"]
    doors = locktable.build_sets(names, range(5))
    doors.save(tmp_path)
    assert dict(locktable.load_sets(tmp_path)) == dict(doors)


@pytest.mark.parametrize(
    "cell",
    [
        pd.array(["0001", "0009"], "string"),
        pd.array([1], "Int64"),
        pd.Categorical(["0001"]),
        pd.Series([np.nan]),
        np.array([np.nan]),
        np.ma.array([1, 9], mask=[0, 1]),
        ["0001", "0009"],
        (),
    ],
)
def test_an_array_in_a_cell_is_no_blank(cell: Any) -> None:
    cells = np.empty(1, object)
    cells[0] = cell
    for column in ([cell], pd.Series(cells)):
        for arguments in ((column, [1]), (["a"], column), (["a"], [1], 4, column)):
            with pytest.raises(TypeError, match="explode"):
                locktable.build_sets(*arguments)


@pytest.mark.parametrize("make", [pl.Series, pa.array])
def test_a_column_of_lists_is_refused(make: Any) -> None:
    with pytest.raises(TypeError, match=r"explode.*empty_as_null=True"):
        locktable.build_sets(["a", "b"], make([["0001", "0009"], ["0002"]]))


def test_a_short_code_is_told_what_to_type() -> None:
    with pytest.raises(ValueError, match="for 0245, pass that text or the integer 245"):
        FREE.moves("245")
    with pytest.raises(ValueError, match=r"integer 245; read such a column as Int64"):
        FREE.moves(["245"])
    with pytest.raises(ValueError, match=r"4 wheels$"):
        FREE.moves("02450")


def test_the_error_for_an_unknown_name_is_an_ordinary_one() -> None:
    with pytest.raises(KeyError) as caught:
        locktable.Sets({"cellar": ONE}).moves("celar", 2)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert type(error) is KeyError
        assert error.args[0].startswith("no set has the name 'celar'")
        for shown in (str(error), repr(error), f"{error.args[0]}"):
            assert 'the nearest name is "cellar"' in shown


def test_an_unknown_name_is_shown_the_nearest() -> None:
    doors = locktable.Sets({"दिल्ली 4": ONE, "cellar": NINE})
    with pytest.raises(KeyError, match='the nearest name is "दिल्ली 4"'):
        doors.moves(["cellar", "दल्ली 4"], [2, 2])
