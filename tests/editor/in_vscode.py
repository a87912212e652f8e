"""Drives the packaged extension in code-server, an open build of VS Code, through Chromium. It is too slow for CI.

npm --prefix editors/vscode run package
python -m tests.editor.in_vscode FOLDER     # leaves a screenshot of each step there
"""

import io
import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from shaderlang import __version__
from tests.editor.programs import ROOT, output_of
from tests.judges.chromium.browser import FLAGS
from tests.judges.chromium.protocol import PATIENCE_SECONDS

PACKAGE = ROOT / "editors" / "vscode" / f"shaderlang-{__version__}.vsix"
SHC = Path(sys.executable).with_name("shc")
SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "files.autoSave": "off",
    "remote.autoForwardPorts": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
FILES = {
    "rings.sl": """option Warm: bool = false;
option Rings: u32 = 6;

[entry(frag)]
fn Main([builtin(frag_coord)] pixel: vec4) -> vec4
{
    let wave = 0.75 + 0.25 * cos(length(pixel.xy) * f32(Rings) / 60);
    const if (Warm)
        return vec4(wave, 0, 0, 1);
    else
        return vec4(0, 0, wave, 1);
}
""",
    "old.glsl": "#version 450\nlayout(location = 0) out vec4 color;\n\nvoid main()\n{\n    color = vec4(0.25);\n}\n",
    "wrong.frag": "#version 450\nvoid main() { missing(); }\n",
    ".vscode/settings.json": '{"shaderlang.path": "./shc"}',
    # Notes the process and the command of each run.
    "shc": f'#!/bin/sh\necho $$ "$1" >> "$0.log"\nexec "{SHC}" "$@"\n',
}


@contextmanager
def code_server(home, password):
    """Gives its address."""
    # To a browser, the server is a remote machine, which has paths of its own.
    for scope, settings in {"User": SETTINGS, "Machine": {"shaderlang.path": str(SHC)}}.items():
        (home / "data" / scope).mkdir(parents=True)
        (home / "data" / scope / "settings.json").write_text(json.dumps(settings))
    (home / "config.yaml").write_text(f"bind-addr: 127.0.0.1:0\nauth: password\npassword: x{password}\n")
    command = ["code-server", "--config", home / "config.yaml"]
    command += ["--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    environment = {"EXTENSIONS_GALLERY": "{}", "XDG_DATA_HOME": str(home)}
    # It runs on the first Node.js that it finds, and needs its own.
    environment["PATH"] = os.pathsep.join([output_of(ROOT / "scripts/judges/code-server").strip(), os.environ["PATH"]])
    output_of(*command, "--install-extension", PACKAGE, **environment)
    log = home / "log"
    with log.open("w") as stream:
        command += ["--disable-telemetry", "--disable-update-check"]
        server = subprocess.Popen(command, env=os.environ | environment, stdout=stream, start_new_session=True)
    try:
        yield until(lambda: re.search(r"listening on (http://\S+)", log.read_text()))[1]
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def until(look):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.5)
    return found


class Window:
    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        self.variant = page.locator(".statusbar-item[id$='shaderlang.variant']")

    def choose(self, text):
        """In the list that is open."""
        self.page.locator(".quick-input-list .monaco-list-row", has_text=text).first.click()

    def _ask(self, key, text):
        self.page.keyboard.press(key)
        expect(self.page.locator(".quick-input-box input")).to_be_focused()
        self.page.keyboard.insert_text(text)
        self.choose(text)

    def run(self, command):
        self._ask("F1", command)

    def open(self, name):
        self._ask("Control+P", name)
        self.sees(".editor-group-container.active .tab.active", name)

    def sees(self, selector, text):
        expect(self.page.locator(selector, has_text=text).first).to_be_visible()

    def runs(self, command):
        """The ids of the processes that the workspace's own `shc` has been for a command."""
        log = self.folder / "shc.log"
        return [int(each) for each in re.findall(rf"(\d+) {command}", log.read_text())] if log.exists() else []


def without_trust(window):
    window.open("rings.sl")
    expect(window.variant).to_be_visible()
    window.run("SL: Open Live Preview")
    window.sees(".notification-toast", "needs a trusted workspace")
    assert not (window.folder / "shc.log").exists()


