"""The page of a machine with stores agrees with the report, the trace and itself."""

import collections

from harness import (
    CHIP, RESIDUAL, InFirefox, PageTest, dest_of, numbers, read_trace, source_of,
)

EDGES = "west", "north", "east", "south"


def groups_of(size, entries):
    return zip(*[iter(entries)] * size)


def count_hops(report):
    return sum(each["hops"] * each["words"] for each in report["breakdown"]["distances"])


class Stores(PageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.report = cls.revisit(RESIDUAL, *CHIP)
        cls.figures = cls.report["simulation"]

    def test_levels_add_up(self):
        rows = self.tab.rows("#level-arrays tbody")
        self.assertEqual(
            [[*row[:2], *numbers(" ".join(row[2:5]))] for row in rows],
            [[level[key] for key in ("level", "name", "reads", "writes", "energy")]
             for level in self.report["levels"]],
        )
        *parts, total = [numbers(row[3])[0] for row in self.tab.rows("#level-totals")[1:]]
        self.assertEqual([sum(parts), total], [self.figures["energy"]] * 2)
        # On this machine an operation costs 1, and a hop 2 for each half of an f32.
        hops = count_hops(self.report)
        self.assertAlmostEqual(parts[-1], self.figures["ops"] + 2 * 2 * hops, delta=len(parts))

    def test_loops_of_each_statement(self):
        for index, tiling in enumerate(self.report["tilings"]):
            self.choose("#loops select", index)
            lines = self.tab.each("#loops code")
            self.assertEqual(
                [(text.startswith("pfor"), text.split()[1]) for text in lines],
                [(loop["parallel"], loop["loop"]) for loop in tiling["loops"]],
            )

    def test_balance_and_measures(self):
        self.assertIn(f"{self.report['utilisation']:.1%}", self.tab.text("#utilisation"))
        self.assertIn(self.report["bound"].get("resource", "compute"), self.tab.text("#bound"))
        time = f"{self.report['seconds'] * 1e6:.3g} µs"
        energy = f"{self.report['joules'] * 1e6:.3g} µJ"
        self.assertIn(f"time {time}, energy {energy}", self.tab.text("#measures"))
        self.assert_ends_at(self.figures)
        self.assertEqual(self.tab.each(".measure"), [energy, "", "", time])

    def test_arrows_agree_with_the_heat_map_and_the_levels(self):
        recording = self.data()["recording"]
        sent, received = collections.Counter(), collections.Counter()
        for frame in recording["film"]["frames"]:
            for _, source, dest, words in groups_of(4, frame["arrows"]):
                sent[source] += words
                received[dest] += words
        traffic = recording["heat"]["traffic"]["values"]
        self.assertEqual([sent[k] + received[k] for k in range(len(traffic))], traffic)
        for store, row in enumerate(self.tab.rows("#level-totals tbody")[:2]):
            west = len(traffic) + len(EDGES) * store
            self.assertEqual(numbers(" ".join(row[1:3])), [sent[west], received[west]])

    def test_stores_stand_beside_the_grid(self):
        self.tab.press("Home")
        dram, buffer, grid = self.tab.each(
            "#player .store, #player .drawing > .idle", "e.getBoundingClientRect().toJSON()")
        [first] = self.tab.each("#player .bright", "e.getBoundingClientRect().toJSON()")
        places = [dram["left"], first["left"], first["right"], buffer["right"], grid["left"]]
        self.assertEqual(sorted(places), places)

        self.tab.point("#player .store + .store")
        text = self.tab.text("#player .readout")
        self.assertRegex(
            text, r"^buffer: sends 0 words, receives \d+ words, holds .* of 2,048 bytes$")
        share = numbers(text)[2] / 2048
        self.assertTrue(0 < share <= 1, text)
        labels = self.tab.each("#player .store text")
        self.assertEqual(labels, ["dram", f"buffer, {share:.1%} full"])

    def test_chain_starts_in_a_store(self):
        legs = self.tab.rows("#chain tbody")
        self.assertEqual([legs[0][3], legs[-1][4]], ["dram", "dram"])
        self.assertEqual([leg[4] for leg in legs[:-1]], [leg[3] for leg in legs[1:]])


class StoresInFirefox(InFirefox, Stores):
    pass


class Totals(PageTest):
    def energy_by_line(self):
        return sum(numbers(" ".join(self.tab.each(".cost.energy, .elsewhere td:nth-child(3)"))))

    def test_lines_add_up_with_fractional_prices(self):
        prices = "--set=prices.operation=0.3", "--set=prices.local=0.17"
        total = self.show(RESIDUAL, *CHIP, *prices)["simulation"]["energy"]
        self.assertEqual(self.energy_by_line(), total)
        self.assertEqual(numbers(self.tab.text("#line-total")), [total])

    def test_analysis_has_the_computation_on_no_line(self):
        report = self.show(RESIDUAL, *CHIP, "--no-simulate")
        listed, rest, total = numbers(self.tab.text("#line-total"))
        self.assertEqual(listed, self.energy_by_line())
        self.assertEqual(rest, report["breakdown"]["computation"])
        self.assertEqual([listed + rest, total], [report["analysis"]["energy"]] * 2)

    def test_links_follow_the_trace(self):
        self.show(RESIDUAL, "--grid=3x4", "--trace=trace.csv")
        loads = collections.Counter()
        for message in read_trace():
            (row, col), (to_row, to_col) = source_of(message), dest_of(message)
            for k in range(col, to_col, 1 if to_col > col else -1):
                loads["east" if to_col > col else "west", row, k] += message["words"]
            for k in range(row, to_row, 1 if to_row > row else -1):
                loads["south" if to_row > row else "north", k, to_col] += message["words"]
        self.assertEqual(
            [edge["values"] for edge in self.data()["recording"]["links"]],
            [[loads[edge, *divmod(k, 4)] for k in range(12)] for edge in EDGES],
        )
        hottest = self.tab.text("#links .hottest")
        self.assertEqual(loads[hottest.split()[1], *numbers(hottest)], max(loads.values()))

    def test_links_of_a_torus_add_up(self):
        report = self.show(RESIDUAL, "--machine=wormhole", "--grid=3x4")
        loads = [words for edge in self.data()["recording"]["links"] for words in edge["values"]]
        self.assertGreaterEqual(min(loads), 0)
        self.assertEqual(sum(loads), count_hops(report))
