"""Dawn's null back end in Node.js. It has Tint and every optional feature, and runs no shader."""

import atexit
import functools
import os
import select
import subprocess
import threading
from pathlib import Path

from .protocol import Hung, decode, encode

FETCH = Path(__file__).parents[3] / "scripts" / "judges" / "dawn"
SERVER = Path(__file__).parent / "dawn.mjs"


def ask(request, seconds):
    """The reply of the page's WebGPU judge."""
    return _node(os.getpid()).ask(request, seconds)


@functools.cache
def _node(process):
    node = _Node()
    atexit.register(lambda: os.getpid() == process and node.stop())
    return node


class _Node:
    def __init__(self):
        self._lock = threading.Lock()
        self._process = None

    def ask(self, request, seconds):
        text = encode(request)
        with self._lock:
            try:
                return self._exchange(text, seconds)
            except BaseException:
                self.stop()
                raise

    def stop(self):
        process, self._process = self._process, None
        if process:
            process.kill()
            process.communicate()

    def _exchange(self, text, seconds):
        if not self._process:
            package = subprocess.run([FETCH], stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self._process = subprocess.Popen(["node", SERVER, package], encoding="utf-8", **pipes)
        print(text, file=self._process.stdin, flush=True)
        if not select.select([self._process.stdout], [], [], seconds)[0]:
            raise Hung(f"Dawn gave no answer in {seconds} s")
        # Dawn writes to standard output too.
        for line in self._process.stdout:
            if line.startswith('{"'):
                reply = decode(line)
                if reply.get("lost"):
                    raise Hung(f"Dawn lost its device: {reply['lost']}")
                return reply
        raise Hung(f"Dawn ended with status {self._process.wait()}")
