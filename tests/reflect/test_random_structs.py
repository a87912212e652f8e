"""For random structs in every layout, each host's defaults are the very bytes that a running shader writes."""

import random
import re

import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Address, Buffer, dispatch
from tests.reflect import hosts

COUNT = 18
LAYOUTS = ["std140", "std430", "scalar"]
INTEGERS = [f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64)]
#: These structs are written through pointers, and the others in storage buffers.
POINTED_AT = range(1, COUNT, 2)


def random_number(rng, scalar):
    if scalar not in INTEGERS:
        return f"{scalar}({rng.randint(0, 9)})"
    return rng.choice([f"{scalar}.Min", f"{scalar}.Max", f"{scalar}({rng.getrandbits(int(scalar[1:]) - 1)})"])


def random_field(rng, structs, depth=0):
    """A type, and a value of it."""
    kind = rng.choice(["scalar", "vector", "matrix", "struct", "pointer", *["array"] * (2 - depth)])
    if kind == "array":
        length, (element, value) = rng.randint(1, 3), random_field(rng, structs, depth + 1)
        return f"array[{element}, {length}]", f"array({', '.join([value] * length)})"
    if kind == "struct" and structs:
        name = rng.choice(structs)
        return name, f"{name}(first: {rng.randint(0, 9)})"
    if kind == "pointer":
        type = f"ptr[{rng.choice(['vec3', 'array[vec3[u16], 2]', 'Top0', *structs])}]"
        return type, f"{type}({random_number(rng, 'u64')})"
    scalar = rng.choice(["f16", "f32", "f64"] + [*INTEGERS, "bool"] * (kind != "matrix"))
    columns, rows = rng.randint(2, 4), rng.randint(2, 4)
    shapes = {"vector": (f"vec{rows}[{scalar}]", rows), "matrix": (f"mat{columns}x{rows}[{scalar}]", columns * rows)}
    type, count = shapes.get(kind, (scalar, 1))
    if kind == "matrix" and columns == rows:
        type = f"mat{rows}[{scalar}]"
    return type, f"{type}({', '.join(random_number(rng, scalar) for _ in range(count))})"


def random_source():
    rng, lines, structs = random.Random(4), [], []
    for number in range(4 + COUNT):
        fields = ["first: u32 = 1"]
        for index in range(rng.randint(2, 5)):
            type, value = random_field(rng, structs[:4])
            order = "[row_major] " * ("mat" in type and rng.random() < 0.5)
            fields.append(f"{order}f{index}: {type}" + f" = {value}" * (rng.random() < 0.7))
        rng.shuffle(fields)
        if number >= 4 and number % 4 == 0:
            fields = [f"[offset({8192 * (len(fields) - at)})] {field}" for at, field in enumerate(fields)]
        structs.append(f"S{number}" if number < 4 else f"Top{number - 4}")
        lines.append(
            f"[layout({LAYOUTS[number % 3]})]" * (number >= 4) + f"struct {structs[-1]} {{ {', '.join(fields)} }}"
        )
    stores = ""
    for n in range(COUNT):
        content, place = (f"ptr[Top{n}]", f"b{n}[0]") if n in POINTED_AT else (f"Top{n}", f"b{n}")
        lines.append(f"external {{ b{n}: storage[{content}] }}")
        stores += f"let d{n}: Top{n}; {place} = d{n}; "
    return "\n".join([*lines, f"[entry(comp), workgroup(1)] fn Main() {{ {stores} }}"])


@pytest.fixture(scope="module")
def written():
    shader = shaderlang.compile_source(random_source())
    spirv.validate(shader.code, scalar_layout=True)
    resources, targets = {}, []
    for each in shader.reflection["resources"]:
        content = shader.reflection["pointees"][each["pointer"]["pointee"]] if "pointer" in each else each
        targets.append(Buffer(bytes(content["size"])))
        pointer = Buffer(bytes(8), addresses={0: Address(targets[-1])})
        resources[0, each["binding"]] = pointer if "pointer" in each else targets[-1]
    dispatch(shader.code, "Main", resources, validate=False)
    return [buffer.data.hex() for buffer in targets]


def test_the_structs_have_every_kind_of_field():
    source = random_source()
    assert all(word in source for word in [*INTEGERS, "i64.Min", "u64.Max", "ptr[Top0]", "[offset"])
    assert re.search(r"row_major\] f\d: array", source) and re.search(r"row_major\] f\d: mat\dx\d\S* =", source)


def test_c(written, tmp_path):
    (tmp_path / "shader.h").write_text(hosts.bindings("c", random_source()))
    program = f"""
        #include <stdio.h>
        #include "shader.h"
        #define PRINT(T) {{ T t; T##_init(&t); \\
            for (size_t i = 0; i < sizeof t; i++) printf("%02x", ((uint8_t *)&t)[i]); }}
        int main(void) {{ {" ".join(f'PRINT(shader_Top{n}) puts("");' for n in range(COUNT))} return 0; }}
    """
    assert hosts.run_c(tmp_path, program).split() == written


def test_rust(written, tmp_path):
    program = f"""
        include!(env!("BINDINGS"));
        fn print(bytes: &[u8]) {{ bytes.iter().for_each(|byte| print!("{{:02x}}", byte)); println!(); }}
        fn main() {{ {" ".join(f"print(Top{n}::default().as_bytes());" for n in range(COUNT))} }}
    """
    assert hosts.run_rust(tmp_path, program, hosts.bindings("rust", random_source())).split() == written


def test_python(written):
    module = hosts.load_python(hosts.bindings("python", random_source()))
    assert [getattr(module, f"Top{n}_default")().tobytes().hex() for n in range(COUNT)] == written
