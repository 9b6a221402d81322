"""What is read from Markdown is what Pandoc prints, and the same for Quarto, MyST and MkDocs."""

import json
import os
import shutil
import subprocess

import pytest

from symlearn.parsing.errors import DocumentError
from symlearn.parsing.source.passages import Source, tokens_of
from symlearn.parsing.source.tokens import written

PANDOC = r"""---
title: Notes
header-includes: |
  \newcommand{\unused}{3}
---

It costs $5. Then $a = 1$ holds, for $20,000 and $30,000, or \$4 and $b$.

From $5 to $6, $c$5 is none. `$d$` and ``a ` $e$`` are code, and $f \$ g$ is not.

$h \text{ if $i$}$, *$j_1$ and $k_2$*, [$l$](http://a.b/$m$) and $n
+ o$. <!-- $p$ -->

$$
q
- r
> s
$$

- $t$

    $$u$$

  1. $v$

> $$
> w
> $$

Term

:   $x$

    $$y$$

| a | b |
|---|---|
| $|z|$ | $A$ |

Note[^n] and inline^[$B$ [x]] notes.

[^n]: $C$

    $$D$$

::: {.theorem #one}
$E$

:::: proof
$$F$$
::::
:::

~~~ python
$G$
~~~

Title
=====

~~$H$~~ ![$I$](a.png) <span>$J$</span>

\newcommand{\two}[1]{2#1}

$\two{K}$
"""


def passages(folder, text, name="notes.md"):
    path = folder / name
    return list(Source(path, [folder]).passages(tokens_of(text, str(path)), path))


def formulas(folder, text):
    return [written(p.tokens).replace(" ", "") for p in passages(folder, text) if p.kind in ("inline", "display")]


def mathematics(node):
    if isinstance(node, dict) and node.get("t") == "Math":
        yield "".join(node["c"][1].split())
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from mathematics(child)


def test_the_formulas_are_pandocs(tmp_path):
    if not shutil.which("pandoc"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Pandoc is not installed")
    tree = subprocess.check_output(["pandoc", "-f", "markdown-implicit_figures", "-t", "json"], input=PANDOC, text=True)
    theirs = sorted(mathematics(json.loads(tree)["blocks"]))
    assert sorted(formulas(tmp_path, PANDOC)) == theirs and len(theirs) > 20


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So $ a = 1 $ and $ b $, but $ 5 or 6 $.", ["a=1", "b"]),
        (r"\(a\) \\(b\\) $`c`$ {math}`d` \[e\\[2pt]f\]", ["a", "b", "c", "d", r"e\\[2pt]f"]),
        ("$$\na\n\n= b &lt; c\n$$", ["a=b<c"]),
        ("```{math}\n:label: x\na\n\nb\n```\n:::{math}\nc\n:::", ["a", "b", "c"]),
        ("````{note}\n```{math}\na\n```\n```{code-cell}\n$b=1$\n```\n````\n```{r}\nd$x = d$y\n```", ["a"]),
        ('=== "Tab"\n\n    ??? tip\n        - $a$\n\n            $$b$$\n\n$c$', ["a", "b", "c"]),
        ("```{=latex}\n\\[a\\]\n```\n\\begin{align}\nb \\\\\n- c\n\\end{align}", ["a", r"b\\-c"]),
        ("::: hidden\n$$\\def\\a{1}$$\n:::\n${\\newcommand\\b{2}}$ $\\a\\b$", ["{}", "12"]),
        ('---\nheader-includes:\n  - \\def\\a{1}\n  - "\\\\newcommand{\\\\b}{2}"\n---\n$\\a\\b$', ["12"]),
        ("---\nmath:\n  '\\sq': '#1^2'\n---\n$\\sq{a}$", ["a^2"]),
    ],
)
def test_other_dialects(tmp_path, text, expected):
    assert formulas(tmp_path, text) == expected


@pytest.mark.parametrize("text", ["{{< include a/_b.md >}}", "```{include} a/_b.md\n```", '--8<-- "a/_b.md"'])
def test_includes(tmp_path, text):
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "_b.md").write_text("It is 5% of $x$.")
    assert formulas(tmp_path, text) == ["x"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("```{mine}\n$$a = b$$\n```", "{mine} is not known"),
        ("[^a]: $a = b$", "nothing refers"),
        ("So $x = 1, and", "$ is never closed"),
        ("$$ x = 1", "$$ is never closed"),
        ("<!-- $x = 1$", "<!-- is never closed"),
        ("{{< include absent.qmd >}}", "not found"),
    ],
)
def test_nothing_is_skipped_in_silence(tmp_path, text, said):
    (warning,) = (passage.text for passage in passages(tmp_path, text) if passage.kind == "warning")
    assert said in warning


@pytest.mark.parametrize("text", [">" * 100 + " $x$", "::: a\n" * 100, "\\[ a\n\n" * 300])
def test_limits(tmp_path, text):
    with pytest.raises(DocumentError, match="more than"):
        passages(tmp_path, text)
