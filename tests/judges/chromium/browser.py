"""Starts Chromium, keeps the judges' page open in it, and replaces it after a hang."""

import asyncio
import atexit
import functools
import os
import re
import shutil
import signal
import threading
from contextlib import contextmanager, suppress
from operator import attrgetter
from pathlib import Path
from urllib.parse import urlsplit

from playwright.async_api import Error, async_playwright

from .protocol import PATIENCE_SECONDS, Hung, decode, encode

#: WebGPU needs a secure context, and a `file:` page is one.
PAGE = Path(__file__).parent / "page" / "index.html"
#: Where `visit` puts a folder. Playwright answers for it, so no request leaves the browser.
ORIGIN = "https://site.test"
#: Small, since the CPU draws it.
VIEWPORT = {"width": 700, "height": 420}
START_SECONDS = 120
FLAGS = [
    # Both APIs on the CPU, whatever GPU the machine has
    "--enable-features=Vulkan",
    "--enable-unsafe-swiftshader",
    "--enable-unsafe-webgpu",
    "--use-angle=swiftshader",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
    # The time limit is the caller's
    "--disable-gpu-watchdog",
    # No network, but for a server that a test has started
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-first-run",
    "--no-proxy-server",
]


def ask(judge, request, seconds):
    """The reply of one of the page's `judges`."""
    return _browser(os.getpid()).ask(judge, request, seconds)


def visit(folder, path):
    """A context with a `Tab` at this file of a folder, as a web server would give it. Its modules can be imported."""

    async def serve(route):
        file = Path(folder) / urlsplit(route.request.url).path.lstrip("/")
        await (route.fulfill(path=file) if file.is_file() else route.fulfill(status=404))

    return _browser(os.getpid()).open(f"{ORIGIN}/{path}", serve)


def visit_server(address, **options):
    """The same, at a server that the test has started. `options` are those of Playwright's `new_page`."""
    assert urlsplit(address).hostname == "127.0.0.1"
    return _browser(os.getpid()).open(address, **options)


class Tab:
    def __init__(self, page, wait):
        self._page, self._wait = page, wait
        #: Uncaught errors, and the console's warnings and errors, among which are those of WebGPU and WebGL.
        self.complaints = []
        wait(self._listen())

    async def _listen(self):
        """These send messages too, and Playwright may be used from its own thread alone."""
        page = self._page
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", lambda said: said.type in ("warning", "error") and self.complaints.append(said.text))

    def __getattr__(self, method):
        """Those of Playwright's `Page`, waited for. `mouse_down` is its `mouse.down`."""
        call = attrgetter(re.sub("^(mouse|keyboard)_", r"\1.", method))(self._page)
        return lambda *arguments, **options: self._wait(call(*arguments, **options))


@functools.cache
def _browser(process):
    """A forked process has no use of its parent's."""
    browser = _Browser()
    atexit.register(lambda: os.getpid() == process and browser.close())
    return browser


class _Browser:
    """Playwright runs on a thread of its own, since its event loop would shut out that of an `async` test."""

    def __init__(self):
        self._loop = asyncio.new_event_loop()
        self._lock = threading.Lock()
        self._playwright = self._chromium = self._page = self._process = None
        threading.Thread(target=self._loop.run_forever, name="chromium", daemon=True).start()

    def ask(self, judge, request, seconds):
        text = encode(request)
        with self._lock:
            try:
                if not self._page:
                    self._wait(self._start(), START_SECONDS)
                return self._evaluate(judge, text, seconds)
            except BaseException:
                # After an interrupt too, the page may still be busy.
                self._stop()
                raise

    @contextmanager
    def open(self, address, serve=None, **options):
        with self._lock:
            try:
                if not self._page:
                    self._wait(self._start(), START_SECONDS)
                page = self._wait(self._chromium.new_page(viewport=VIEWPORT, **options), START_SECONDS)
                tab = Tab(page, lambda call: self._wait(call, PATIENCE_SECONDS))
                if serve:
                    tab.route(f"{ORIGIN}/**", serve)
                tab.goto(address)
                yield tab
                tab.close()
            except BaseException:
                self._stop()
                raise

    def close(self):
        self._stop()
        if self._playwright:
            self._wait(self._playwright.stop(), START_SECONDS)

    def _evaluate(self, judge, text, seconds):
        call = self._page.evaluate("([judge, text]) => answer(judges[judge], text)", [judge, text])
        try:
            reply = decode(self._wait(call, seconds))
        except TimeoutError:
            raise Hung(f"Chromium gave no answer in {seconds} s") from None
        except Error as error:
            raise Hung(f"Chromium failed: {error}") from None
        if reply.get("lost"):
            raise Hung(f"Chromium's GPU process failed: {reply['lost']}")
        return reply

    def _wait(self, coroutine, seconds):
        return asyncio.run_coroutine_threadsafe(asyncio.wait_for(coroutine, seconds), self._loop).result()

    async def _start(self):
        executable = shutil.which("chromium") or shutil.which("chromium-browser")
        if not executable:
            raise RuntimeError("there is no `chromium` on the PATH: install it, or run scripts/test")
        self._playwright = self._playwright or await async_playwright().start()
        self._chromium = await self._playwright.chromium.launch(
            executable_path=executable,
            args=FLAGS,
            # Chromium does not start as root with its sandbox.
            chromium_sandbox=os.geteuid() != 0,
        )
        session = await self._chromium.new_browser_cdp_session()
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        (self._process,) = [each["id"] for each in processes if each["type"] == "browser"]
        page = await self._chromium.new_page()
        await page.goto(PAGE.as_uri())
        self._page = page

    def _stop(self):
        """A GPU process that is stuck in a shader outlasts a polite request, so the whole group is killed."""
        chromium, process = self._chromium, self._process
        self._chromium = self._page = self._process = None
        if process and chromium.is_connected():
            with suppress(ProcessLookupError):
                # Playwright starts the browser in a process group of its own.
                if (group := os.getpgid(process)) != os.getpgrp():
                    os.killpg(group, signal.SIGKILL)
        if chromium:
            with suppress(Error):
                self._wait(chromium.close(), START_SECONDS)
