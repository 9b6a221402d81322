"""What the editor shows, as texts are opened and edited."""

import asyncio
import random

import pytest
from lsprotocol import types

from .client import checked

pytestmark = pytest.mark.asyncio(loop_scope="session")

FALSE, TRUE = r"\[ (a + b)^2 = a^2 - 2 a b + b^2 \]", r"\[ (a + b)^2 = a^2 + 2 a b + b^2 \]"
MAIN = (
    "\\documentclass{article}\n\\input{macros}\n\\begin{document}\nLet $t > 0$.\n\\input{parts/one}\n\\end{document}\n"
)
MACROS, CHAPTER = "\\newcommand{\\sq}[1]{#1^2}\n", "Then\n\\[ \\sqrt{\\sq{t}} = t \\]\n"


def save(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")


async def test_a_slip_is_marked_until_it_is_mended_or_closed(edit):
    notes = edit(f"Expand.\n{FALSE}\n")
    assert await notes.findings() == [("refuted", 2, "-")]
    [found] = notes.shown
    assert found.message.startswith("write + for -\nAs written it fails when a = ")
    assert (found.severity, found.source) == (types.DiagnosticSeverity.Error, "symlearn")
    notes.replace("- 2", "+ 2")
    assert await notes.findings() == []
    notes.replace("+ 2", "- 2")
    assert await notes.findings()
    notes.close()
    await notes.until(lambda shown: not shown)


@pytest.mark.parametrize(
    ("text", "name", "language", "line"),
    [
        (f"\ufeff{FALSE}", "bom.tex", "latex", 1),
        (f"One\r\n\x0c\u2028two\r\n{FALSE}\r\n", "crlf.tex", "tex", 3),
        (f"Cafe\u0301 \U0001f600 e\u0323\u0302 \u1112\u1161\u11ab. {FALSE}", "a b#ü%.tex", "latex", 1),
        (f"# 5% off\n\n{FALSE}", "untitled:Untitled-1", "markdown", 3),
        (f"% $$ 1 + 1 = 3 $$\n{FALSE}", "untitled:Untitled-2", "latex", 2),
        (f"5% off: {FALSE}", "notes.txt", "markdown", 1),
        (f"5% off: {FALSE}", "notes.Rmd", "", 1),
    ],
)
async def test_places_are_those_of_the_editor(edit, text, name, language, line):
    notes = edit(text, name, language)
    assert [finding[1:] for finding in await notes.findings()] == [(line, "-")]
    assert "write + for -" in await notes.hover("- 2")
    assert (await notes.fixes("- 2"))["Write + for -"] == text.replace("- 2", "+ 2")


async def test_other_languages_are_left_alone(edit):
    code, notes = edit(f"# {FALSE}", "a.py", "python"), edit("No mathematics here.", "README.md", "markdown")
    assert await notes.findings() == []
    assert (code.shown, await code.hover("=")) == ([], None)


async def test_hover_says_what_a_step_rests_on(edit):
    notes = edit("Let $t > 0$. Then\n\\begin{align}\n\\sqrt{t^2} &= t \\\\\n&= \\frac{t u}{u}\n\\end{align}\nWords.")
    await notes.steps()
    assert (await notes.hover("sqrt")).startswith("proved\n\nFacts used:\n- t > 0 (line 1)\n")
    assert (await notes.hover("t u")).startswith("follows\n\nIt rests on what is not proved or not stated:\n- u ≠ 0\n")
    assert await notes.hover("Words") is None


async def test_a_finding_moves_with_its_text_and_never_blinks(edit, client):
    notes = edit(f"{TRUE}\nNext,\n{FALSE}\n")
    await notes.steps()
    for old, new in [("Next,", "Next,\n\nand\n"), (FALSE, f"So {FALSE}"), ("- 2 a b", "- 2 b a"), (TRUE + "\n", "")]:
        published = asyncio.ensure_future(client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS))
        await asyncio.sleep(0)
        notes.replace(old, new)
        first = await published
        assert (first.version, [notes.under(found.range) for found in first.diagnostics]) == (notes.version, ["-"])
        await notes.steps()


async def test_a_formula_that_is_half_typed_stops_nothing(edit):
    whole = "\\begin{align} \\frac{2 c}{4} &= \\left( \\frac{c}{2} \\right) \\end{align}"
    notes = edit(FALSE)
    for length in range(len(whole) + 1):
        notes.write(f"{FALSE}\n\n{whole[:length]}")
        if length == 20:
            assert await notes.findings() == [("refuted", 1, "-"), ("warning", 3, "\\begin")]
    assert await notes.statuses() == ["refuted", "proved"]
    notes.write("\0")
    await notes.steps()
    assert "is a binary file" in notes.shown[0].message
    notes.write(FALSE)
    assert await notes.findings() == [("refuted", 1, "-")]


