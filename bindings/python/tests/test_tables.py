"""Saving and loading, and damaged and forged tables."""

import copy
import os
import pickle
import random
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from reference import sealed

import locktable

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def test_the_bytes_are_those_of_format_version_1():
    content = bytes.fromhex("894c4b540d0a1a0a 0100 01 02 00000000 02000000 153f05")
    assert bytes(locktable.build([3, 7], wheels=1)) == sealed(content)


def test_every_way_to_copy_a_table(table, tmp_path):
    path, content = tmp_path / "t.lkt", bytes(table)
    table.save(path)
    assert path.read_bytes() == content
    sources = (path, str(path), content, bytearray(content), memoryview(content))
    protocols = range(pickle.HIGHEST_PROTOCOL + 1)
    copies = [
        *map(locktable.load, sources),
        *(pickle.loads(pickle.dumps(table, protocol)) for protocol in protocols),
        copy.deepcopy(table),
    ]
    path.write_bytes(b"")
    assert {bytes(each) for each in copies} == {content}
    assert set(copies) == {table} != {locktable.build([])}
    assert repr(table) == "<locktable.Table start='0000' deadends=5>"


def test_saving_replaces_the_file_in_one_step(table, tmp_path):
    path = tmp_path / "t.lkt"
    path.write_bytes(b"old")
    os.link(path, tmp_path / "old")
    table.save(path)
    assert (tmp_path / "old").read_bytes() == b"old"
    assert sorted(os.listdir(tmp_path)) == ["old", "t.lkt"]


@posix_only
def test_saving_keeps_links_modes_and_pipes(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("folder")
    os.symlink("../t.lkt", "folder/link")
    os.symlink("folder/link", "link")
    table.save("link")
    os.chmod("t.lkt", 0o640)
    table.save("link")
    assert os.path.islink("link") and os.path.islink("folder/link")
    assert stat.S_IMODE(os.stat("t.lkt").st_mode) == 0o640
    assert locktable.load("t.lkt") == table

    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        loaded = pool.submit(locktable.load, "pipe")
        table.save("pipe")
        assert loaded.result() == table

    os.symlink("loop", "loop")
    with pytest.raises(OSError, match="loop"):
        table.save("loop")


@posix_only
def test_a_folder_name_never_becomes_a_file(table, tmp_path):
    (tmp_path / "kept").write_text("kept")
    for name in ("kept/", "kept/.", "new/", "new/."):
        with pytest.raises((NotADirectoryError, IsADirectoryError), match=name):
            table.save(f"{tmp_path}/{name}")
    assert os.listdir(tmp_path) == ["kept"]
    assert (tmp_path / "kept").read_text() == "kept"


@posix_only
def test_saving_needs_no_room_in_the_name(table, tmp_path):
    path = tmp_path / ("n" * 255)
    table.save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert locktable.load(path) == table


@posix_only
def test_the_file_behind_standard_output_is_written_into(tmp_path):
    path = tmp_path / "log"
    path.write_bytes(b"first")
    script = "import locktable; locktable.build([]).save('/dev/stdout')"
    with path.open("ab") as log:
        subprocess.run([sys.executable, "-c", script], stdout=log, check=True)
    assert path.read_bytes() == b"first" + bytes(locktable.build([]))


def test_an_error_names_the_file(table, tmp_path):
    path = tmp_path / "no" / "t.lkt"
    for call in (locktable.load, table.save):
        with pytest.raises(FileNotFoundError) as raised:
            call(path)
        assert raised.value.filename == str(path)
        with pytest.raises(OSError):
            call(tmp_path)
        with pytest.raises(TypeError):
            call(3)
    (tmp_path / "long.lkt").write_bytes(bytes(table) * 2)
    with pytest.raises(locktable.TableError, match=r"long\.lkt.*goes on after"):
        locktable.load(tmp_path / "long.lkt")


def test_all_damage_is_refused(table):
    content = bytes(table)
    for at in range(len(content)):
        changed = content[:at] + bytes([content[at] ^ 1 << at % 8]) + content[at + 1 :]
        for damaged in (changed, content[:at]):
            with pytest.raises(locktable.TableError):
                locktable.load(damaged)
    assert issubclass(locktable.TableError, ValueError)


@pytest.mark.parametrize("bits", [2, 4, 8, 16, 32])
def test_a_forged_table_is_survived_and_disproved(table, bits):
    header = bytes(table)[:11] + bytes([bits]) + bytes(table)[12:20]
    forged = locktable.load(sealed(header + random.Random(0).randbytes(1250 * bits)))
    moves = forged.moves(np.arange(10_000))
    assert moves.min() >= -1
    with pytest.raises(locktable.TableError, match="is wrong"):
        forged.route(moves.argmax())
    with pytest.raises(locktable.TableError, match="is wrong"):
        forged.verify()
    with pytest.raises(locktable.TableError, match="is wrong"):
        forged.summary()
