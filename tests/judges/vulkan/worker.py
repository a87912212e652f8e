"""Keeps the driver in a process of its own.

conda-forge's validation layer needs a newer C++ library than Debian's, which numpy has already loaded into a test's
process, and wgpu and OpenGL bring another Mesa and another LLVM. Apart, the order of tests cannot matter, and a driver
that crashes or hangs fails one test.
"""

import atexit
import contextlib
import contextvars
import functools
import io
import os
import pickle
import select
import subprocess
import sys
import tempfile
import threading
import traceback
from pathlib import Path

from ..installation import installed

ROOT = Path(__file__).parents[3]
TIME_LIMIT = 300

_lock = threading.Lock()
_shorter_limit = contextvars.ContextVar("shorter_limit")


class DriverCrash(AssertionError):
    """The driver ended its process, or did not answer in time."""


class DriverHang(DriverCrash):
    """The driver did not answer in time."""


class Writable:
    """A resource in which a run leaves results. The caller's object gets those of its `RESULTS` that were replaced."""

    __slots__ = ()
    RESULTS = ("data",)


@contextlib.contextmanager
def time_limit(seconds):
    """Give each run in the `with` block this long, in place of `TIME_LIMIT`."""
    token = _shorter_limit.set(seconds)
    try:
        yield
    finally:
        _shorter_limit.reset(token)


def in_worker(function):
    """Make calls of a module's function run in the worker. Arguments, results and exceptions are pickled."""

    @functools.wraps(function)
    def call(*arguments, **options):
        request = _Request(call, arguments, options)
        with _lock:
            error, result, written = _worker(os.getpid()).ask(request.data)
        if error:
            raise error
        for (index, name), value in written.items():
            setattr(request.writables[index], name, value)
        return result

    return call


class _Request(pickle.Pickler):
    """A pickled call, followed by the list of the writable resources that it reaches."""

    def __init__(self, *call):
        stream = io.BytesIO()
        super().__init__(stream)
        self.writables = []
        self.dump(call)
        self.dump(self.writables)
        self.data = stream.getvalue()

    def reducer_override(self, value):
        if isinstance(value, Writable):
            self.writables.append(value)
        return NotImplemented


@functools.cache
def _worker(pid):
    """By process id, since a forked process must not share its parent's pipes."""
    return _Worker()


class _Worker:
    def __init__(self):
        command = [sys.executable, "-c", f"from {__name__} import serve; serve()"]
        environment = driver_environment()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `_stop`)
        self._process = subprocess.Popen(
            command, cwd=ROOT, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log
        )
        atexit.register(self._stop)

    def ask(self, request):
        self._log.seek(0)
        self._log.truncate()
        limit = _shorter_limit.get(TIME_LIMIT)
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            if select.select([self._process.stdout], [], [], limit)[0]:
                return pickle.load(self._process.stdout)
            kind, fault = DriverHang, f"did not answer in {limit} s"
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            kind, fault = DriverCrash, f"ended with status {self._process.wait()}"
        except BaseException:
            self._stop()  # or the next call would get this one's answer
            raise
        self._log.seek(0)
        output = self._log.read()[-4000:].decode(errors="replace")
        self._stop()
        raise kind(f"the Vulkan driver {fault}\n{output}")

    def _stop(self):
        _worker.cache_clear()
        atexit.unregister(self._stop)
        self._process.kill()
        self._process.communicate()
        self._log.close()


def driver_environment():
    """The environment in which a process finds the judge's lavapipe and validation layer."""
    drivers = os.pathsep.join(map(str, installed("share/vulkan/icd.d").glob("lvp_icd*.json")))
    return os.environ | {
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, [str(installed("lib")), os.environ.get("LD_LIBRARY_PATH")])),
        "VK_DRIVER_FILES": os.environ.get("VK_ICD_FILENAMES") or drivers,
        "VK_LAYER_PATH": str(installed("share/vulkan/explicit_layer.d")),
        "VK_LOADER_LAYERS_DISABLE": "~implicit~",
        "MESA_SHADER_CACHE_DISABLE": "true",
        "OPENBLAS_NUM_THREADS": "1",
        "PYTHONFAULTHANDLER": "1",
    }


def serve():
    """The worker's side: answer requests until the caller closes the pipe."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what the driver prints must not get between the answers
    threading.Thread(target=_end_with_caller, daemon=True).start()
    while sys.stdin.buffer.peek(1):
        answers.write(_answer(pickle.load(sys.stdin.buffer)))
        answers.flush()


def _end_with_caller():
    """A shader that never ends must not outlive a caller that was killed."""
    hang_up = select.poll()
    hang_up.register(0, select.POLLHUP)
    hang_up.poll()
    os._exit(0)


def _results(writables):
    return {(index, name): getattr(each, name) for index, each in enumerate(writables) for name in each.RESULTS}


def _answer(request):
    try:
        reader = pickle.Unpickler(io.BytesIO(request))
        (function, arguments, options), writables = reader.load(), reader.load()
        before = _results(writables)
        result = function.__wrapped__(*arguments, **options)
        written = {key: value for key, value in _results(writables).items() if value is not before[key]}
        return pickle.dumps((None, result, written))
    except Exception as error:
        error.add_note(f"In the driver's process:\n{''.join(traceback.format_tb(error.__traceback__))}")
        return pickle.dumps((error, None, None))
