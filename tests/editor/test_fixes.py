"""Quick fixes, applied as an editor would apply them."""

import asyncio

import pytest

from .client import HUNG

pytestmark = pytest.mark.asyncio(loop_scope="session")

SKIP, HTML_SKIP = "% symlearn: skip: REASON", "<!-- symlearn: skip: REASON -->"
WAIVE = "Waive this finding"


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (r"\[ (a + b)^2 = a^2 + ab + b^2 \]", "+ ab", "+ 2 ab"),
        (r"\def\bx{\mathbf{x}} Let $\bx \in \mathbb{R}^d$. \[ \nabla_{\bx} \|\bx\|^2 = 3\bx \]", "3", "2"),
        ("\\begin{align}\n  (a + 1)^2 &= (a + 1) (a - 1) \\\\ % so\n  &= a^2 + 2 a + 1\n\\end{align}", "- 1", "+ 1"),
    ],
)
async def test_the_suggested_edit_ends_the_finding(edit, text, old, new):
    notes = edit(text)
    assert len(await notes.findings()) == 1
    mended = next(iter((await notes.fixes(old)).values()))
    assert mended == text.replace(old, new)
    notes.write(mended)
    assert set(await notes.statuses()) == {"proved"}


async def test_a_slip_within_a_macro_gets_no_edit(edit):
    notes = edit("\\newcommand{\\whole}{a^2 - 2 a b + b^2}\n\\[ (a + b)^2 = \\whole \\]")
    assert await notes.findings() == [("refuted", 2, "\\whole")]
    assert not [title for title in await notes.fixes("\\whole \\]") if not title.startswith(("Declare", "Waive"))]


F, T = r"(a + b)^2 = a^2 - 2 a b + b^2", "a + a = 2 a"


@pytest.mark.parametrize(
    ("name", "text", "waived"),
    [
        ("a.tex", f"So\n  \\[ {F} \\]\n\\[ {T} \\]", f"So\n  {SKIP}\n  \\[ {F} \\]\n\\[ {T} \\]"),
        ("a.tex", f"So\r\n\\[ {F} \\]\r\n", f"So\r\n{SKIP}\r\n\\[ {F} \\]\r\n"),
        (
            "a.tex",
            f"\\begin{{gather}}\n{T} \\\\\n{F} \\\\\n{T}\n\\end{{gather}}",
            f"\\begin{{gather}}\n{T} \\\\\n{SKIP}\n{F} \\\\\n{T}\n\\end{{gather}}",
        ),
        ("a.tex", f"\\[ {F} \\\\\n{T} \\]", f"\\[ {F} \\\\ {SKIP}\n{T} \\]"),
        (
            "a.tex",
            f"Hence ${T}$, hence ${F}$, hence ${T}$.",
            f"Hence ${T}$, hence $(a + b)^2\n{SKIP}\n= a^2 - 2 a b + b^2$, hence $a + a\n= 2 a$.",
        ),
        (
            "a.tex",
            f"\\begin{{gather}}\n{F} \\\\\n= (b + a)^2 \\\\\n= (a + b) (a + b)\n\\end{{gather}}",
            f"\\begin{{gather}}\n{SKIP}\n{F} \\\\\n{SKIP}\n= (b + a)^2 \\\\\n= (a + b) (a + b)\n\\end{{gather}}",
        ),
        ("a.md", f"So\n\n$$\n{F}\n$$\n\n$${T}$$", f"So\n\n{HTML_SKIP}\n$$\n{F}\n$$\n\n$${T}$$"),
        ("a.md", f"> $$\n> {T} \\\\\n> {F}\n> $$", f"> $$\n> {T} \\\\\n> {SKIP}\n> {F}\n> $$"),
        ("a.md", f"- Hence ${F}$.  \n  Hence ${T}$.", f"- Hence ${F}$. {HTML_SKIP}  \n  Hence ${T}$."),
        (
            "a.md",
            f"Hence ${T}$, hence ${F}$, hence ${T}$.",
            f"Hence ${T}$, hence\n${F}$, hence {HTML_SKIP}\n${T}$.",
        ),
    ],
)
async def test_a_waiver_reaches_the_finding_and_no_neighbour(edit, name, text, waived):
    notes = edit(text, name)
    before = await notes.statuses()
    assert (await notes.fixes("- 2"))[WAIVE] == waived
    notes.write(waived)
    assert await notes.statuses() == ["proved" if status == "proved" else "waived" for status in before]
    assert notes.shown == []


async def test_a_waiver_that_must_reach_further_says_so(edit):
    notes = edit(f"| Hence ${T}$ | Hence ${F}$ |", "a.md")
    await notes.steps()
    waived = (await notes.fixes("- 2"))[f"{WAIVE}, and 1 more step on its line"]
    assert waived == f"| Hence ${T}$ | Hence ${F}$ {HTML_SKIP} |"


@pytest.mark.parametrize(
    ("name", "text", "declared"),
    [
        ("a.tex", "So\n\\[\n u / u = 1 \\]", "So\n% symlearn: u \\ne 0\n\\[\n u / u = 1 \\]"),
        ("a.md", "So\n\n$$u / u = 1$$", "So\n\n<!-- symlearn: u \\ne 0 -->\n$$u / u = 1$$"),
        ("a.md", "Hence $u / u = 1$.", "Hence <!-- symlearn: u \\ne 0 --> $u / u = 1$."),
    ],
)
async def test_the_comment_that_was_tried_has_the_step_proved(edit, name, text, declared):
    notes = edit(text, name)
    assert await notes.statuses() == ["follows"]
    async with asyncio.timeout(HUNG):
        while "Declare u \\ne 0" not in (fixes := await notes.fixes("= 1")):
            await asyncio.sleep(0.05)
    assert fixes["Declare u \\ne 0"] == declared
    notes.write(declared)
    assert await notes.statuses() == ["proved"]
    assert await notes.fixes("= 1") == {}


async def test_a_letter_may_be_given_a_usual_type(edit):
    notes = edit("Let $s \\in \\mathbb{R}$. Then\n\\[ \\log (t^2) + s = 2 \\log t + s \\]")
    await notes.steps()
    fixes = await notes.fixes("t^2")
    assert {"Declare t as a real number", "Declare t as a vector"} < set(fixes)
    assert not [title for title in await notes.fixes("s =") if title.startswith("Declare s")]
    notes.write(fixes["Declare t as a positive number"])
    assert await notes.statuses() == ["proved"]
