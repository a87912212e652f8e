"""The client of `server.c`: one Wine process for each Python process, started again after a hang or a crash."""

import atexit
import os
import select
import shutil
import struct
import subprocess
import tempfile
import threading
import time
from typing import NamedTuple

from . import installation

#: Seconds. They only end a hang, so they leave room for a busy machine.
TIME_LIMIT = 120
START_LIMIT = 300


class Reply(NamedTuple):
    is_ok: bool
    messages: str
    output: bytes


class ToolFailure(Exception):
    """A tool hung or crashed, and so gave no verdict."""


class Server:
    def __init__(self):
        self._process = self._log = None
        self._lock = threading.Lock()

    def ask(self, command, *strings, time_limit=TIME_LIMIT):
        """Run one of the `commands` of `server.c`."""
        encoded = [each.encode() if isinstance(each, str) else each for each in (command, *strings)]
        request = struct.pack("<I", len(encoded)) + b"".join(struct.pack("<I", len(each)) + each for each in encoded)
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._start()
            return self._exchange(command, request, time_limit)

    def stop(self):
        if self._process:
            with self._process, self._log:
                self._process.kill()
            self._process = None

    def _start(self):
        self.stop()
        if not (installation.SERVER.exists() and shutil.which("wine")):
            raise RuntimeError("FXC and DXC are missing: run scripts/judges/direct3d")
        # A file, since Wine's services inherit it and outlive the process.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            ["wine", installation.SERVER],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=installation.wine_environment(),
        )
        os.set_blocking(self._process.stdin.fileno(), False)
        self._exchange("wine", b"", START_LIMIT)

    def _exchange(self, name, request, time_limit):
        deadline = time.monotonic() + time_limit
        try:
            self._write(request, deadline)
            strings = [self._read(self._read_number(deadline), deadline) for _ in range(self._read_number(deadline))]
        except BaseException as error:
            # After an interrupt too: the late reply would be taken for the next one.
            self._log.seek(0)
            said = self._log.read().decode(errors="replace").strip()
            self.stop()
            if isinstance(error, TimeoutError):
                raise ToolFailure(f"{name} did not end in {time_limit} s") from None
            if isinstance(error, EOFError | BrokenPipeError):
                raise ToolFailure(f"{name} crashed: {said or 'it said nothing'}") from None
            raise
        verdict, messages, output = strings
        return Reply(verdict == b"ok", messages.rstrip(b"\0").decode(errors="replace"), output)

    def _write(self, data, deadline):
        rest = memoryview(data)
        while rest:
            _wait(self._process.stdin, select.POLLOUT, deadline)
            rest = rest[self._process.stdin.write(rest) or 0 :]

    def _read(self, size, deadline):
        data = bytearray()
        while len(data) < size:
            _wait(self._process.stdout, select.POLLIN, deadline)
            if not (part := self._process.stdout.read(size - len(data))):
                raise EOFError
            data += part
        return bytes(data)

    def _read_number(self, deadline):
        return int.from_bytes(self._read(4, deadline), "little")


def _wait(pipe, event, deadline):
    poll = select.poll()
    poll.register(pipe, event)
    if not poll.poll(1000 * max(0, deadline - time.monotonic())):
        raise TimeoutError


SERVER = Server()
atexit.register(SERVER.stop)
