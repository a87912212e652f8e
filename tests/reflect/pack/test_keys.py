"""The key of a variant follows from its options' values, and each language computes it."""

import itertools
import json
import struct

import pytest

from tests.reflect import hosts
from tests.reflect.pack import project

FILES = {
    "Extra.sl": "option Glow: u32 = 1;  [export] fn Extra() -> f32 { return f32(Glow); }",
    "all.sl": """
        enum Curve { Aces, Reinhard = 5 }
        interface Shape { fn Area() -> f32; }
        struct Box {}  impl Shape for Box { fn Area() -> f32 { return 1; } }
        struct Disc {}  impl Shape for Disc { fn Area() -> f32 { return 3; } }
        option Fancy: bool = false;
        option Plain: bool = !Fancy;
        option Seed: i64 = -1;
        option Scale: f32 = 0.1;
        option Tonemap: Curve = Curve.Reinhard;
        option Tint: vec2 = vec2(0.5, -1);
        option Outline: Shape = Box;
        option Wide: f64 = 0.25;
        option Fixed: u8 = 7;
        const if (Fancy) import Extra from Extra;
        [entry(frag)] fn Main() -> f32 { return Scale * Outline.Area() * const_select(Fancy, Extra(), 1); }
    """,
}
VARIED = {
    "Fancy": [False, True],
    "Glow": [1, 2],
    "Seed": [-1, 2**53 + 1],
    "Scale": [0.1, -2.5],
    "Tonemap": ["Aces", "Reinhard"],
    "Tint": [[0.5, -1], [0, 0]],
    "Outline": ["Box", "Disc"],
    "Wide": [0.25, 0.1],
}
#: Each differs from the one before in one more option.
CHOSEN = [{name: values[n < count] for n, (name, values) in enumerate(VARIED.items())} for count in range(9)]
CHOSEN.append(CHOSEN[0] | {"Glow": 2, "Tint": [0, 0]})


def build(folder, variants, **more):
    listed = ", ".join("{" + ", ".join(f"{k} = {json.dumps(v)}" for k, v in each.items()) + "}" for each in variants)
    return project.built(folder, project.PACKED, f'[[shader]]\nsource = "all.sl"\nvariants = [{listed}]', FILES, **more)


def keys(out):
    return [variant["key"] for variant in project.manifest(out)["shaders"][0]["variants"]]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return build(tmp_path_factory.mktemp("keys"), CHOSEN)


def test_a_key_is_what_the_manual_says(out):
    def fnv(text):
        return list(
            itertools.accumulate(
                text.encode(), lambda x, b: (x ^ b) * 1099511628211 % 2**64, initial=14695981039346656037
            )
        )[-1]

    def mix(x):
        for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)]:
            x = (x ^ x >> shift) * factor % 2**64
        return x

    assert (fnv("foobar"), mix(0x9E3779B97F4A7C15)) == (0x85944171F73967E8, 0xE220A8397B1DCDAF), "published values"
    words = {"Fancy": 0, "Plain": 1, "Seed": -1, "Scale": 0x3DCCCCCD, "Tonemap": 0, "Fixed": 7}
    words |= {
        "Tint": fnv("[0.5,-1.0]"),
        "Outline": fnv('"Box"'),
        "Wide": struct.unpack("<Q", struct.pack("<d", 0.25))[0],
    }
    assert keys(out)[0] == sum(mix((fnv(name) + word) % 2**64) for name, word in words.items()) % 2**53


def test_a_key_does_not_depend_on_which_variants_were_built(out, tmp_path):
    assert len(set(keys(out))) == len(CHOSEN)
    fewer = build(tmp_path, [CHOSEN[3], {"Tonemap": "Aces"}], languages=["python"])
    assert keys(fewer) == [keys(out)[3], keys(out)[0]]
    # Bindings that were made without a variant find it in a later pack.
    module = hosts.load_python((fewer / "shaders.py").read_text())
    pack = module.shc_pack_open((out / "shaders.pak").read_bytes())
    variant = module.all_variant(pack, Fancy=True, Glow=2, Seed=2**53 + 1, Scale=-2.5, Tonemap=module.Curve.Reinhard)
    assert variant.key == keys(out)[5]


def spelled(variant, enum):
    """Each option's value, with `enum` to spell a member of a type."""
    types = {"Tonemap": "Curve", "Tint": "all_Tint", "Outline": "all_Outline"}
    members = {"[0.5, -1]": "sl_0_5_minus1", "[0, 0]": "sl_0_0"}
    return {
        name: enum(types[name], members.get(str(value), value)) if name in types else json.dumps(value)
        for name, value in variant.items()
    }


def test_python_computes_it(out):
    module = hosts.load_python((out / "shaders.py").read_text())
    calls = [", ".join(f"{k}={v}" for k, v in spelled(each, "{}.{}".format).items()) for each in CHOSEN]
    assert [eval(f"all_key({call})", {**vars(module), "true": True, "false": False}) for call in calls] == keys(out)


def test_c_computes_it(out):
    def member(type, name):
        return f"SHADERS_{type}_{name.removeprefix('sl_')}".upper()

    values = [", ".join(f".{k} = {v}" for k, v in spelled(each, member).items()) for each in CHOSEN]
    lines = [f'printf("%llu ", (unsigned long long)shaders_all_key((shaders_all_Options){{{v}}}));' for v in values]
    program = f'#include <stdio.h>\n#include "shaders.h"\nint main(void) {{ {" ".join(lines)} return 0; }}'
    assert list(map(int, hosts.run_c(out, program).split())) == keys(out)


def test_rust_computes_it(out, tmp_path):
    values = [", ".join(f"{k}: {v}" for k, v in spelled(each, "{}::{}".format).items()) for each in CHOSEN]
    lines = [f'println!("{{}}", all_key(all_Options {{ {each} }}));' for each in values]
    program = f'include!(env!("BINDINGS")); fn main() {{ {" ".join(lines)} }}'
    assert list(map(int, hosts.run_rust(tmp_path, program, (out / "shaders.rs").read_text()).split())) == keys(out)
