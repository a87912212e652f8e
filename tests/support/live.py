"""A running `shc preview --live`, and its page in Chromium."""

import base64
import io
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import numpy as np
from PIL import Image

from shaderlang.cli import main
from tests.judges.chromium import browser
from tests.judges.chromium.protocol import PATIENCE_SECONDS

WIDTH, HEIGHT = 48, 32
#: `shc`, as it is without wgpu.
_SHC = "import sys; sys.modules['wgpu'] = None; from shaderlang.cli import run; run()"
_IS_IDLE = "() => !document.querySelector('[data-state=busy], [aria-busy=true]')"
_DROP = """([selector, name, type, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name, { type }));
    document.querySelector(selector).dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""

fetch = build_opener(ProxyHandler({})).open


def eventually(check):
    """Calls `check` until it passes."""
    end = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return check()
        except AssertionError:
            if time.monotonic() > end:
                raise
            time.sleep(0.1)


@contextmanager
def serving(folder, *flags):
    """Previews `shader.sl` of a folder."""
    command = [sys.executable, "-c", _SHC, "preview", "shader.sl", "--live", "--no-open", "--debug", *flags]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, "it has not started"
            yield Server(folder, address)
        finally:
            process.terminate()
    assert process.returncode == 0


class Server:
    def __init__(self, folder, address):
        self.folder, self.address = folder, address

    def save(self, text, name="shader.sl"):
        """As many editors do. It returns when the server has told of the change."""
        path, new = self.folder / name, self.folder / "new"
        if path.exists() and path.read_text() == text:
            return
        with fetch(f"{self.address}events", timeout=PATIENCE_SECONDS) as stream:
            events = (line for line in stream if line.startswith(b"data:"))
            next(events)
            new.write_text(text)
            new.replace(path)
            next(events)

    @contextmanager
    def page(self, api):
        """With the time paused."""
        options = {"reduced_motion": "reduce", "permissions": ["clipboard-read", "clipboard-write"]}
        with browser.visit_server(f"{self.address}?api={api}", **options) as tab:
            page = Page(tab, self.folder)
            page.settle()
            assert page.input_value("#api") == api
            yield page
            assert [each for each in tab.complaints if "GPU stall" not in each and "status of 400" not in each] == []


def named(label):
    return f'[aria-label="{label}"]'


class Page:
    def __init__(self, tab, folder):
        self._tab, self._folder = tab, folder

    def __getattr__(self, method):
        return getattr(self._tab, method)

    def settle(self):
        eventually(lambda: np.testing.assert_(self.evaluate(_IS_IDLE)))

    def says(self, selector, *texts):
        """The text of an element, once it has all of these."""

        def check():
            found = self.evaluate("(selector) => document.querySelector(selector).innerText", selector)
            assert all(text in found for text in texts), found
            return found

        return eventually(check)

    def picture(self):
        address = self.evaluate("() => document.querySelector('canvas').toDataURL()")
        return _pixels(io.BytesIO(base64.b64decode(address.partition(",")[2])))

    def shows(self, expected):
        """Two devices filter and cover the edges of triangles a little differently."""

        def check():
            picture = self.picture()
            assert picture.shape == expected.shape, self.inner_text("#problems")
            difference = abs(picture - expected).max(2)
            assert np.mean(difference > 6) <= 0.06 and np.median(difference) <= 1, self.inner_text("#problems")

        eventually(check)

    def still(self, *flags):
        return self._run(["preview", "shader.sl", "--size", f"{WIDTH}x{HEIGHT}", *flags])

    def command(self):
        self.settle()
        self.click("#copy")
        self.says("#command", "Copied")
        self.keyboard_press("Escape")
        return self.evaluate("() => navigator.clipboard.readText()")

    def shows_its_command(self, *parts):
        """The copied command has these parts, and the still preview draws the page's picture from it."""
        command = self.command()
        assert all(part in command for part in parts), command
        self.shows(expected := self._run(shlex.split(command)[1:]))
        return expected

    def drop(self, selector, path, type=""):
        self.evaluate(_DROP, [selector, path.name, type, list(path.read_bytes())])

    def _run(self, arguments):
        assert main([*arguments, "-o", str(self._folder / "still.png")]) == 0
        return _pixels(self._folder / "still.png")


def _pixels(file):
    return np.asarray(Image.open(file).convert("RGB")).astype(int)
