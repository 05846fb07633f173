"""Opens the pages of some sweeps in Chromium: page.py FILE"""

import math
import shutil
import subprocess
import sys
from urllib.parse import unquote
from xml.etree import ElementTree

from browser import Browser

SVG = "{http://www.w3.org/2000/svg}"
DEPTH = "figure:nth-child(2)"
PEAK_OPS = "figure:nth-child(7)"


def open_sweep(browser, page, *arguments):
    subprocess.run(["grid-sweep", *arguments, "--no-simulate", f"--html={page}"], check=True)
    browser.open(page)


def find_dots(browser, figure):
    place = "(({e, f}) => [e, f])(e.transform.baseVal[0].matrix)"
    return dict(zip(browser.each(f"{figure} .dot"), browser.each(f"{figure} .dot", place)))


def check_plots(browser):
    open_sweep(browser, "plots.html", sys.argv[1], "--arg=0=1024",
               "--vary=grid=1x1,2x2,4x4,8x8", "--vary=reassociate=false,true")
    assert browser.each("figcaption")[:4] == ["energy", "depth", "wire-depth", "steps"]
    assert len(browser.each("tbody tr")) == 8

    # In order, the depth is the processors: on log-log axes, even steps up a line.
    dots = find_dots(browser, DEPTH)
    assert len(dots) == 6, dots
    line = [dots[f"grid={n}x{n}, reassociate=false: {n * n}"] for n in (2, 4, 8)]
    for low, middle, high in zip(*line):
        assert math.isclose(middle - low, high - middle, abs_tol=0.01), line
    assert line[0][0] < line[2][0] and line[0][1] > line[2][1], line
    ends = browser.each(f"{DEPTH} .law", """[0, e.getTotalLength()]
        .map((length) => e.getPointAtLength(length)).map(({x, y}) => [x, y])""")[0]
    assert math.dist(ends[0], line[0]) < 0.01 and math.dist(ends[1], line[2]) < 0.01, ends
    assert browser.each(f"{DEPTH} li")[0] == "1 × processors1.00 error 0.0%; 1 zero left out"
    assert browser.each(f"{PEAK_OPS} sup")[0] == "−1.00"

    browser.point(".legend button", click=True)
    assert browser.each(".legend button", "e.ariaChecked") == ["false", "true"]
    assert sorted(find_dots(browser, DEPTH)) == sorted(name for name in dots if "true" in name)
    browser.point(".legend button", click=True)
    assert find_dots(browser, DEPTH) == dots


def check_saved_plot(browser):
    browser.evaluate("""HTMLAnchorElement.prototype.click = function () {
        window.saved = [this.download, this.href]; }""")
    browser.point(f"{DEPTH} .save", click=True)
    name, url = browser.evaluate("window.saved")
    text = unquote(url.partition(",")[2])
    labels = [element.text for element in ElementTree.fromstring(text).iter(SVG + "text")]
    assert name == "depth.svg" and "reassociate=false: slope 1.00" in labels, labels
    assert "var(" not in text


def check_bars(browser):
    markup = "<img src=x onerror=alert(1)><!--"
    for name in markup, "plain":
        shutil.copy(sys.argv[1], name)
    open_sweep(browser, "bars.html", "{file}", f"--for=file={markup},plain", "--arg=0=64",
               "--grid=2x2", "--vary=reassociate=false,true")
    assert not browser.each(".plot") and not browser.each("img")
    assert browser.each(f"{DEPTH} .muted")[0] == f"file={markup}, reassociate=false"
    assert browser.each(f"{DEPTH} .number") == ["4", "3"] * 2
    assert browser.each(f"{DEPTH} .bar div", "e.style.width") == ["100%", "75%"] * 2


def check_missing_points(browser):
    open_sweep(browser, "missing.html", sys.argv[1], "--grid=1x1", "--memory=100",
               "--for=n=16,4096", "--arg=0={n}")
    assert "Zero or unknown" in browser.text(DEPTH)
    assert browser.text(f"{PEAK_OPS} li") == "no fit 1 unknown left out"
    assert list(find_dots(browser, PEAK_OPS)) == ["n=16: 16"]
    assert browser.each("tbody td:last-child")[1].startswith("refused: ")


with Browser() as chromium:
    for check in check_plots, check_saved_plot, check_bars, check_missing_points:
        check(chromium)