def with_trust(window):
    window.run("Manage Workspace Trust")
    window.page.get_by_role("button", name=re.compile(r"^Trust\b")).first.click()
    until(lambda: window.runs("lsp"))
    window.page.keyboard.press("Escape")
    window.run("View: Close All Editors")
    window.open("rings.sl")
    expect(window.variant).to_be_visible()


def variant(window):
    def color_of(line):
        word = window.page.locator(".view-line", has_text=line).get_by_text("return")
        return word.evaluate("word => getComputedStyle(word).color")

    warm, cold = re.compile(r"vec4\(wave"), re.compile(r"vec4\(0,")
    until(lambda: color_of(warm) != color_of(cold))
    active = color_of(cold)
    window.variant.click()
    window.choose("Warm")
    window.choose("true")
    expect(window.variant).to_contain_text("Warm=true")
    until(lambda: color_of(warm) == active != color_of(cold))
    window.variant.click()
    window.choose("Rings")
    window.sees(".quick-input-message", "The value of Rings")
    window.page.keyboard.insert_text("9")
    window.page.keyboard.press("Enter")
    expect(window.variant).to_contain_text("Warm=true Rings=9")


def generated_code(window):
    window.run("SL: Show Generated Code")
    window.choose("wgsl")
    window.sees(".view-line", "@fragment")


def preview(window):
    window.run("View: Close Editors in Other Groups")
    window.page.get_by_role("button", name="Open Live Preview").click()
    until(lambda: brightest_channel(window) == "red")


def preview_after_a_save(window):
    window.page.locator(".view-line", has_text=re.compile(r"vec4\(wave")).click()
    for key in ("End", "Shift+Home"):
        window.page.keyboard.press(key)
    window.page.keyboard.insert_text("return vec4(0, wave, 0, 1);")
    window.page.keyboard.press("Control+S")
    until(lambda: brightest_channel(window) == "green")


def brightest_channel(window):
    """That of the pure colour, if any, which fills part of the window."""
    pixels = np.asarray(Image.open(io.BytesIO(window.page.screenshot())).convert("RGB")).reshape(-1, 3)
    pure = pixels[(pixels.max(axis=1) > 100) & (np.median(pixels, axis=1) < 10)]
    return len(pure) > len(pixels) / 50 and ["red", "green", "blue"][pure.sum(axis=0).argmax()]


def closed_preview(window):
    process = window.runs("preview")[-1]
    window.run("View: Close Editors in Other Groups")
    until(lambda: not Path(f"/proc/{process}").exists())


def conversion(window):
    (window.folder / "old.sl").write_text("// An earlier result.\n")
    window.open("old.glsl")
    window.run("SL: Convert GLSL to SL")
    window.choose("frag")
    window.page.get_by_role("button", name="Replace", exact=True).click()
    window.sees(".view-line", "[entry(frag)]")


def failed_conversion(window):
    window.page.locator(".explorer-item", has_text="wrong.frag").click(button="right")
    item = window.page.get_by_role("menuitem", name="Convert GLSL to SL")
    item.hover()
    window.page.keyboard.press("Enter")
    window.sees(".markers-panel .monaco-list-row", "missing")


STEPS = [without_trust, with_trust, variant, generated_code, preview, preview_after_a_save, closed_preview]
STEPS += [conversion, failed_conversion]


def main(pictures):
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    password = secrets.token_hex()
    with (
        tempfile.TemporaryDirectory() as home,
        code_server(Path(home), password) as address,
        sync_playwright() as tools,
    ):
        folder = Path(home, "my game")
        (folder / ".vscode").mkdir(parents=True)
        for name, text in FILES.items():
            (folder / name).write_text(text)
        (folder / "shc").chmod(0o755)
        # Of two such flags, the last counts.
        flags = [*FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = tools.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1400, "height": 760}, color_scheme="dark")
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.request.post(f"{address}login", form={"password": f"x{password}"}, max_redirects=0)
        page.goto(f"{address}?folder={folder}")
        window = Window(page, folder)
        window.sees(".explorer-item", "rings.sl")
        for number, step in enumerate(STEPS, 1):
            try:
                step(window)
            finally:
                page.screenshot(path=Path(pictures, f"{number}-{step.__name__}.png"))
            print(f"ok: {step.__name__}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
