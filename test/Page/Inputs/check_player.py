"""The player shows what the trace of the same run holds, and obeys keys and mouse."""

import unittest

from harness import ROOT, PageTest, energy_of, grid_run, numbers, read_trace, source_of


class Player(PageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.report = grid_run(
            ROOT / "examples/matmul.mlir", "--grid=3x4", "--html=page.html", "--trace=trace.csv"
        )
        cls.trace = read_trace()
        cls.rounds = sorted({row["round"] for row in cls.trace})

    def setUp(self):
        self.tab.open("page.html")

    def position(self):
        return self.rounds.index(numbers(self.tab.text("#round"))[0])

    def count_shapes(self, selector):
        return sum(path.count("M") for path in self.tab.each(selector, "e.getAttribute('d')"))

    def count_arrows(self, group):
        return self.count_shapes(f"#player {group} .quiver path:first-child")

    def test_each_round_matches_the_trace(self):
        links = set()
        for number in self.rounds:
            rows = [row for row in self.trace if row["round"] == number]
            messages = [row for row in rows if row["words"]]
            links |= {tuple(row.values())[1:5] for row in messages}
            self.assertEqual(self.tab.text("#round"), f"Round {number}")
            self.assertEqual(
                self.counters()["energy"],
                energy_of(row for row in self.trace if row["round"] <= number),
            )
            self.assertEqual(self.count_arrows(".bright"), len(messages))
            self.assertEqual(self.count_arrows(".faded"), len(links) - len(messages))
            self.assertEqual(
                self.count_shapes("#player .busy path"),
                len({source_of(row) for row in rows if row["ops"]}),
            )
            self.assertEqual(
                sum(numbers(" ".join(self.tab.each(".legend .number")))),
                sum(row["words"] for row in messages),
            )
            self.tab.press("ArrowRight")
        self.assert_ends_at(self.report["simulation"])
        self.assertEqual(self.notices(), "")

    def test_keys_move_within_the_run(self):
        last = len(self.rounds) - 1
        for key, shift, position in [
            ("ArrowLeft", False, 0),
            ("ArrowRight", True, 10),
            ("ArrowLeft", False, 9),
            ("End", False, last),
            ("ArrowRight", False, last),
            ("Home", False, 0),
        ]:
            self.tab.press(key, shift)
            self.assertEqual(self.position(), position, key)

    def test_mouse_moves(self):
        self.tab.point("[aria-label='Next round']", click=True)
        self.assertEqual(self.position(), 1)
        self.tab.point(".scrubber input", across=0.999, click=True)
        self.assertEqual(self.position(), len(self.rounds) - 1)

    def test_playing_stops_at_the_end(self):
        for key in "+", "+", "+":
            self.tab.press(key)
        self.assertEqual(self.tab.each("select", "e.value"), ["30 / s"])
        self.tab.press(" ")
        self.tab.wait_until("document.querySelector('.play').textContent === 'Play'")
        self.assertEqual(self.position(), len(self.rounds) - 1)

    def test_legend_hides_an_array(self):
        arrays = [entry["name"] for entry in self.report["breakdown"]["arrays"]]
        self.assertEqual(self.tab.each(".legend .name"), arrays)
        self.tab.press("End")
        for key, shown in ("1", {"1"}), ("2", set()), ("1", {"0"}):
            self.tab.press(key)
            self.assertEqual(set(self.tab.each(".arrows .quiver", "e.dataset.series")), shown)

    def test_chain_has_a_corner_for_each_message(self):
        self.tab.press("End")
        self.assertEqual(self.tab.each(".chain-path polyline"), [])
        self.tab.press("c")
        corners = self.tab.each(".chain-path polyline", "e.points.length")
        self.assertEqual(corners, [self.report["simulation"]["depth"] + 1])

    def test_theme_follows_the_system_and_the_key(self):
        def is_dark():
            [colour] = self.tab.each("body", "getComputedStyle(e).backgroundColor")
            return max(numbers(colour)) < 128

        self.assertFalse(is_dark())
        self.tab.open("page.html", "dark")
        self.assertTrue(is_dark())
        self.tab.press("t")
        self.assertFalse(is_dark())


unittest.main()
