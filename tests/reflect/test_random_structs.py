"""For random structs in every layout, each host's defaults are the very bytes that a running shader writes."""

import random

import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Buffer, dispatch
from tests.reflect import hosts

COUNT = 12
LAYOUTS = ["std140", "std430", "scalar"]


def random_field(rng, structs, depth=0):
    """A type, and a value of it."""
    kind = rng.choice(["scalar", "vector", "matrix", "struct", *["array"] * (2 - depth)])
    if kind == "array":
        length, (element, value) = rng.randint(1, 3), random_field(rng, structs, depth + 1)
        return f"array[{element}, {length}]", f"array({', '.join([value] * length)})"
    if kind == "struct" and structs:
        name = rng.choice(structs)
        return name, f"{name}(first: {rng.randint(0, 9)})"
    scalar = rng.choice(["f16", "f32", "f64"] + ["i32", "u32", "bool"] * (kind != "matrix"))
    columns, rows = rng.randint(2, 4), rng.randint(2, 4)
    shapes = {"vector": (f"vec{rows}[{scalar}]", rows), "matrix": (f"mat{columns}x{rows}[{scalar}]", columns * rows)}
    type, count = shapes.get(kind, (scalar, 1))
    if kind == "matrix" and columns == rows:
        type = f"mat{rows}[{scalar}]"
    return type, f"{type}({', '.join(f'{scalar}({rng.randint(0, 9)})' for _ in range(count))})"


def random_source():
    rng, lines, structs = random.Random(4), [], []
    for number in range(4 + COUNT):
        fields = ["first: u32 = 1"]
        for index in range(rng.randint(1, 4)):
            type, value = random_field(rng, structs[:4])
            fields.append(f"f{index}: {type}" + f" = {value}" * (rng.random() < 0.7))
        rng.shuffle(fields)
        if number >= 4 and number % 4 == 0:
            fields = [f"[offset({8192 * (len(fields) - at)})] {field}" for at, field in enumerate(fields)]
        structs.append(f"S{number}" if number < 4 else f"Top{number - 4}")
        lines.append(
            f"[layout({LAYOUTS[number % 3]})]" * (number >= 4) + f"struct {structs[-1]} {{ {', '.join(fields)} }}"
        )
    lines += [f"external {{ b{n}: storage[Top{n}] }}" for n in range(COUNT)]
    stores = " ".join(f"let d{n}: Top{n}; b{n} = d{n};" for n in range(COUNT))
    return "\n".join([*lines, f"[entry(comp), workgroup(1)] fn Main() {{ {stores} }}"])


@pytest.fixture(scope="module")
def written():
    shader = shaderlang.compile_source(random_source())
    spirv.validate(shader.code, scalar_layout=True)
    buffers = {(0, each["binding"]): Buffer(bytes(each["size"])) for each in shader.reflection["resources"]}
    dispatch(shader.code, "Main", buffers)
    return [buffer.data.hex() for buffer in buffers.values()]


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
