"""The writers give the very bytes that the Python bindings' dtypes do, which other tests hold to running shaders."""

import math
import random

import numpy as np
import pytest

from shaderlang.reflect.scalars import HOST_SCALARS
from tests.reflect import hosts
from tests.reflect.test_random_structs import COUNT, random_source
from tests.reflect.typescript import tools

PROBE = hosts.ROOT / "tests/reflect/round_trip/probe.sl"
SOURCES = [PROBE, *sorted(hosts.ROOT.glob("tests/cases/layout/*.sl")), hosts.ROOT / "samples/game/sprites/sprite.sl"]
SMALL = """
    enum Kind { Point, Spot = 4 }
    struct Light { color: vec3 = vec3(1), kind: Kind = Kind.Spot, on: bool = true, turn: mat2 }
    struct Scene { key: Light = Light(color: vec3(2, 3, 4)), lights: array[Light, 2], id: u64 }
    struct Half { value: f16 }
    struct Instance { [format(float16x2)] model: mat2 = mat2(1, 2, 3, 4), [format(unorm8x4)] tint: vec4 = vec4(1) }
    external { scene: uniform[Scene], half: storage[Half] }
    [entry(vert)] fn Main(instance: Instance) -> vec4 { return instance.tint; }
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Has each module as `tsc` makes it of the TypeScript, and as the generator writes it without types."""
    folder = tmp_path_factory.mktemp("buffers")
    sources = {"random": random_source(), "small": SMALL} | {path.stem: path for path in SOURCES}
    suffixes = {"typescript": "ts", "javascript": "mjs", "python": "py"}
    for name, source in sources.items():
        shaders = [hosts.Shader("shader", [hosts.Variant({}, hosts.reflect(source))])]
        for language, suffix in suffixes.items():
            (folder / f"{name}.{suffix}").write_text(hosts.generate(language, "shader", shaders))
    assert tools.compile_all(folder) == ""
    return folder


@pytest.mark.parametrize("suffix", ["js", "mjs"])
def test_defaults_and_sizes_are_those_of_python(folder, suffix):
    wanted = {}
    for path in folder.glob("*.py"):
        names = vars(hosts.load_python(path.read_text()))
        types = [name for name, each in names.items() if isinstance(each, np.dtype) and "_Stride" not in name]
        wanted[path.stem] = {
            name: [names[name].itemsize, make().tobytes().hex() if (make := names.get(f"{name}_default")) else None]
            for name in types
        }
    script = f"""
        const found = {{}};
        for (const file of given) {{
            const module = await import(`./${{file}}.{suffix}`);
            const types = Object.entries(module).filter(([_, each]) => each instanceof module.ShcType);
            const facts = (name, type) => [type.size, name.includes("_Element") ? null : hex(type.bytes())];
            found[file] = Object.fromEntries(types.map(([name, type]) => [name, facts(name, type)]));
        }}
        print(found);
    """
    assert sum(map(len, wanted.values())) > 60
    assert tools.run(folder, script, list(wanted)) == wanted


def fill(rng, member, array, lengths):
    """Puts random numbers in a numpy array of a member of the reflection. Gives the same value for TypeScript."""
    if lengths:
        return [fill(rng, member, array[index, ...], lengths[1:]) for index in range(lengths[0])]
    if array.dtype.names == ("value",):
        array = array["value"]
    if "members" in member:
        parts = member["members"]
        return {each["name"]: fill(rng, each, array[each["name"]], each.get("array_lengths")) for each in parts}
    if "columns" in member:
        columns = array.T if member.get("row_major") else array
        places = [columns[column, row, ...] for column in range(member["columns"]) for row in range(member["rows"])]
        return [fill_number(rng, member["scalar"], place) for place in places]
    if "components" in member:
        return [fill_number(rng, member["scalar"], array[index, ...]) for index in range(member["components"])]
    return fill_number(rng, member["scalar"], array)


def fill_number(rng, name, place):
    scalar = HOST_SCALARS[name]
    if scalar.is_integer:
        place[...] = number = rng.choice([scalar.least, scalar.greatest, rng.randint(scalar.least, scalar.greatest)])
        return {"bigint": str(number)} if scalar.bits == 64 else number
    place[...] = rng.uniform(-1000, 1000) if scalar.is_float else rng.getrandbits(1)
    return float(place) if scalar.is_float else bool(place)