@pytest.mark.parametrize(
    ("main", "chapter"),
    [
        (MAIN, CHAPTER),
        (MAIN, "% !TEX root = ../book.tex\n" + CHAPTER),
        (MAIN.replace("parts/one", "middle"), CHAPTER),
        (
            MAIN.replace("\\input{parts", "\\subfile{parts"),
            f"\\documentclass[../book]{{subfiles}}\n\\begin{{document}}\n{CHAPTER}\\end{{document}}",
        ),
    ],
)
async def test_a_chapter_has_the_macros_and_facts_of_its_main_file(edit, folder, main, chapter):
    decoy = "\\documentclass{article}\n\\begin{document}\n% \\input{parts/one}\n\\end{document}"
    save(folder, {"book.tex": main, "macros.tex": MACROS, "parts/one.tex": "", "a.tex": decoy})
    save(folder, {"middle.tex": "\\input{parts/one}"})
    [step] = await edit(chapter, "parts/one.tex").steps()
    assert (step["status"], [fact["text"] for fact in step["facts"]]) == ("proved", ["t > 0"])


async def test_a_chapter_that_is_not_included_yet_has_the_macros_of_the_root_it_names(edit, folder):
    save(folder, {"book.tex": MAIN, "macros.tex": MACROS})
    assert await edit("%!TeX root=book\n\\[ \\sq{y} = y y \\]", "new.tex").statuses() == ["proved"]


async def test_a_main_file_that_is_not_there_gets_a_warning(edit):
    notes = edit("Words.\n% !TEX root = bok.tex\n\\[ 1 + 1 = 2 \\]", "new.tex")
    assert await notes.findings() == [("warning", 2, "%")]
    assert notes.shown[0].message == "the main file bok.tex was not found"


async def test_a_chapter_follows_its_macros_unsaved_and_on_disk(edit, folder, client):
    save(folder, {"book.tex": MAIN, "macros.tex": MACROS, "parts/one.tex": CHAPTER})
    chapter, macros = edit(CHAPTER, "parts/one.tex"), edit(MACROS, "macros.tex")
    assert await chapter.statuses() == ["proved"]
    macros.replace("^2", "^4")
    assert await chapter.statuses() == ["refuted"]
    assert not [title for title in await chapter.fixes("= t") if title.startswith("Write 2 for 4")]
    macros.close()
    assert await chapter.statuses() == ["proved"]
    save(folder, {"macros.tex": MACROS.replace("^2", "^4")})
    event = types.FileEvent((folder / "macros.tex").as_uri(), types.FileChangeType.Changed)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert await chapter.statuses() == ["refuted"]


async def test_a_text_joins_the_document_that_comes_to_include_it(edit):
    chapter = edit("\\[ \\sq{y} = y y \\]", "one.tex")
    main = edit(f"\\documentclass{{article}}\n{MACROS}\\begin{{document}}\n\\end{{document}}", "book.tex")
    assert await chapter.statuses() != ["proved"]
    main.replace("\\end", "\\input{one}\n\\end")
    assert await chapter.statuses() == ["proved"]
    assert await main.findings() == []


async def test_settings(edit, folder, workspace, client):
    def configure(**settings):
        client.workspace_did_change_configuration(types.DidChangeConfigurationParams({"symlearn": settings}))

    save(workspace, {"shared/defs.tex": MACROS, "other/more.tex": "\\def\\two{2}"})
    notes = edit("\\input{../other/more}\n\\[ \\sq{y} = y^\\two \\]\n\\[ u / u = 1 \\]")
    assert await notes.findings() == [("warning", 1, "\\input")]
    try:
        configure(preamble="shared/defs.tex", root=["other"], strict=True)
        assert await notes.statuses() == ["proved", "follows"]
        assert await notes.findings() == [("follows", 3, "=")]
        configure(preamble=3)
        assert await notes.statuses() == ["proved", "follows"]
        assert "preamble must be a path" in client.messages[-1].message
        configure(preamble="absent.tex")
        await notes.steps()
        assert "cannot read absent.tex" in notes.shown[0].message.replace(f"{workspace}/", "")
    finally:
        configure(preamble=[], root=[], strict=False)


LINES = [
    "Let $t > 0$.",
    "Define $c = t + 1$.",
    "Define $c = t + 2$.",
    "Then \\[ c - t = 1. \\]",
    "Then \\[ \\sqrt{t^2} = t. \\]",
    f"We have {FALSE}",
    f"We have {TRUE}",
    "Hence \\[ (a + b)^2 - a^2 = 2 a b + b^2 = b (2 a + b). \\]",
    "\\section{Next}",
    "% symlearn: skip: known",
    "% symlearn: t \\in \\mathbb{R}",
    "\\begin{theorem} We have $2 c - 2 t = 2$. \\end{theorem}",
    "\\begin{proof} Indeed \\[ c - t = 1. \\] \\end{proof}",
    "",
    "So $c = ",
]


async def test_statuses_are_those_of_check_whatever_the_edits_were(edit, folder):
    chance, lines = random.Random(3), LINES[:2] + LINES[3:5] + LINES[6:8] + LINES[11:13]
    notes, seen = edit("\n".join(lines)), set()
    for _ in range(12):
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(lines))
            lines[at : at + chance.randint(0, 1)] = chance.choices(LINES, k=chance.randint(len(lines) < 6, 1))
            notes.write("\n".join(lines))
            await asyncio.sleep(chance.choice([0, 0.01, 0.03]))
        steps = await notes.steps()
        save(folder, {"notes.tex": notes.text})
        expected = checked(folder / "notes.tex")
        assert [(s["line"], s["status"], s["message"]) for s in steps] == [
            (s["line"], s["status"], s["message"]) for s in expected
        ], notes.text
        seen |= {step["status"] for step in steps}
    assert len(seen) > 2
