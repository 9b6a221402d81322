import runpy
from functools import cache

import numpy as np
import pytest
from symlearn.demos import DEMOS

import symlearn as sl
from symlearn.cli import main


@cache
def figures(name):
    return DEMOS[name].figures()


def curves(ax):
    """By the first word of the label."""
    return {line.get_label().split()[0]: np.asarray(line.get_ydata(), float) for line in reversed(ax.get_lines())}


def command(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["demo", *map(str, arguments)])
    return stop.value.code


@pytest.mark.slow
@pytest.mark.parametrize("name", DEMOS)
def test_every_figure_is_labelled_in_large_type_that_fits(name):
    assert DEMOS[name].title
    assert DEMOS[name].description
    for figure in figures(name):
        figure.draw_without_rendering()
        legends = [*figure.legends, *filter(None, (ax.get_legend() for ax in figure.axes))]
        labels = [label for legend in legends for label in legend.get_texts()]
        assert figure.get_suptitle()
        assert any("$" in label.get_text() for label in labels)
        assert min(label.get_fontsize() for label in labels) >= 16
        for legend in legends:
            assert all(figure.bbox.contains(*corner) for corner in legend.get_window_extent().corners())


def test_the_theorems_that_are_illustrated_exist():
    assert {name for demo in DEMOS.values() for name in demo.theorems} <= set(sl.catalogue)


def test_overfitting():
    errors = curves(figures("overfitting")[1].axes[0])
    assert len(errors["training"]) == 16
    assert (np.diff(errors["training"]) <= 1e-12).all()
    assert np.argmin(errors["test"]) in (3, 4)
    assert errors["test"][15] > 10 * errors["test"][3] > 10 * errors["noise"][0]


def test_excess_error():
    by_class, by_sample = (curves(ax)["excess"] for ax in figures("excess-error")[0].axes)
    assert 0 < np.argmin(by_class) < len(by_class) - 1
    assert (np.diff(by_sample) < 0).all()


def test_tail_bounds():
    tails, lemma = figures("tail-bounds")
    fair, rare = map(curves, tails.axes)
    for coin in (fair, rare):
        assert all((coin["the"] <= coin[name]).all() for name in ("Markov", "Chebyshev", "Hoeffding", "Bernstein"))
    assert fair["Hoeffding"][9] == pytest.approx(np.exp(-2))
    assert rare["Bernstein"][9] == pytest.approx(np.exp(-1 / (2 * 0.05 * 0.95 + 0.2 / 3)))
    assert not any("V" in label.get_text() for label in tails.legends[0].get_texts())
    bound, coin, *others = (line.get_ydata() for line in lemma.axes[0].get_lines())
    assert all((law <= bound).all() for law in (coin, *others))
    assert np.log(coin[100]) == pytest.approx(np.log(bound[100]), rel=1e-3)


def test_bayes_threshold():
    risks = curves(figures("bayes-threshold")[0].axes[1])
    assert np.argmin(risks["risk"]) == len(risks["risk"]) // 2
    assert risks["risk"].min() == pytest.approx(risks["Bayes"][0])


def test_metres_and_inches():
    exact, rounded = ([line.get_ydata() for line in ax.get_lines()] for ax in figures("metres-and-inches")[0].axes[1:])
    assert np.ptp(exact, axis=0).max() < 1e-12
    assert np.ptp(rounded, axis=0).max() > 0.2


def test_optimism():
    ax = figures("optimism")[0].axes[0]
    _, for_one, for_all = (line.get_xdata()[0] for line in ax.get_lines())

    def share_below(bars, edge):
        return sum(bar.get_height() for bar in bars if bar.get_center()[0] < edge) / sum(bars.datavalues)

    fixed, chosen = ax.containers
    assert max(share_below(fixed, for_one), share_below(chosen, for_all)) < 0.05
    assert share_below(chosen, for_one) > 0.9


def test_the_command_lists_and_prints_the_scripts(capsys):
    assert command() == command("optimism", "--source") == 0
    output = capsys.readouterr().out
    assert all(name in output for name in DEMOS)
    assert "def figures()" in output
    assert command("optimisim") == 2
    assert "choose from overfitting" in capsys.readouterr().err


def test_a_script_runs_by_itself_and_the_command_replaces_only_its_own_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "script.py").write_text(DEMOS["optimism"].source, encoding="utf-8")
    runpy.run_path("script.py", run_name="__main__")
    assert (tmp_path / "build" / "optimism-1.png").read_bytes().startswith(b"\x89PNG")
    assert command("optimism") == 0
    (mine := tmp_path / "build" / "optimism-1.pdf").write_text("my own")
    assert command("optimism", "--format", "pdf") == 2
    assert mine.read_text() == "my own"
    assert "--force" in capsys.readouterr().err
