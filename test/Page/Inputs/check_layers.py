"""The table, the chart and the graph of a whole program agree with its report."""

from harness import CHIP, GRID, INPUTS, RESIDUAL, InFirefox, PageTest, numbers, read_svg

COUNTS = "ops", "energy", "steps", "words"


class Layers(PageTest):
    def setUp(self):
        self.report = self.revisit(RESIDUAL, *GRID)
        self.layers = self.report["layers"]
        self.names = [f"line {layer['line']}: {layer['name']}" for layer in self.layers]

    def test_rows_add_up_to_the_total(self):
        *rows, total = [numbers(" ".join(row[2:6])) for row in self.tab.rows("#layers")[1:]]
        self.assertEqual(rows, [[layer[name] for name in COUNTS] for layer in self.layers])
        self.assertEqual(total, [self.report["simulation"][name] for name in COUNTS])
        self.assertEqual(total, [sum(column) for column in zip(*rows)])

    def test_sorting_orders_the_table_and_the_chart(self):
        steps = [layer["steps"] for layer in self.layers]
        for descends in True, False:
            self.tab.point("#layers th:nth-child(5) button", click=True)
            order = sorted(range(len(steps)), key=steps.__getitem__, reverse=descends)
            self.assertEqual(self.tab.each("#layers td .layer"), [self.names[k] for k in order])
            self.assertEqual(self.tab.each("#layers .label"), [self.names[k] for k in order])
            self.assertEqual(
                numbers(" ".join(self.tab.each("#layers .value"))), [steps[k] for k in order])

    def test_chart_is_saved_light(self):
        self.tab.press("t")
        name, url = self.tab.save("#layers .save")
        self.assertEqual(name, "energy by layer.svg")
        self.assertLessEqual(set(self.names), set(read_svg(url)))
        self.assertEqual(self.tab.evaluate("document.documentElement.dataset.theme"), "dark")

    def test_player_jumps_to_each_layer(self):
        for k in reversed(range(1, len(self.layers))):
            self.tab.point(f"#layers tr:nth-child({k + 1}) .layer", click=True)
            self.assertEqual(self.tab.each("#layer", "e.selectedIndex"), [k])
            self.tab.press("ArrowLeft")
            self.assertEqual(self.tab.each("#layer", "e.selectedIndex"), [k - 1])
            for figure in "energy", "steps":
                before = sum(layer[figure] for layer in self.layers[:k])
                self.assertEqual(self.counters()[figure], before)

    def test_graph_has_the_edges_and_the_redistributions(self):
        self.assertEqual(self.tab.each(".node .layer"), self.names)
        self.assertEqual(self.tab.each(".inputs b"), ["X", "W1", "W2"])
        self.assertEqual(
            self.tab.each(".onward .array"),
            ["first 16×16 on the processors", "second 16×16 on the processors"],
        )
        self.assertEqual(self.tab.each(".edge", "[e.title, e.style.gridRow]"), [["first", "2 / 5"]])
        [moved] = [op for op in self.report["breakdown"]["ops"] if op["redistribution"]]
        title = f"{moved['kind']} of first"
        marks = self.tab.each(".node", "e.querySelector('mark')?.textContent ?? ''")
        self.assertEqual(marks, ["", "", title])
        [row] = self.tab.rows("#dataflow tbody")
        self.assertEqual(row[0], title)
        self.assertEqual(numbers(" ".join(row[2:])), [moved["words"], moved["energy"]])

    def test_graph_has_the_groups_and_the_residences(self):
        report = self.revisit(RESIDUAL, *CHIP)
        [group] = report["groups"]
        self.assertEqual(self.tab.each(".node", "e.matches('.fused')"), [False, True])
        self.assertIn(", ".join(group["statements"]), self.tab.text(".groups"))
        self.assertTrue(report["residences"])
        for each in report["residences"]:
            shape = "×".join(map(str, each["shape"]))
            chips = self.tab.each(".windows .array" if each["window"] else ".outputs .array")
            self.assertIn(f"{each['name']} {shape} in {each['memory']}", chips)


class LayersInFirefox(InFirefox, Layers):
    pass


class LongLayers(PageTest):
    def test_merged_steps_end_with_their_layer(self):
        layers = self.show(INPUTS / "rallies.mlir", "--no-check")["layers"]
        self.assertIn("sums 4 rounds", self.notices())
        self.choose("#layer", 1)
        self.assertEqual(self.tab.text("#round"), "Rounds 3,001–3,004")
        self.tab.press("ArrowLeft")
        self.assertEqual(self.counters()["energy"], layers[0]["energy"])
        self.assertEqual(self.tab.each("img"), [])
        self.assertIn("<img src=x>", self.tab.each("#layers .label")[1])
