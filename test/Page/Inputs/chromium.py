"""Drives headless Chromium through the DevTools protocol, over a pair of pipes."""

import base64
import fcntl
import json
import os
import pathlib
import select
import subprocess
import tempfile

from browser import PATIENCE, Browser, find_program

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync --hide-scrollbars
    --disable-background-networking --disable-component-update --disable-dev-shm-usage
    --remote-debugging-pipe""".split()
SHIFT = 8


class Chromium(Browser):
    """It is a fault if a page logs anything or makes a request."""

    def __init__(self, width=1280, height=900, scale=1):
        super().__init__()
        program = find_program("chromium")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        commands, self.commands = os.pipe()
        self.replies, replies = os.pipe()

        def connect():
            # Chromium reads descriptor 3 and writes 4, which either end may occupy by now.
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (commands, replies)]
            os.dup2(ends[0], 3)
            os.dup2(ends[1], 4)

        # Chromium's sandbox refuses to start as root.
        flags = FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
        self.log = tempfile.TemporaryFile()
        self.process = subprocess.Popen(
            [program, *flags, f"--user-data-dir={self.profile.name}"],
            preexec_fn=connect, close_fds=False, stdout=self.log, stderr=self.log)
        os.close(commands)
        os.close(replies)
        self.unread = b""
        self.session = {}
        self.calls = 0
        self.url = None
        self.is_loaded = False

        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Log", "Network", "Page", "Runtime":
            self.call(f"{domain}.enable")
        self.resize(width, height, scale)

    def close(self):
        # Chromium exits when its pipe closes.
        os.close(self.commands)
        self.process.wait(PATIENCE)
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            is_ready = select.select([self.replies], [], [], PATIENCE)[0]
            data = os.read(self.replies, 1 << 20) if is_ready else b""
            if not data:
                self.log.seek(0)
                raise SystemExit("error: Chromium does not answer\n" + self.log.read().decode())
            self.unread += data
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        event = message.get("method")
        if event == "Page.loadEventFired":
            self.is_loaded = True
        elif event == "Network.requestWillBeSent":
            url = message["params"]["request"]["url"]
            if url != self.url and not url.startswith("data:"):
                self.faults.append(url)
        elif event in ("Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown"):
            self.faults.append(message["params"])
        return message

    def call(self, method, **params):
        self.calls += 1
        command = {"id": self.calls, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            pass
        assert "error" not in message, message
        return message["result"]

    def resize(self, width, height, scale=1):
        self.call("Emulation.setDeviceMetricsOverride",
                  width=width, height=height, deviceScaleFactor=scale, mobile=False)

    def open(self, path, scheme="light"):
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.url = pathlib.Path(path).resolve().as_uri()
        self.is_loaded = False
        self.call("Page.navigate", url=self.url)
        while not self.is_loaded:
            self.receive()

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate",
                          expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def press(self, key, shift=False):
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, modifiers=SHIFT * shift)

    def move_mouse(self, place, click):
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        for kind in ("mousePressed", "mouseReleased") if click else ():
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def touch(self, place):
        self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[place])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def screenshot(self, path, selector="body"):
        [box] = self.each(selector, """(({x, y, width, height}) =>
            ({x: x + scrollX, y: y + scrollY, width, height}))(e.getBoundingClientRect())""")
        reply = self.call("Page.captureScreenshot",
                          clip={**box, "scale": 1}, captureBeyondViewport=True)
        pathlib.Path(path).write_bytes(base64.b64decode(reply["data"]))
