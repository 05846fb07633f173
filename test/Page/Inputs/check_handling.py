"""The page can be worked by keys and by touch, and on a phone."""

from harness import CHIP, GRID, RESIDUAL, InFirefox, PageTest, numbers


class Handling(PageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.revisit(RESIDUAL, *GRID)

    def test_player_leaves_keys_to_what_has_the_focus(self):
        self.tab.each("details", "e.open = true")
        start = self.tab.text("#round")
        for selector in ".listing", "[aria-label=Speed]", ".legend button", "#work svg", "summary":
            self.tab.focus(selector)
            for key in "ArrowRight", "End", "c":
                self.tab.press(key)
            self.assertEqual(self.tab.text("#round"), start, selector)
            self.assertEqual(self.tab.each("[aria-pressed=true]"), [], selector)
        self.tab.focus(".scrubber input")
        self.tab.press("ArrowRight")
        self.assertEqual(self.tab.each(".scrubber input", "e.value"), ["1"])

    def test_heat_map_by_keys_and_touch(self):
        traffic = self.data()["recording"]["heat"]["traffic"]["values"]

        def assert_reads(row, col):
            shown = numbers(self.tab.text("#traffic .readout"))
            self.assertEqual(shown, [row, col, traffic[3 * row + col]])

        hottest = divmod(traffic.index(max(traffic)), 3)
        self.assertEqual(tuple(numbers(self.tab.text("#traffic .hottest"))), hottest)
        self.tab.focus("#traffic svg")
        assert_reads(*hottest)
        for key in "ArrowDown", "ArrowDown", "ArrowLeft", "ArrowLeft":
            self.tab.press(key)
        assert_reads(1, 0)
        self.tab.tap("#traffic image", 0.5, 0.25)
        assert_reads(0, 1)

    def test_heading_has_no_path(self):
        self.assertRegex(self.tab.text("header p"), r"^residual\.mlir on 2×3 processors")

    def test_phone_needs_no_scrolling_sideways(self):
        self.addCleanup(self.tab.resize, 1280, 900)
        self.tab.resize(360, 740)
        # The last is the page that the other tests expect.
        for flags in CHIP, GRID:
            self.revisit(RESIDUAL, *flags)
            self.tab.each("details", "e.open = true")
            overflows = self.tab.each("html, .card", "e.scrollWidth - e.clientWidth")
            self.assertEqual(set(overflows), {0})


class HandlingInFirefox(InFirefox, Handling):
    pass