def test_any_value_is_written_and_read_as_python_has_it(folder):
    rng, python = random.Random(1), hosts.load_python((folder / "random.py").read_text())
    reflection = hosts.reflect(random_source())
    structs = {each["type"]: each for each in [*reflection["resources"], *reflection["pointees"]] if "struct" in each}
    records = {f"Top{n}": np.zeros((), getattr(python, f"Top{n}")) for n in range(COUNT)}
    values = {name: fill(rng, structs[name], record, ()) for name, record in records.items()}
    script = """
        import * as types from "./random.js";
        print(Object.entries(given).map(([name, value]) => {
            const dirty = new Uint8Array(types[name].size + 5).fill(0xAA).subarray(1);
            types[name].write(dirty, 2, value);
            return [hex(dirty), types[name].read(dirty, 2)];
        }));
    """
    wanted = [[f"aaaa{record.tobytes().hex()}aaaa", values[name]] for name, record in records.items()]
    assert tools.run(folder, script, values) == wanted


def test_halves_round_as_numpy_does(folder):
    halves = np.arange(0x7C01, dtype="u2").view("f2").astype(float)
    middles = (halves[:-2] + halves[1:-1]) / 2
    near = [np.nextafter(each, to) for each in (middles, halves[1:-1]) for to in (0, math.inf)]
    numbers = np.concatenate([halves[:-1], middles, *near, [65519.99, 65520, 1e300, 1e-300]])
    numbers = np.concatenate([numbers, -numbers])
    (folder / "numbers").write_bytes(numbers.tobytes())
    script = """
        import { Half, shcFromHalf } from "./small.js";
        const numbers = new Float64Array(new Uint8Array(readFileSync("numbers")).buffer);
        const written = Half.array([...numbers, NaN, -Infinity].map((value) => ({ value })));
        print([hex(written), hex(Float64Array.from({ length: 2 ** 16 }, (_, bits) => shcFromHalf(bits)).buffer)]);
    """
    written, read = map(bytes.fromhex, tools.run(folder, script))
    with np.errstate(over="ignore", invalid="ignore"):
        assert written == np.append(numbers, [math.nan, -math.inf]).astype("f2").tobytes()
        np.testing.assert_array_equal(np.frombuffer(read), np.arange(2**16, dtype="u2").view("f2").astype(float))


def test_what_a_value_leaves_out_is_the_default_or_stays(folder):
    script = """
        import { Instance, Kind, Scene } from "./small.js";
        const bytes = Scene.bytes({ key: { on: false }, lights: [{ color: new Float32Array([5, 6, 7]) }], id: 9n });
        Scene.update(bytes, 0, { lights: [undefined, { kind: Kind.Point }] });
        print([Scene.read(bytes), Instance.create()]);
    """
    light = {"color": [1, 1, 1], "kind": 4, "on": True, "turn": [0, 0, 0, 0]}
    scene = {
        "key": light | {"color": [2, 3, 4], "on": False},
        "lights": [light | {"color": [5, 6, 7]}, light | {"kind": 0}],
        "id": {"bigint": "9"},
    }
    assert tools.run(folder, script) == [scene, {"model": [1, 2, 3, 4], "tint": [255] * 4}]


def test_a_value_that_does_not_fit_is_refused(folder):
    script = """
        import { Light, Scene } from "./small.js";
        print([
            () => Scene.bytes({ lights: [{}, {}, {}] }),
            () => Light.bytes({ color: 1 }),
            () => Light.bytes({ turn: new Float32Array(9) }),
            () => Light.write(new Uint8Array(999).subarray(0, 64), 4),
            () => Light.read(new ArrayBuffer(64), -4),
        ].map(thrown));
    """
    assert tools.run(folder, script) == [
        "RangeError: expected at most 2 elements, found 3",
        "RangeError: expected at most 3 elements, found undefined",
        "RangeError: expected the 4 numbers of a matrix, found 9",
        "RangeError: 64 bytes at offset 4 do not lie within 64",
        "RangeError: 64 bytes at offset -4 do not lie within 64",
    ]


def test_tsc_knows_the_fields(folder, tmp_path):
    host = """
        import { Light, Scene } from "./small.js";
        Scene.bytes({ lights: [{ color: new Float32Array(3), turn: [1, 0, 0, 1] as const }], id: 1n });
        export const light: Light = Scene.create().key;
        Scene.bytes({ lights: [{ colour: [1, 1, 1] }] });
        Scene.bytes({ id: 1 });
        Light.bytes({ on: 1 });
    """
    faults = tools.compile_all(tmp_path, {"small.ts": (folder / "small.ts").read_text(), "host.ts": host})
    assert [line.partition(",")[0] for line in faults.splitlines() if line[0] != " "] == [
        f"{faults.partition('(')[0]}({line}" for line in (5, 6, 7)
    ]
