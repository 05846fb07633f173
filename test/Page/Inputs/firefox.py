"""Drives headless Firefox through WebDriver BiDi, over a WebSocket on the loopback interface."""

import json
import os
import pathlib
import socket
import struct
import subprocess
import tempfile
import time

from browser import PATIENCE, Browser, find_program

# A fresh profile would otherwise look for updates and portals.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.startup.page": 0,
    "dom.ipc.processPrelaunch.enabled": False,
    "ui.systemUsesDarkTheme": 0,
}
# A client must mask its frames.
MASK = b"grid"
KEYS = {
    "Shift": "\ue008", "End": "\ue010", "Home": "\ue011", "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015",
}


class WebSocket:
    """Just enough of RFC 6455 for whole text messages."""

    def __init__(self, host, port, path):
        self.socket = socket.create_connection((host, port), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: {host}:{port}\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode())
        self.input = self.socket.makefile("rb")
        status = self.input.readline()
        assert b" 101 " in status, status
        while self.input.readline().strip():
            pass

    def send(self, text):
        data = text.encode()
        masked = bytes(byte ^ MASK[k % len(MASK)] for k, byte in enumerate(data))
        size = struct.pack("!BH", 0xfe, len(data)) if len(data) > 125 else bytes([0x80 | len(data)])
        self.socket.sendall(b"\x81" + size + MASK + masked)

    def receive(self):
        _, size = self.input.read(2)
        if size >= 126:
            size = int.from_bytes(self.input.read(2 if size == 126 else 8), "big")
        return self.input.read(size)

    def close(self):
        self.input.close()
        self.socket.close()


class Firefox(Browser):
    """It is a fault if a page logs anything."""

    def __init__(self, width=1280, height=900):
        super().__init__()
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = pathlib.Path(self.profile.name)
        (folder / "user.js").write_text("".join(
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()))
        with open(folder / "log", "w") as log:
            self.process = subprocess.Popen(
                [find_program("firefox-esr"), "--headless", "--no-remote", "--profile", folder,
                 "--remote-debugging-port=0"],
                env={**os.environ, "HOME": str(folder)}, stdout=log, stderr=log)
        self.calls = 0
        try:
            self.socket = self.connect(folder)
            self.call("session.new", capabilities={})
            self.call("session.subscribe", events=["log.entryAdded"])
            self.tab = self.call("browsingContext.create", type="tab")
            self.tab = {"context": self.tab["context"]}
            self.resize(width, height)
        except BaseException:
            self.process.kill()
            raise

    def connect(self, folder):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and self.process.poll() is None:
            try:
                server = json.loads((folder / "WebDriverBiDiServer.json").read_text())
                return WebSocket(server["ws_host"], server["ws_port"], "/session")
            except (FileNotFoundError, json.JSONDecodeError):
                time.sleep(0.05)
        raise SystemExit("error: Firefox does not answer\n" + (folder / "log").read_text())

    def close(self):
        self.socket.close()
        self.process.terminate()
        self.process.wait(PATIENCE)
        self.profile.cleanup()

    def call(self, method, **params):
        self.calls += 1
        self.socket.send(json.dumps({"id": self.calls, "method": method, "params": params}))
        while (message := json.loads(self.socket.receive())).get("id") != self.calls:
            self.faults.append(message)
        assert message["type"] == "success", message
        return message["result"]

    def resize(self, width, height):
        viewport = {"width": width, "height": height}
        self.call("browsingContext.setViewport", viewport=viewport, **self.tab)

    def open(self, path):
        url = pathlib.Path(path).resolve().as_uri()
        self.call("browsingContext.navigate", url=url, wait="complete", **self.tab)

    def evaluate(self, expression):
        reply = self.call("script.evaluate",
                          expression=expression, target=self.tab, awaitPromise=True)
        assert reply["type"] == "success", reply
        return decode(reply["result"])

    def perform(self, actions, **source):
        self.call("input.performActions", actions=[{**source, "actions": actions}], **self.tab)

    def press(self, key, shift=False):
        keys = [KEYS.get(name, name) for name in (["Shift", key] if shift else [key])]
        actions = [{"type": "keyDown", "value": each} for each in keys]
        actions += [{"type": "keyUp", "value": each} for each in reversed(keys)]
        self.perform(actions, type="key", id="keys")

    def move_pointer(self, kind, place, click):
        actions = [{"type": "pointerMove", "x": round(place["x"]), "y": round(place["y"])}]
        if click:
            actions += [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self.perform(actions, type="pointer", id=kind, parameters={"pointerType": kind})

    def move_mouse(self, place, click):
        self.move_pointer("mouse", place, click)

    def touch(self, place):
        self.move_pointer("touch", place, click=True)


def decode(remote):
    """The Python value for one of the protocol's."""
    if remote["type"] == "array":
        return [decode(entry) for entry in remote["value"]]
    if remote["type"] == "object":
        return {key: decode(entry) for key, entry in remote["value"]}
    return remote.get("value")
