"""What callers of either build may do. `scripts/test-compiled` runs these on the compiled one."""

import copy
import pickle
import signal
import subprocess
import sys

import pytest

import shaderlang
from tests.check.test_limits import CHAINS, shader

ON_SMALL_THREADS = """
import gc, sys, threading, shaderlang
from concurrent.futures import ThreadPoolExecutor

def compile_and_drop(text):
    code = shaderlang.compile_source(text).code
    gc.collect()
    return code

# As on macOS. With less, Python 3.13 itself overflows as it frees a deep tree.
threading.stack_size(512 * 1024)
with ThreadPoolExecutor(2) as pool:
    first, second = pool.map(compile_and_drop, [sys.stdin.read()] * 2)
assert first == second
"""

INTERRUPTED = """
import signal, sys, shaderlang

compiler = shaderlang.Compiler()
short, long = sys.stdin.read().split("---")
code = compiler.compile_source(short).code
signal.signal(signal.SIGVTALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
try:
    compiler.compile_source(long)
except KeyboardInterrupt:
    assert compiler.compile_source(short).code == code
    signal.raise_signal(signal.SIGTERM)
"""

PROJECT = """
[build]
out = "out"
pack = "shaders.pack"
bindings = ["c", "rust", "python"]
binding_model = "stable"
[[shader]]
source = "a.sl"
"""


def run(script, text):
    return subprocess.run([sys.executable, "-c", script], input=text, text=True, timeout=120).returncode


def test_threads_with_small_stacks_compile_and_free_long_chains():
    assert run(ON_SMALL_THREADS, CHAINS["operators"](3000)) == 0


def test_a_signal_ends_a_long_compile_and_the_compiler_stays_usable():
    count = "fn Count(n: i32) -> i32 { while (n != 400000) n += 1; return n; }"
    hours = count + "".join(f"const C{start} = Count({start});" for start in range(20_000))
    assert run(INTERRUPTED, f"{shader('x += 1;')}---{shader('', hours)}") == -signal.SIGTERM


def test_a_build_writes_a_pack_and_the_bindings_that_quote_the_compiler(tmp_path):
    (tmp_path / "a.sl").write_text(shader("x += 1;"))
    (tmp_path / "shc.toml").write_text(PROJECT)
    shaderlang.build(tmp_path / "shc.toml")
    (bindings,) = (tmp_path / "out").glob("*.py")
    assert "def shc_pack_find(" in bindings.read_text()


def test_arguments_are_taken_as_python_takes_them(tmp_path):
    text = shader("x += 1;")
    code = shaderlang.compile_source(text).code
    assert shaderlang.compile_source(text.encode(), tmp_path / "a.sl", link=1, debug=0, flip_y=None).code == code
    with pytest.raises(ValueError, match="whole number"):
        shaderlang.compile_source(text, limits={"workgroup_x": "many"})


@pytest.mark.parametrize("duplicate", [lambda error: pickle.loads(pickle.dumps(error)), copy.deepcopy])
def test_an_error_survives_being_sent_or_copied(duplicate):
    with pytest.raises(shaderlang.CompileError) as caught:
        shaderlang.compile_source("const A = 1;\nconst A = 2;")
    assert str(duplicate(caught.value)) == str(caught.value)
    assert str(copy.copy(caught.value.diagnostics[0])) == str(caught.value.diagnostics[0])
