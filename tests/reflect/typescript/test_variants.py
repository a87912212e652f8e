"""Finding variants, with a pack and without; damaged packs; and names that must stay text."""

import hashlib
import random
import re
import struct
import zlib

import pytest

from shaderlang.reflect.pack.reader import ShcPackError, shc_pack_open
from shaderlang.reflect.typescript import words
from tests.reflect import hosts
from tests.reflect.typescript import tools

OPTIONS = """
    enum Mode { Off, Fast = 7 }
    option Lit: bool = true;
    [values(-1, 2)] option Bias: i32 = 2;
    option Twice: i32 = 2 * Bias;
    [values(0.1, -0.5)] option Gain: f32 = 0.1;
    option Quality: Mode = Mode.Fast;
    [values(vec2(1), vec2(2))] option Scale: vec2 = vec2(1);
    [entry(frag)] fn Main() -> vec4
    {
        return vec4(Scale * Gain, f32(const_select(Lit, Twice, 5)), f32(u32(Quality)));
    }
"""
FLAT = "[entry(frag)] fn Main() -> vec4 { return vec4(1); }"
SHADERS = {"many.sl": OPTIONS, "flat.sl": FLAT}
PACKED = 'pack = "shaders.pak"'
#: Turns the options of the manifest into those of the bindings.
OPTIONS_OF = """
    const optionsOf = ({ Quality, Scale, ...rest }) =>
        ({ ...rest, Quality: shaders.Mode[Quality], Scale: Object.values(shaders.many_Scale)[Scale[0] - 1] });
"""


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")
    settings = {"loose": "", "embedded": "embed = true", "packed": PACKED}
    manifests = {name: tools.build(folder / name, SHADERS, each) for name, each in settings.items()}
    assert tools.compile_all(folder) == ""
    (variants,) = [shader["variants"] for shader in manifests["loose"]["shaders"] if shader["source"] == "many.sl"]
    return folder, variants


@pytest.mark.parametrize("kind", ["loose", "embedded", "packed"])
def test_each_choice_of_options_gives_its_code(builds, kind):
    folder, variants = builds
    script = f"""
        import * as shaders from "./{kind}/out/shaders.js";
        {OPTIONS_OF}
        const pack = shaders.shc_pack_open ? [shaders.shc_pack_open(readFileSync("packed/out/shaders.pak"))] : [];
        const read = async (file) => readFileSync(`{kind == "loose" and "loose/out"}/${{file.path}}`);
        async function codeOf(options) {{
            const variant = await shaders.many_variant(...pack, options)?.load("wgsl", read);
            return variant ? Buffer.from(variant.file("frag", "wgsl").code).toString() : null;
        }}
        const choices = [...given.map(optionsOf), undefined, {{ Gain: Math.fround(0.1) }}, {{ Bias: 3 }}];
        print(await Promise.all(choices.map(codeOf)));
    """
    *found, default, rounded, unbuilt = tools.run(folder, script, [each["options"] for each in variants])
    codes = [(folder / "loose/out" / each["entry_points"][0]["files"]["wgsl"]).read_text() for each in variants]
    assert len(set(codes)) == 24
    assert found == codes
    assert default == rounded and "vec4f(0.1, 0.1, 4.0, 7.0)" in default
    assert unbuilt is None


def test_a_pack_holds_what_the_literals_do(builds):
    folder, variants = builds
    script = f"""
        import * as shaders from "./packed/out/shaders.js";
        import * as loose from "./loose/out/shaders.js";
        {OPTIONS_OF}
        // At an odd address, as part of a larger download.
        const download = Buffer.concat([Buffer.of(0), readFileSync("packed/out/shaders.pak")]);
        const pack = shaders.shc_pack_open(download.subarray(1));
        const flat = shaders.flat_variant(pack), {{ code, digest }} = flat.file("Main", "glsl-es");
        print({{
            shaders: pack.shaders,
            keys: [pack.keys("many"), given.map((each) => shaders.many_key(optionsOf(each)))],
            interfaces: [pack.interfaceOf(shaders.MANY_NAME), shaders.MANY_INTERFACE],
            descriptions: [flat.description, loose.flat_variant().description],
            code: hex(code),
            digest: digest.toString(16).padStart(16, "0"),
        }});
    """
    found = tools.run(folder, script, [each["options"] for each in variants])
    keys = [each["key"] for each in variants]
    assert found["shaders"] == ["flat", "many"]
    assert found["keys"] == [sorted(map(int, keys)), list(map(int, keys))]
    assert found["interfaces"][0] == found["interfaces"][1]
    assert found["descriptions"][0] == found["descriptions"][1] and found["descriptions"][0].keys() == {
        "webgpu",
        "webgl",
    }
    assert hashlib.sha256(bytes.fromhex(found["code"])).hexdigest().startswith(found["digest"])


