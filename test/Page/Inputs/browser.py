"""What a test can do with a page, in any browser."""

import json
import shutil

PATIENCE = 120


def find_program(name):
    program = shutil.which(name)
    if not program:
        raise SystemExit(f"error: '{name}' is not on PATH; see docs/building.md")
    return program


class Browser:
    """One tab. Leaving the `with` block fails if a page left any `faults`.

    A subclass has `open`, `resize`, `evaluate`, `press`, `move_mouse`, `touch` and `close`.
    """

    def __init__(self):
        self.faults = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()
        assert not self.faults, self.faults

    def wait_until(self, condition):
        self.evaluate(f"new Promise((done) => setInterval(() => ({condition}) && done(), 20))")

    def each(self, selector, expression="e.textContent"):
        """The value of `expression` for each element `e` that matches."""
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => {expression})")

    def text(self, selector):
        [text] = self.each(selector)
        return text

    def rows(self, selector):
        return self.each(f"{selector} tr", "[...e.cells].map((cell) => cell.textContent)")

    def focus(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")

    def locate(self, selector, across, down):
        """Brings the first element that matches into view, and returns a place in it."""
        box = self.evaluate(f"""{{
            const e = document.querySelector({json.dumps(selector)});
            e.scrollIntoView({{block: "center", inline: "center"}});
            e.getBoundingClientRect().toJSON(); }}""")
        return {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}

    def point(self, selector, across=0.5, down=0.5, click=False):
        self.move_mouse(self.locate(selector, across, down), click)

    def tap(self, selector, across=0.5, down=0.5):
        self.touch(self.locate(selector, across, down))

    def save(self, button):
        """Clicks a button, and returns the name and the address of the file that it saves."""
        self.evaluate("""void (HTMLAnchorElement.prototype.click = function () {
            window.saved = [this.download, this.href]; })""")
        self.point(button, click=True)
        return self.evaluate("window.saved")
