"""What the checks of pages and timelines share."""

import atexit
import csv
import functools
import json
import pathlib
import re
import subprocess
import unittest
import urllib.parse
from xml.etree import ElementTree

from chromium import Chromium
from firefox import Firefox

INPUTS = pathlib.Path(__file__).resolve().parent
ROOT = INPUTS.parents[2]
RESIDUAL = INPUTS / "residual.mlir"
GRID = ("--grid=2x3",)
CHIP = "--machine=eyeriss", "--grid=2x3", "--set=stores.buffer.capacity=2KB", "--keep=stores"
SVG = "{http://www.w3.org/2000/svg}"


def grid_run(source, *flags):
    """Returns the report."""
    return json.loads(subprocess.check_output(["grid-run", source, "--json", *flags]))


def read_trace(path="trace.csv"):
    with open(path) as file:
        return [{name: int(cell) for name, cell in row.items()} for row in csv.DictReader(file)]


def source_of(row):
    return row["src_row"], row["src_col"]


def dest_of(row):
    return row["dst_row"], row["dst_col"]


def energy_of(rows):
    return sum(
        row["words"] * sum(abs(a - b) for a, b in zip(source_of(row), dest_of(row))) for row in rows
    )


def numbers(text):
    return [int(digits.replace(",", "")) for digits in re.findall(r"\d+(?:,\d{3})*", text)]


def read_svg(url):
    """The texts of a saved chart, which must have a size, and be dark on white by itself."""
    source = urllib.parse.unquote(url.partition(",")[2])
    root = ElementTree.fromstring(source)
    assert "var(" not in source
    assert float(root.get("width")) > 0 and float(root.get("height")) > 0, root.attrib
    assert root[0].get("fill") == "#fff", root[0].attrib
    background = [root[0].get(key) for key in ("x", "y", "width", "height")]
    assert background == root.get("viewBox").split(), background
    texts = list(root.iter(SVG + "text"))
    assert all(max(numbers(text.get("fill").replace(",", " "))) < 128 for text in texts)
    return [text.text for text in texts]


@functools.cache
def start(browser):
    tab = browser()
    atexit.register(tab.close)
    return tab


@functools.cache
def write_page(source, *flags):
    """Returns the page's file and the report."""
    path = f"page{write_page.cache_info().currsize}.html"
    return path, grid_run(source, f"--html={path}", *flags)


class InFirefox:
    """Runs the tests of a later base class again, in Firefox."""

    browser = Firefox


class PageTest(unittest.TestCase):
    """The tests of one process share a browser of each kind."""

    browser = Chromium

    @classmethod
    def setUpClass(cls):
        cls.tab = start(cls.browser)

    def tearDown(self):
        faults, self.tab.faults = self.tab.faults, []
        self.assertEqual(faults, [])

    def show(self, source, *flags):
        """Opens the page of a run, and returns its report."""
        report = grid_run(source, "--html=page.html", *flags)
        self.tab.open("page.html")
        return report

    @classmethod
    def revisit(cls, source, *flags):
        """The same, but all tests share one run."""
        path, report = write_page(source, *flags)
        cls.tab.open(path)
        return report

    def data(self):
        return json.loads(self.tab.text("#data"))

    def choose(self, menu, index):
        self.tab.each(menu, f"(e.selectedIndex = {index}, e.dispatchEvent(new Event('change')))")

    def counters(self):
        shown = self.tab.each(".counter output", "[e.id, e.textContent]")
        return {name.replace("-", "_"): numbers(text)[0] for name, text in shown}

    def notices(self):
        return " ".join(self.tab.each(".notice:not([hidden])"))

    def assert_ends_at(self, figures):
        self.tab.press("End")
        names = "energy", "depth", "wire_depth", "steps"
        self.assertEqual(self.counters(), {name: figures[name] for name in names})
