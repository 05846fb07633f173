"""A large run makes a small page, which says what it merged or left out."""

import pathlib
import unittest

from harness import INPUTS, PageTest, numbers


class Limits(PageTest):
    def show(self, source, *flags):
        report = super().show(source, *flags)
        self.assertLess(pathlib.Path("page.html").stat().st_size, 5_000_000)
        self.assert_ends_at(report["simulation"])
        return report

    def test_large_grid(self):
        self.show(INPUTS / "shuffle.mlir", "--arg=1=40")
        self.assertIn("Each square is a block of 16×16 processors", self.notices())
        self.assertIn("largest value in a block of 2×2 processors", self.notices())
        self.assertRegex(self.notices(), r"sums \d+ rounds")
        self.assertIn("words are not drawn", self.notices())
        self.assertRegex(self.tab.text("#traffic figcaption"), "^Traffic up to 80 words")
        widths = self.tab.each("#player .bright path", "Number(e.getAttribute('stroke-width'))")
        self.assertLess(max(widths), 0.5)

    def test_long_run(self):
        self.show(INPUTS / "rally.mlir", "--arg=1=10001")
        self.assertIn("sums 8 rounds", self.notices())
        self.assertIn("first 4,096 messages", self.notices())
        self.assertEqual(self.tab.text("#round"), "Round 10,000")
        self.tab.press("ArrowLeft")
        self.assertEqual(self.tab.text("#round"), "Rounds 9,992–9,999")
        self.assertEqual(numbers(self.tab.text(".legend .number")), [16])
        self.assertEqual(self.counters()["energy"], 20000)

    def test_more_layers_than_steps(self):
        before, rest = (INPUTS / "rally.mlir").read_text().split("  affine.for %t = 0 to %rounds {")
        layer = 'grid.layer "pass"' + rest.partition("\n  }\n")[0] + "\n"
        pathlib.Path("layers.mlir").write_text(before + layer * 2100 + "return }")
        self.show("layers.mlir", "--arg=1=0")
        self.assertIn("sums 2 rounds", self.notices())
        self.assertIn("lists are cut short", self.notices())

    def test_long_file(self):
        padding = ("// " + "<" * 1000 + "\n") * 5000
        source = pathlib.Path("long.mlir")
        source.write_text(padding + (INPUTS / "rally.mlir").read_text() + padding)
        self.show(source, "--arg=1=2")
        self.assertRegex(self.tab.text(".listing th:last-child"), r"lines 5006 to \d+ of 10015")
        self.assertEqual(self.tab.text(".cost.energy"), "4")


unittest.main()
