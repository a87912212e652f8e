"""Programs in each host language fill buffers through the bindings, and a running shader says what it finds."""

import math
import re
from pathlib import Path

import numpy as np
import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Buffer, dispatch
from tests.reflect import hosts

HERE = Path(__file__).parent / "round_trip"
LIGHT = [1, 0.5, 0.25, 4, 10]
KEY = [0, 6, 0, 0, 10]
DEFAULT = [1, 0, 0, 0, -7, 0.1, 0, 0.3, 1, 2, 3, 4, 2, 0, 0, 0, 2, 0, 0, 0, 2, *LIGHT, *LIGHT, *KEY, *[0] * 12, 1.5]
CHANGED = [
    *[1, 0, 0, 11, -7, 0.1, 15, 0.3, 1, 2, 12, 4, 2, 0, 0, 0, 2, 0, 0, 13, 2],
    *[*LIGHT, 1, 0.5, 0.25, 5, 10, *KEY, *[0] * 9, 16, 0, 0, 1.5, 14],
]
EXPECTED = [*CHANGED, *CHANGED, 9, *DEFAULT, math.inf, 17, 18, 19, 20, *LIGHT, *LIGHT[:4], 21, 0, 0, 0, 22, 0, 0]


@pytest.fixture(scope="module")
def check():
    code = shaderlang.compile_file(HERE / "probe.sl").code
    spirv.validate(code, scalar_layout=True)

    def check(contents):
        buffers = {
            place: Buffer(data, "uniform" if place in [(0, 0), (1, 3)] else "storage")
            for place, data in contents.items()
        }
        seen = buffers[1, 5] = Buffer(np.full(len(EXPECTED), np.nan, "f4"))
        dispatch(code, "Main", buffers)
        assert np.frombuffer(seen.data, "f4").tolist() == np.array(EXPECTED, "f4").tolist()

    return check


def printed_buffers(text):
    return {(int(set), int(binding)): bytes.fromhex(data) for set, binding, data in map(str.split, text.splitlines())}


@pytest.mark.parametrize("compiler", hosts.COMPILERS)
def test_c(check, compiler, tmp_path):
    (tmp_path / "probe.h").write_text(hosts.bindings("c", HERE / "probe.sl", "probe"))
    check(printed_buffers(hosts.run_c(tmp_path, (HERE / "fill.c").read_text(), compiler)))


def test_rust(check, tmp_path):
    module = hosts.bindings("rust", HERE / "probe.sl")
    check(printed_buffers(hosts.run_rust(tmp_path, (HERE / "fill.rs").read_text(), module)))


def test_python(check):
    probe = hosts.load_python(hosts.bindings("python", HERE / "probe.sl"))
    a, b = probe.Mixed_std140_default(), probe.Mixed_std430_default()
    for mixed in (a, b):
        mixed["at"][2], mixed["turn"][1, 0], mixed["frame"][2, 1], mixed["wide"] = 11, 12, 13, 14
        mixed["lights"][1]["kind"] = probe.Kind.Sun
    a["weights"]["value"][1], a["grid"]["value"][2, 0, 1] = 15, 16
    b["weights"][1], b["grid"][2, 0, 1] = 15, 16
    items = np.array([19, 20], probe.List_items_Element)
    lights = probe.Light_std430_default(2)
    assert lights.dtype == probe.lights_Element
    lights[1]["range"] = 21
    bare = probe.bare_Buffer_default()
    bare["value"]["value"][1, 0] = 22
    check(
        {
            (probe.A_SET, probe.A_BINDING): a.tobytes(),
            (probe.B_SET, probe.B_BINDING): b.tobytes(),
            (probe.C_SET, probe.C_BINDING): probe.Tight_default().tobytes(),
            (probe.LIST_SET, probe.LIST_BINDING): np.array((17, 18), probe.List).tobytes() + items.tobytes(),
            (probe.LIGHTS_SET, probe.LIGHTS_BINDING): lights.tobytes(),
            (probe.BARE_SET, probe.BARE_BINDING): bare.tobytes(),
        }
    )


PAIR = "struct Pair { one: f32, two: f32 }  external { pair: storage[Pair] }"


def swap_fields(text):
    return re.sub(r"(.* one\b.*\n)(.* two\b.*\n)", r"\2\1", text, count=1)


def test_c_assertions_catch_a_moved_field(tmp_path):
    with pytest.raises(AssertionError, match=r"static assertion failed.*offsetof"):
        hosts.run_c(tmp_path, swap_fields(hosts.bindings("c", PAIR)))


def test_rust_assertions_catch_a_moved_field(tmp_path):
    with pytest.raises(AssertionError, match=r"assertion failed.*one"):
        hosts.run_rust(tmp_path, 'include!(env!("BINDINGS")); fn main() {}', swap_fields(hosts.bindings("rust", PAIR)))
