"""Opens the pages of some sweeps in Chromium and Firefox: page.py FILE NETWORK"""

import json
import math
import pathlib
import shutil
import subprocess
import sys

from chromium import Chromium
from firefox import Firefox
from harness import numbers, read_svg

DEPTH = "figure:nth-child(2)"
PEAK_OPS = "figure:nth-child(7)"


def open_sweep(browser, page, *arguments):
    """Returns the results. The browsers share one run."""
    results = pathlib.Path(page).with_suffix(".json")
    if not results.exists():
        command = ["grid-sweep", *arguments, "--no-simulate", "--json", f"--html={page}"]
        results.write_bytes(subprocess.check_output(command))
    browser.open(page)
    return json.loads(results.read_text())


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
    name, url = browser.save(f"{DEPTH} .save")
    labels = read_svg(url)
    assert name == "depth.svg" and "reassociate=false: slope 1.00" in labels, labels


def check_bars(browser):
    markup = "<img src=x onerror=alert(1)><!--"
    for name in markup, "plain":
        shutil.copy(sys.argv[1], name)
    open_sweep(browser, "bars.html", "{file}", f"--for=file={markup},plain", "--arg=0=64",
               "--grid=2x2", "--vary=reassociate=false,true")
    assert not browser.each(".dot") and not browser.each("img")
    assert browser.each(f"{DEPTH} .bars title")[0] == f"file={markup}, reassociate=false"
    assert browser.each(f"{DEPTH} .value") == ["4", "3"] * 2
    widths = browser.each(f"{DEPTH} .bars rect", "e.width.baseVal.value")
    assert [width / widths[0] for width in widths] == [1, 0.75] * 2, widths
    assert "file=plain, reassociate=true" in read_svg(browser.save(f"{DEPTH} .save")[1])


def check_layers(browser):
    results = open_sweep(browser, "layers.html", sys.argv[2], "--layers", "--grid=2x2",
                         "--effort=0", "--keep=nowhere",
                         "--vary=machine=spatial,systolic,scratchpad")
    assert browser.text("h1") == "residual.mlir"
    assert browser.text("header p").endswith("on spatial, systolic, scratchpad")
    headings, *rows = browser.rows("#points")
    assert headings[2:5] == ["used", "bound", "energy"], headings
    points = [series["points"][0] for series in results["series"]]
    assert [row[2:4] for row in rows[:len(points)]] == [
        [f"{report['utilisation']:.1%}", report["bound"].get("resource", "compute")]
        for report in (point["report"] for point in points)]
    energies = [total["figures"]["energy"] for total in results["totals"]]
    totals = rows[len(points):]
    for (machine, layer, _, _, energy, *_), expected in zip(totals, energies, strict=True):
        parts = [numbers(row[4])[0] for row in rows[:len(points)] if row[0] == machine]
        assert layer == "total" and numbers(energy) == [sum(parts)] == [expected]
    assert numbers(" ".join(browser.each(".totals figure:first-child .value"))) == energies

    key = browser.each(".settings .swatch", "getComputedStyle(e).backgroundColor")
    fills = browser.each(".settings + .charts figure:first-child rect", "getComputedStyle(e).fill")
    assert len(points) > 7 and len(set(key)) == 3 and set(fills) == set(key), (key, fills)

    browser.resize(360, 740)
    assert set(browser.each("html, .card", "e.scrollWidth - e.clientWidth")) == {0}
    browser.resize(1280, 900)


def check_missing_points(browser):
    open_sweep(browser, "missing.html", sys.argv[1], "--grid=1x1", "--memory=100",
               "--for=n=16,4096", "--arg=0={n}")
    assert "Zero or unknown" in browser.text(DEPTH)
    assert browser.text(f"{PEAK_OPS} li") == "no fit 1 unknown left out"
    assert list(find_dots(browser, PEAK_OPS)) == ["n=16: 16"]
    assert browser.each("tbody td:last-child")[1].startswith("refused: ")


for kind in Chromium, Firefox:
    with kind() as tab:
        for check in check_plots, check_saved_plot, check_bars, check_layers, check_missing_points:
            check(tab)
