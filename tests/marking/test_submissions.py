"""Who handed in what, in folders and archives as people and learning platforms make them."""

import contextlib
import os
import zipfile
from pathlib import Path

import pytest

from symlearn.marking import outputs, submissions
from symlearn.marking.projects import project_of
from symlearn.marking.submissions import Holds, Pile
from symlearn.parsing.errors import DocumentError
from symlearn.parsing.source import archives

from .zips import claiming, encrypted, link, write, zipped

HANDOUTS = [("problem.tex", b"the problem")]
PROJECT = {"work.tex": r"\input{parts/one}", "parts/one.tex": "$x$", "own.sty": "", "README.md": "", "work.pdf": "%PDF"}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def within(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def opened(*paths, holds=None):
    """Each submission, with its project or else with why it has none."""
    with contextlib.ExitStack() as stack:
        pile, found = Pile(HANDOUTS, {Path("problem.tex").resolve()}, stack), []
        for each in outputs.told_apart(pile.submissions(paths, holds)):
            try:
                found.append((each, project_of(each.members, each.depth, HANDOUTS)))
            except DocumentError as error:
                found.append((each, str(error)))
        return found


def mains(*paths, **options):
    return {each.file: getattr(project, "main", project) for each, project in opened(*paths, **options)}


CLASS = {"ann.tex": "a", "ann.md": "b", "cy.zip": zipped(within("hw", PROJECT)), **within("di", PROJECT)}
LITTER = {"__MACOSX/._ann.tex": "\0", "._ann.md": "\0", ".DS_Store": "\0", "problem.tex": "the problem"}
EXPECTED = {"ann.md": "ann.md", "ann.tex": "ann.tex", "cy.zip": "work.tex", "di": "work.tex"}


def test_each_file_folder_or_zip_is_one_students_however_the_class_is_given():
    write(within("class", CLASS | LITTER) | {"problem.tex": "the problem", "flat.zip": zipped(CLASS | LITTER)})
    write({"wrapped.zip": zipped(within("week 3", CLASS | LITTER) | {"__MACOSX/week 3/._di": "\0"})})
    write({"windows.zip": zipped({name.replace("/", "\\"): content for name, content in CLASS.items()})})
    for given, inner in (("class", ""), ("flat.zip", ""), ("wrapped.zip", "/week 3"), ("windows.zip", "")):
        assert list(mains(given).items()) == list(within(given + inner, EXPECTED).items())
    assert mains("problem.tex", *within("class", EXPECTED), "class/ann.md") == within("class", EXPECTED)


def test_a_project_holds_its_own_text_files_and_nothing_else():
    write(within("class", CLASS))
    alone, _, _, project = (project for _, project in opened("class"))
    assert alone.files == {"ann.md": b"b"}
    assert set(project.files) == {"work.tex", "parts/one.tex", "own.sty", "README.md"} and not project.unread


def test_what_latex_leaves_beside_a_source_is_no_other_student():
    made = dict.fromkeys(["ann.tex", "ann.pdf", "ann.log", "ann.synctex.gz", "ann.tex~"], "")
    others = dict.fromkeys(["ann.b.pdf", "ann.docx", "ann.tar.gz", "ann.zip", "bo.pdf"], "")
    write(within("class", made | others))
    for given in (["class"], sorted(within("class", made | others))):
        found = mains(*given)
        assert set(found) == {"class/ann.tex", *within("class", others)} and found["class/ann.tex"] == "ann.tex"


@pytest.mark.parametrize(
    "files, expected",
    [
        ({"a.tex": r"\includegraphics[width=5cm]{page}"}, True),
        ({"a.tex": r"\includepdf{page.pdf}", "page.pdf": ""}, True),
        ({"a.tex": r"\input{b}", "b.tex": r"\includegraphics{page}"}, True),
        ({"a.md": "![](page)"}, True),
        ({"a.tex": "", "photos/1.heic": ""}, True),
        ({"a.tex": r"% \includegraphics{page}", "a.pdf": "", "own.cls": r"\includegraphics{logo}"}, False),
    ],
)
def test_pictures_are_noticed_since_they_may_be_handwritten_work(files, expected):
    write(within("ann", files))
    assert opened("ann", holds=Holds.ONE)[0][1].has_pictures == expected


def test_a_folder_is_one_project_or_many_submissions():
    write(
        within("ann", PROJECT)
        | {"bo/main.tex": "", "bo/draft.tex": "", "cy.zip": zipped({"main.tex": "", "a.png": ""})}
    )
    write({"monday/a.tex": "", "monday/b.tex": "", "friday/a.tex": "", "friday/b.tex": ""})
    assert mains("ann/", "bo") == {"ann/": "work.tex", "bo": "main.tex"}
    assert opened("ann", "bo")[1][1].unread == ("draft.tex",)
    assert mains("cy.zip") == {"cy.zip": "main.tex"} and mains("ann", holds=Holds.ONE) == {"ann": "work.tex"}
    assert list(mains("bo", holds=Holds.MANY)) == ["bo/draft.tex", "bo/main.tex"]
    assert [each.student for each, _ in opened("monday", "friday")][::2] == ["monday/a.tex", "friday/a.tex"]
    assert "any of a.tex, b.tex could be the answer" in mains("monday", holds=Holds.ONE)["monday"]


def test_reading_a_classmates_file_does_not_make_the_class_one_project():
    two = {"copier.tex": r"\documentclass{article}\input{honest}", "honest.tex": "$x$"}
    write(within("class", two) | {"class.zip": zipped(within("hw", two))})
    for given in ("class", "class.zip"):
        assert [list(project.files) for _, project in opened(given)] == [["copier.tex"], ["honest.tex"]]


@pytest.mark.parametrize(
    "ann, bo",
    [
        ("Ann Lee_31_assignsubmission_file_/{}", "Bo Ng_32_assignsubmission_file/{}"),
        ("Ann Lee_31_assignsubmission_file_{}", "Bo Ng_32_assignsubmission_file_{}"),
        ("leeann_4031_770011_{}", "ngbo_LATE_4032_770012_{}"),
        ("assignment_9_export/submission_31/{}", "assignment_9_export/submission_32/{}"),
    ],
)
def test_the_exports_of_moodle_canvas_and_gradescope(ann, bo):
    members = {ann.format("hw.tex"): r"\input{defs}", ann.format("defs.tex"): "", ann.format("hw.pdf"): "%PDF"}
    members |= {bo.format("project.zip"): zipped(PROJECT)}
    members |= {"assignment_9_export/submission_metadata.yml": ""} if "export" in ann else {}
    write({"export.zip": zipped(members)})
    (first, own), (second, other) = opened("export.zip")
    assert (own.main, set(own.files), other.main) == ("hw.tex", {"hw.tex", "defs.tex"}, "work.tex")
    assert (
        first.student in ("Ann Lee", "leeann", "submission_31") and (second.identifier or second.student)[-2:] == "32"
    )


def test_names_that_only_look_like_an_export_stay_apart():
    write({"class/hw_2031_1001_ann.tex": "", "class/hw_2031_1001_bo.tex": ""})
    assert len(mains("class")) == 2


def test_names_that_clash_or_are_not_utf8_get_rows_and_pages_of_their_own():
    pairs = [
        ("Ann.tex", "1"),
        ("ann.tex", "2"),
        ("ann.tex", "3"),
        ("con.tex", "4"),
        ("zo?.tex", "5"),
        ("zu??.tex", "6"),
    ]
    write({"class.zip": zipped(pairs).replace(b"zo?", b"zo\x89").replace(b"zu??", "zuë".encode())})
    found = opened("class.zip")
    assert [project.files[project.main] for _, project in found] == [b"1", b"2", b"3", b"4", b"5", b"6"]
    assert outputs._file_names([each for each, _ in found]) == ["Ann", "ann+2", "ann+3", "_con", "zoë", "zuë"]


def test_what_cannot_be_read_keeps_its_row_and_says_why():
    good = zipped({"main.tex": "x" * 1000})
    refused = {
        "scan.pdf": ("%PDF", "is a .pdf file"),
        "pictures.zip": (zipped({"a.png": "", "b.png": ""}), "holds no answer, only a.png, b.png"),
        "cut.zip": (good[:-30], "damaged"),
        "locked.zip": (encrypted(good), "encrypted"),
        "bzip.zip": (zipped({"main.tex": ""}, zipfile.ZIP_BZIP2), "not supported"),
        "large.zip": (claiming(2**31, good), "larger than 20 MB"),
        "lying.zip": (claiming(10, good), "damaged"),
        "climbing.zip": (zipped({"main.tex": "", "../up.tex": ""}), "leads out"),
        "absolute.zip": (zipped({"main.tex": "", "/tmp/up.tex": ""}), "leads out"),
        "drive.zip": (zipped({"main.tex": "", "C:\\up.tex": ""}), "leads out"),
        "linked.zip": (zipped([("main.tex", ""), (link("other.tex"), "../good.tex")]), "is a link"),
        "deep.zip": (zipped({"main.tex": "", "a/" * 30 + "b.tex": ""}), "20 folders deep"),
        "twice.zip": (zipped([("main.tex", "1"), ("main.tex", "2")]), "two files are named"),
        "nested.zip": (zipped({"a.zip": zipped({"b.zip": good})}), "other archives"),
    }
    files = {name: content for name, (content, _) in refused.items()} | {"good.tex": ""}
    write(within("class", files) | {"class.zip": zipped(files | {"../out.tex": "", "nobody/": ""})})
    os.symlink("good.tex", "class/shortcut.tex")
    os.mkfifo("class/pipe.tex")
    on_disk, packed, listed = mains("class"), mains("class.zip"), mains(*map(str, Path("class").iterdir()))
    for name, (_, cause) in refused.items():
        assert cause in on_disk[f"class/{name}"] and cause in packed[f"class.zip/{name}"]
        assert any(cause in said for file, said in listed.items() if file.startswith(f"class/{name}"))
    assert on_disk["class/good.tex"] == packed["class.zip/good.tex"] == listed["class/good.tex"] == "good.tex"
    assert "is a link" in on_disk["class/shortcut.tex"] and "is a link" in listed["class/shortcut.tex"]
    assert "not a regular file" in on_disk["class/pipe.tex"]
    assert "leads out" in packed["class.zip/../out.tex"] and "holds no answer" in packed["class.zip/nobody"]


@pytest.mark.parametrize(
    "module, limit, said",
    [
        (archives, "MAX_MEMBERS", "lists more than"),
        (archives, "MAX_DIRECTORY_BYTES", "lists more than"),
        (submissions, "MAX_SUBMISSIONS", "submissions, the limit"),
        (submissions, "MAX_TEXT_MEGABYTES", "MB of text, the limit"),
    ],
)
def test_an_archive_past_a_limit_is_refused_with_nothing_unpacked(monkeypatch, module, limit, said):
    write({"class.zip": zipped({f"{k}.tex": "x" * 10_000 for k in range(400)})})
    monkeypatch.setattr(archives, "MAX_TEXT_BYTES", 10**6)
    monkeypatch.setattr(module, limit, 100 if "DIRECTORY" in limit else 3)
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("a member was unpacked"))
    with pytest.raises(DocumentError, match=said):
        opened("class.zip")


def test_figures_are_not_unpacked_and_count_for_nothing():
    write({"project.zip": claiming(2**31, zipped({"main.tex": "x", "figure.pdf": "damaged"}))})
    assert archives.project_in(Path("project.zip")) == {"main.tex": b"x"}


def test_a_path_that_holds_nothing_is_an_error():
    Path("empty").mkdir()
    for path, said in (("gone.tex", "no such file"), ("empty", "no submission")):
        with pytest.raises(DocumentError, match=said):
            opened(path)
