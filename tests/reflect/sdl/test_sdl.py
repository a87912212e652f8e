"""What the sample does not ask of SDL: compute, the rest of the state, C++, and a header without a pack."""

from pathlib import Path

from tests.judges import sdl
from tests.reflect import hosts
from tests.reflect.pack import project

FILES = {
    "s/sum.sl": """
        struct Numbers { all: uvec4 }
        external {
            spare: uniform[vec4], result: storage[Numbers], bias: push_constant[u32], scale: uniform[u32],
            source: storage[Numbers, readonly],
        }
        [entry(comp), workgroup(4)] fn Main([builtin(local_invocation_index)] n: u32) {
            result.all[n] = source.all[n] * scale + bias;
        }
    """,
    "s/draws.sl": """
        struct Vertex { [format(snorm16x4)] at: vec4 }
        struct Packed { [format(unorm10_10_10_2)] at: vec4 }
        [entry(vert), topology(triangle_fan)] fn Fan(v: Vertex) -> vec4 { return v.at; }
        [entry(vert)] fn Strided([per_instance(2)] v: Vertex) -> vec4 { return v.at; }
        [entry(vert)] fn Wide(v: Packed) -> vec4 { return v.at; }
        [entry(vert), depth_bias(2, 3), depth_clamp, polygon_mode(line), stencil(equal, replace, zero, invert)]
        [alpha_to_coverage] fn Shadow(v: Vertex) -> vec4 { return v.at; }
    """,
}


def test_computes_and_describes_pipelines(tmp_path):
    settings = 'embed = true\nbinding_model = "sdl3"\ntarget_env = "vulkan1.0"'
    out, prefix = project.built(tmp_path, settings, '[[shader]]\nsource = "s/*.sl"', FILES, ["c"]), sdl.installed()
    library = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lSDL3"]
    hosts.run(*hosts.COMPILERS["clang++"], "-I", out, "-o", out / "host", Path(__file__).parent / "host.cpp", *library)
    assert hosts.run(out / "host", env=hosts.validated(tmp_path)) == "15 25 35 45 0 0 0 1 1\n"