def damaged(rng, pack):
    """Mostly with a right size and checksum, so that the later checks are reached."""
    data = bytearray(pack)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at = 4 * rng.randrange(rng.choice([32, 128, len(data) // 4]))
        (word,) = struct.unpack_from("<I", data, at)
        choices = [0, word + 1, word - 1, word + 4, word + 16, word ^ 1 << rng.randrange(32), len(data), 2**31, -1, -4]
        struct.pack_into("<I", data, at, rng.choice(choices) % 2**32)
    if rng.random() < 0.15:
        del data[rng.randrange(len(data)) :]
    if len(data) >= 20 and rng.random() < 0.9:
        struct.pack_into("<I", data, 16, len(data))
        struct.pack_into("<I", data, 12, zlib.crc32(data[16:]))
    return bytes(data)


def is_accepted(pack):
    try:
        shc_pack_open(pack)
    except ShcPackError:
        return False
    return True


def test_a_damaged_pack_is_refused_as_python_refuses_it(tmp_path):
    sprite = (hosts.ROOT / "samples/game/sprites/sprite.sl").read_text()
    tools.build(
        tmp_path,
        {"sprite.sl": sprite.replace("option Additive", "const Additive"), "flat.sl": FLAT},
        PACKED,
        targets=["wgsl"],
    )
    assert tools.compile_all(tmp_path) == ""
    rng, pack = random.Random(2), (tmp_path / "out/shaders.pak").read_bytes()
    packs = [damaged(rng, pack) for _ in range(2500)]
    (tmp_path / "packs").write_bytes(b"".join(packs))
    script = """
        import { shc_pack_find, shc_pack_open, ShcPackError } from "./out/shaders.js";
        function unlessRefused(action) {
            try { return action(); } catch (error) { if (!(error instanceof ShcPackError)) throw error; }
        }
        function isAccepted(bytes) {
            const pack = unlessRefused(() => shc_pack_open(bytes));
            for (const name of pack?.shaders ?? []) for (const key of pack.keys(name)) {
                for (const { code } of unlessRefused(() => shc_pack_find(pack, name, key))?.files ?? []) {
                    const end = code.byteOffset - bytes.byteOffset + code.length;
                    if (end >= bytes.length) throw new Error("past the end");
                }
            }
            return Boolean(pack);
        }
        const packs = readFileSync("packs"), whole = readFileSync("out/shaders.pak");
        let at = 0;
        const flipped = (index) => Uint8Array.from(whole).fill(whole[index] ^ (1 << index % 8), index, index + 1);
        print({
            verdicts: given.map((size) => isAccepted(packs.subarray(at, (at += size)))),
            missed: [...whole.keys()].filter((at) => isAccepted(flipped(at)) || isAccepted(whole.subarray(0, at))),
        });
    """
    verdicts = list(map(is_accepted, packs))
    assert 250 < sum(verdicts) < 2000
    assert tools.run(tmp_path, script, list(map(len, packs))) == {"verdicts": verdicts, "missed": []}


def runtime_words():
    """All that the runtime's code spells with a capital or `shc`, which has every global that it names."""
    code = re.sub(
        r"/\*.*?\*/|//[^\n]*", "", "".join(path.read_text() for path in tools.RUNTIME.glob("*.ts")), flags=re.S
    )
    return sorted(set(re.findall(r"(?<![.\w])(?:[A-Z]|shc)\w*", code)))


@pytest.mark.parametrize("settings", ["embed = true", PACKED])
def test_names_and_comments_stay_text(tmp_path, settings):
    types = [*runtime_words(), "class", "function", "string", "undefined", "options", "exports", "shaders"]
    fields = ["__proto__", "constructor", "valueOf", "class", "length"]
    numbered = ", ".join(f"{name}: f32 = {index}" for index, name in enumerate(fields))
    remark = "*/ throw 1; /* </script><!-- ${x} ` \\u \u2028 throw 2;\n/// @ts-expect-error"
    source = (
        "".join(f"struct {name} {{ x: f32 }}\n" for name in types)
        + f"""
        /// {remark}
        option toString: bool = false;
        enum Odd {{ __proto__, constructor }}
        /// {remark}
        struct Names {{ {numbered}, odd: Odd = Odd.constructor }}
        struct All {{ {", ".join(f"f{index}: {name}" for index, name in enumerate(types))} }}
        external {{ __proto__: uniform[Names], everything: uniform[All] }}
        [entry(frag)] fn constructor() -> vec4 {{ return vec4(__proto__.class, everything.f0.x, f32(toString), 1); }}
    """
    )
    name = "a\"'`${throw}\\ <!--\u2028é"
    tools.build(tmp_path, {f"{name}.sl": source}, settings)
    text = (tmp_path / "out/shaders.ts").read_text()
    assert tools.compile_all(tmp_path) == ""
    assert not re.search("</script|<!--|\u2028", text)
    script = """
        import * as shaders from "./out/shaders.js";
        const named = (end) => Object.entries(shaders).find(([name]) => name.endsWith(end))?.[1];
        const pack = shaders.shc_pack_open ? [shaders.shc_pack_open(readFileSync("out/shaders.pak"))] : [];
        const { webgpu } = named("_variant")(...pack, {});
        const device = { createBindGroup: ({ entries }) => entries.map((each) => each.resource.buffer.label) };
        const bind = (resources) => webgpu.createBindGroup(device, { groups: [0] }, 0, resources);
        const everything = { label: "b" };
        print([
            Object.values(shaders.Names.create({})),
            bind({ ["__proto__"]: { label: "a" }, everything }),
            thrown(() => bind({ everything })),
            pack[0]?.shaders[0] ?? given,
        ]);
    """
    wanted = [[0, 1, 2, 3, 4, 1], ["a", "b"], "Error: nothing is given for `__proto__`", name]
    assert tools.run(tmp_path, script, name) == wanted


def test_a_string_cannot_end_a_script_element():
    assert words.literal("a</script><!--\n") == r'"a\x3c/script>\x3c!--\n"'


def test_matrices_that_are_stored_alike_keep_their_shapes(tmp_path):
    source = (
        "struct Draw {{ m: {} }} external {{ d: uniform[Draw] }} [entry(frag)] fn Main() -> f32 {{ return d.m[0].x; }}"
    )
    tools.build(tmp_path, {"a.sl": source.format("mat3"), "b.sl": source.format("mat3x4")})
    assert tools.compile_all(tmp_path) == ""
    script = """
        import { a_Draw, b_Draw } from "./out/shaders.js";
        print([a_Draw.create().m.length, b_Draw.create().m.length]);
    """
    assert tools.run(tmp_path, script) == [9, 12]
