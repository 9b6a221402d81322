"""The page, in headless Chromium."""

import os
import shutil
from dataclasses import replace

import pytest
from matplotlib.figure import Figure

from symlearn.checking.report import Report
from symlearn.publishing.book import Book, Section
from symlearn.render.blocks import Picture
from symlearn.render.web import page
from symlearn.sampling.rows import Outcome, Row

FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
)
REPORT = Report(tuple(Row("", f"t = {k} <b>", Outcome.HOLDS, "le", 1 / k, 2 / k) for k in range(1, 6)), 0, 1e-6)


@pytest.fixture(scope="module")
def browser(entries, tmp_path_factory):
    programs = shutil.which("chromium"), shutil.which("chromedriver")
    if not all(programs):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium and its driver are not installed")
    from selenium import webdriver

    first, second = entries["markov"].parts
    second = replace(second, steps=tuple(replace(step, rules=("expectation_linear",)) for step in second.steps))
    picture = Picture("line", ["A line"], Figure(figsize=(12, 2)))
    sections = [Section(replace(entries["markov"], parts=(first, second)), "", REPORT, [picture])]
    sections += [Section(entry) for name, entry in entries.items() if name != "markov"]
    path = tmp_path_factory.mktemp("web") / "notes.html"
    path.write_text(
        page.source(Book("</title><script>document.title=1</script>", sections).document(on_demand=True)), "utf-8"
    )
    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    for flag in FLAGS.split() + ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(programs[1])) as driver:
        driver.get(path.as_uri())
        yield driver


def each(browser, selector, value="e"):
    return browser.execute_script(f"return [...document.querySelectorAll(arguments[0])].map(e => {value})", selector)


def test_it_is_self_contained_and_prose_stays_text(browser):
    assert browser.title == "</title><script>document.title=1</script>"
    assert each(browser, "script, link, b, [src]:not([src^='data:']), [href]:not([href^='#'])") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert each(browser, "img", "e.naturalWidth") == [1200]
    assert r"50% & a_b #1 \input{/no/such} <script>" in each(browser, "main", "e.innerText")[0]


def test_the_mathematics_is_typeset(browser):
    gaps = "e.children[1].getBoundingClientRect().top - e.children[0].getBoundingClientRect().bottom"
    assert min(each(browser, ".side mfrac", gaps)) > 0
    counts = {"mfrac, msub, msup, munder, mover": 2, "msubsup, munderover": 3}
    assert all(set(each(browser, tags, "e.children.length")) == {count} for tags, count in counts.items())


def test_contents_and_citations_lead_somewhere(browser):
    assert len(each(browser, "nav a")) == 7 and "Theorem\u00a01" in each(browser, ".why a", "e.textContent")
    assert all(each(browser, "a", "!!document.getElementById(e.getAttribute('href').slice(1))"))


def test_every_step_shows_its_status(browser):
    statuses = each(browser, ".step, .remark", "e.querySelector('.status').textContent")
    assert statuses.count("refuted") == statuses.count("only tested") == 1 and statuses.count("proved") > 20
    assert each(browser, ".assertion.refuted strong", "e.textContent") == ["Claim 4"]


def test_rules_and_sampled_data_open_on_a_click(browser):
    for closed, inside in (("details.why:has(code)", "code"), ("details.samples", "circle")):
        details = browser.find_element("css selector", closed)
        visible = f"e.querySelector('{inside}').checkVisibility()"
        assert not each(browser, closed, visible)[0]
        details.find_element("css selector", "summary").click()
        assert each(browser, closed, visible)[0]
    assert len(each(browser, ".scatter circle")) == 5


@pytest.mark.parametrize(("media", "width"), [("screen", 360), ("print", 640)])
def test_it_fits_a_phone_and_a_sheet_of_paper(browser, media, width):
    metrics = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
    assert each(browser, "html", "e.scrollWidth")[0] <= width
