import os
import subprocess
import sys

import pytest

from symlearn.store import folder
from symlearn.store.folder import Shelf, default_folder, digest

A, B = digest("a"), digest("b")


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path / "shelf")


def test_the_folder_can_be_placed_or_turned_off(monkeypatch, tmp_path):
    monkeypatch.setenv("SYMLEARN_CACHE", str(tmp_path))
    assert default_folder() == tmp_path
    monkeypatch.setenv("SYMLEARN_CACHE", "off")
    assert default_folder() is None


def test_without_a_home_nothing_goes_into_the_working_folder(monkeypatch):
    monkeypatch.setattr(os.path, "expanduser", str)
    for name in ("SYMLEARN_CACHE", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    assert default_folder() is None


@pytest.mark.parametrize("damage", [lambda raw: raw[:-2], lambda raw: raw.replace(b"[1", b"[2"), lambda _: b"\xff\0"])
def test_a_damaged_file_is_passed_over(shelf, damage):
    shelf.put(A, [1, "x"])
    assert shelf.get(A) == [1, "x"]
    (shelf.folder / A).write_bytes(damage((shelf.folder / A).read_bytes()))
    assert shelf.get(A) is None


def test_a_file_under_another_name_is_passed_over(shelf):
    shelf.put(A, 1)
    (shelf.folder / A).rename(shelf.folder / B)
    assert shelf.get(A) is shelf.get(B) is None


def test_a_folder_that_cannot_be_made_or_a_name_that_is_taken_is_no_error(tmp_path, shelf):
    (tmp_path / "file").touch()
    (shelf.folder / A).mkdir(parents=True)
    for blocked in (Shelf(tmp_path / "file" / "shelf"), shelf):
        with blocked.reserved(A):
            blocked.put(A, 1)
        assert blocked.get(A) is None
    assert not list(shelf.folder.glob("*.part"))


def test_the_least_recently_used_go_first_and_no_other_file(shelf, monkeypatch):
    monkeypatch.setattr(folder, "MAX_BYTES", 3 * 4_096)
    monkeypatch.setattr(folder, "_WRITES_BETWEEN_EVICTIONS", 1)
    names = [digest(k) for k in range(4)]
    for age, name in enumerate(names[:3]):
        shelf.put(name, age)
        os.utime(shelf.folder / name, (age, age))
    (shelf.folder / "notes.txt").write_text("x" * 20_000)
    assert shelf.get(names[0]) == 0
    shelf.put(names[3], 3)
    assert [*map(shelf.get, names)] == [0, None, 2, 3] and (shelf.folder / "notes.txt").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="there are no locks")
def test_of_several_processes_one_does_the_work(shelf):
    program = f"""if True:
        import pathlib, sys
        from symlearn.store.folder import Shelf
        shelf = Shelf(pathlib.Path(sys.argv[1]))
        for _ in range(50):
            with shelf.reserved("{A}"):
                shelf.put("{A}", [*(shelf.get("{A}") or []), "x" * 500])
    """
    writers = [subprocess.Popen([sys.executable, "-c", program, shelf.folder]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0] * 3
    assert len(shelf.get(A)) == 150
