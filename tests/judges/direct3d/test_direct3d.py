"""The Direct3D judges refuse wrong shaders, give right values, and show the wrong ones that FXC computes."""

import re

import numpy as np
import pytest

from tests.judges.direct3d import DXC, FXC, ToolFailure, installation
from tests.judges.direct3d.server import SERVER, Server
from tests.judges.vulkan import Attribute, Buffer, Image, Sampler, VertexBuffer

both = pytest.mark.parametrize("judge", [FXC, DXC], ids=lambda judge: judge.name)

FULL_SCREEN = "float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1)"
VERTEX = f"float4 Vertex(uint id : SV_VertexID) : SV_Position {{ return {FULL_SCREEN}; }}"


def kernel(body, declarations=""):
    return f"""cbuffer Block : register(b0) {{ float4 args; }}; RWByteAddressBuffer res : register(u1); {declarations}
    [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {{ {body} }}"""


def computed(judge, source, args, count, resources=None, **options):
    output = Buffer(bytes(4 * count))
    bound = {"b0": Buffer(np.float32(args), "uniform"), "u1": output, **(resources or {})}
    judge.dispatch(source, "main", bound, **options)
    return np.frombuffer(output.data, np.float32).tolist()


def both_stages(source):
    return {"vert": (source, "Vertex"), "frag": (source, "Fragment")}


# Compiling


def test_microsofts_fxc_answers_and_not_wines():
    result = FXC.validate(kernel("res.Store(0, 7u);"), "main", "comp")
    assert b"Microsoft (R) HLSL Shader Compiler 10.1" in result.bytecode
    assert "store_raw u1.x, l(0), l(7)" in result.disassembly


def test_dxc_signs_what_it_has_validated():
    result = DXC.validate(kernel("res.Store(0, 7u);"), "main", "comp")
    assert "dx.op.bufferStore" in result.disassembly and "1.9.2602" in result.disassembly
    assert any(result.bytecode[4:20])


@both
def test_refuses_a_wrong_shader(judge):
    source = kernel("res.Store(0, missing);")
    result = judge.compile(source, "main", "comp")
    assert (result.is_ok, result.bytecode, result.warnings) == (False, b"", [])
    assert "undeclared identifier 'missing'" in result.errors[0]
    with pytest.raises(AssertionError, match=f"{judge.name} refuses `main`"):
        judge.validate(source, "main", "comp")


@both
def test_reports_a_warning(judge):
    result = judge.validate(kernel("float2 less = args; res.Store2(0, asuint(less));"), "main", "comp")
    (warning,) = result.warnings
    assert "implicit truncation" in warning and result.errors == []


def test_the_validator_refuses_what_dxc_alone_accepts():
    source = kernel("while (true) res.Store(0, 1u);")
    assert DXC.compile(source, "main", "comp", flags=["-Vd"]).is_ok
    with pytest.raises(AssertionError, match="Loop must have break"):
        DXC.validate(source, "main", "comp")


@pytest.mark.parametrize(
    ("declarations", "value", "models"),
    [
        ("", "1u", ("5.0", "6.0")),
        ("// WaveGetLaneCount() float16_t\n", "1u", ("5.0", "6.0")),
        ("Texture2D t[2] : register(t0);", "t[1].Load(0).x", ("5.0", "6.0")),
        ("Texture2D t[2] : register(t0);", "t[id.x].Load(0).x", ("5.1", "6.0")),
        ("Texture2D t[] : register(t0);", "t[1].Load(0).x", ("5.1", "6.0")),
        ("Texture2D t : register(t0, space1);", "t.Load(0).x", ("5.1", "6.0")),
        ("", "WaveGetLaneCount()", (None, "6.0")),
        ("", "float16_t(args.x)", (None, "6.2")),
    ],
)
def test_chooses_the_least_model(declarations, value, models):
    source = kernel(f"res.Store(0, uint({value}));", declarations)
    assert (FXC.least_model(source), DXC.least_model(source)) == models
    assert FXC.compile(source, "main", "comp", "5.0").is_ok == (models[0] == "5.0")
    assert FXC.compile(source, "main", "comp", "5.1").is_ok == (models[0] is not None)
    DXC.validate(source, "main", "comp")


def test_the_view_index_needs_6_1():
    source = "float4 main(uint view : SV_ViewID) : SV_Target0 { return view; }"
    assert FXC.least_model(source) is None
    assert DXC.validate(source, "main", "frag").profile == "ps_6_1"
    assert not DXC.compile(source, "main", "frag", "6.0").is_ok


# The server


def test_serves_again_after_a_hang():
    # Each function is inlined twice into the next.
    functions = "".join(f"float f{n + 1}(float x) {{ return f{n}(x) * f{n}(x + 1); }}" for n in range(60))
    endless = kernel("res.Store(0, asuint(f60(args.x)));", "float f0(float x) { return sin(x); }" + functions)
    with pytest.raises(ToolFailure, match=r"fxc did not end in 0\.2 s"):
        FXC.compile(endless, "main", "comp", time_limit=0.2)
    FXC.validate(kernel("res.Store(0, 1001u);"), "main", "comp")


def test_serves_again_after_a_crash():
    with pytest.raises(ToolFailure, match=r"(?s)no-such-command crashed: .*cannot understand the request"):
        SERVER.ask("no-such-command")
    DXC.validate(kernel("res.Store(0, 1002u);"), "main", "comp")


def test_a_missing_judge_fails(monkeypatch, tmp_path):
    monkeypatch.setattr(installation, "SERVER", tmp_path / "server.exe")
    with pytest.raises(RuntimeError, match="run scripts/judges/direct3d"):
        Server().ask("fxc-disassemble", b"")


# Values


@both
def test_computes_with_each_kind_of_buffer(judge):
    source = kernel(
        "res.Store(4 * id.x, asuint(args.x * asfloat(given.Load(4 * id.x)) + args.y));",
        "ByteAddressBuffer given : register(t2, space1);",
    )
    resources = {"t2, space1": Buffer(np.float32([1, 2, 3]))}
    assert computed(judge, source, [10, 5], 3, resources, groups=(3, 1, 1)) == [15, 25, 35]


@both
def test_a_resource_must_be_bound(judge):
    with pytest.raises(AssertionError, match="nothing is bound"):
        judge.dispatch(kernel("res.Store(0, asuint(args.x));"), "main", {"u1": Buffer(bytes(4))})


def test_shows_fxc_moving_a_load_past_two_stores():
    source = kernel("""uint at = id.x * 24u; uint2 old = res.Load2(at);
        res.Store2(at, asuint(args.xy)); res.Store2(at + 8u, asuint(args.zw)); res.Store2(at + 16u, old);""")
    right = [1, 2, 3, 4, 0, 0]
    assert computed(FXC, source, [1, 2, 3, 4], 6) == [1, 2, 3, 4, 1, 2]
    assert computed(FXC, source, [1, 2, 3, 4], 6, flags=["/Od"]) == right
    assert computed(DXC, source, [1, 2, 3, 4], 6) == right


@pytest.mark.parametrize("test", ["isnan(args.x)", "args.x != args.x"])
def test_shows_fxc_deleting_a_test_for_nan(test):
    source = kernel(f"res.Store(0, asuint({test} ? 1.0 : 2.0));")
    assert computed(FXC, source, [np.nan], 1) == [2]
    assert computed(FXC, source, [np.nan], 1, flags=["/Gis"]) == [1]


def test_shows_fxc_indexing_a_vector_by_a_dot_product():
    source = kernel("res.Store(0, asuint(args[uint(args.w)]));")
    assert computed(FXC, source, [1, 2, 3, 1], 1) == [2]
    assert np.isnan(computed(FXC, source, [np.inf, 2, 3, 1], 1)[0])
    assert computed(DXC, source, [np.inf, 2, 3, 1], 1) == [2]


def test_runs_what_vkd3d_translates_invalidly():
    """It subtracts a vector from a scalar for `firstbithigh`, and decorates one type once for each raw buffer."""
    source = kernel(
        "other.Store(0, 1u); res.Store3(0, asuint(float3(firstbithigh(uint3(args.xyz)))));",
        "RWByteAddressBuffer other : register(u2);",
    )
    assert computed(FXC, source, [1, 6, 256, 0], 3, {"u2": Buffer(bytes(4))}) == [0, 2, 8]


@both
def test_measures_raw_buffers_in_bytes(judge):
    source = kernel(
        "uint2 size; res.GetDimensions(size.x); given.GetDimensions(size.y); res.Store2(0, asuint(float2(size)));",
        "ByteAddressBuffer given : register(t2);",
    )
    assert computed(judge, source, [0], 2, {"t2": Buffer(bytes(20))}) == [8, 20]


def test_dxcs_spirv_does_not_show_its_dxil():
    source = kernel("res.Store(0, asuint(args.x != args.y ? 1.0 : 2.0));")
    assert "fcmp fast une" in DXC.validate(source, "main", "comp").disassembly
    assert computed(DXC, source, [np.nan, 0], 1) == [2]


@both
def test_draws_with_attributes_by_semantic_and_a_texture(judge):
    source = """Texture2D image : register(t0); SamplerState nearest : register(s0);
    struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD5; float tint : TEXCOORD1; };
    Varyings Vertex(float tint : TEXCOORD7, float2 p : TEXCOORD2) {
        Varyings v = { float4(p, 0, 1), p / 2 + 0.5, tint }; return v;
    }
    float4 Fragment(Varyings v) : SV_Target0 { return image.Sample(nearest, v.uv) * v.tint; }"""
    texels = np.arange(64, dtype=np.float32).reshape(4, 4, 4)
    attributes = [Attribute(2, 0, "r32g32_sfloat"), Attribute(7, 8, "r32_sfloat")]
    vertices = VertexBuffer(np.float32([-1, -1, 2, 3, -1, 2, -1, 3, 2]), 12, attributes)
    resources = {"t0": Image(texels, kind="sampled"), "s0": Sampler()}
    assert judge.draw(both_stages(source), resources, vertex_buffers=[vertices]).color == pytest.approx(2 * texels)
    with pytest.raises(AssertionError, match="no attribute feeds TEXCOORD2"):
        judge.draw(both_stages(source), resources)


@both
def test_discard_demotes(judge):
    fragment = """float4 Fragment(float4 p : SV_Position) : SV_Target0 {
        float x = p.x; if (p.x < 1) discard; if (p.y < 9) x *= 3; return ddx_fine(x); }"""
    assert judge.draw(both_stages(VERTEX + fragment)).color[0, :, 0].tolist() == [0, 3, 3, 3]


# Linking


def two_stages(outputs, inputs):
    return both_stages(f"""struct Out {{ float4 p : SV_Position; {outputs} }};
    struct In {{ float4 p : SV_Position; {inputs} }};
    Out Vertex() {{ return (Out)0; }} float4 Fragment(In given) : SV_Target0 {{ return given.p; }}""")


@both
@pytest.mark.parametrize(
    "inputs",
    [
        "",
        "float4 a : a0;",
        "float2 a : A;",
        "float4 a : A; float4 b : B; uint id : SV_PrimitiveID; bool front : SV_IsFrontFace; uint i : SV_SampleIndex;",
    ],
)
def test_links_stages_that_line_up(judge, inputs):
    assert list(judge.link(two_stages("float4 a : A; float4 b : B;", inputs))) == ["vert", "frag"]


@both
@pytest.mark.parametrize(
    ("outputs", "inputs", "fault"),
    [
        ("", "float4 a : A;", "A0 is an input, but no output"),
        ("float4 a : A; float4 b : B;", "float4 b : B;", "register 2.xyzw, and enters as float in register 1.xyzw"),
        ("float a : A; float b : B;", "float b : B;", "register 1.y, and enters as float in register 1.x"),
        ("float2 a : A;", "float3 a : A;", "register 1.xy, and enters as float in register 1.xyz"),
        ("float a : A;", "int a : A;", "enters as int"),
        (
            "float4 a : A; uint layer : SV_RenderTargetArrayIndex;",
            "uint layer : SV_RenderTargetArrayIndex;",
            "SV_RENDERTARGETARRAYINDEX0 leaves as uint in register 2.x, and enters as uint in register 1.x",
        ),
    ],
)
def test_refuses_stages_that_do_not_line_up(judge, outputs, inputs, fault):
    for check in (judge.link, judge.draw):
        with pytest.raises(AssertionError, match=re.escape(fault)):
            check(two_stages(outputs, inputs))


@both
def test_refuses_to_read_what_is_never_written(judge):
    source = """struct V { float4 p : SV_Position; float4 a : A; };
    void Vertex(out V v) { v.p = 1; } float4 Fragment(V v) : SV_Target0 { return v.a; }"""
    with pytest.raises(AssertionError, match=r"A0 is read in .xyzw, which is never written|Not all elements of output"):
        judge.link(both_stages(source))


@both
def test_a_geometry_shader_must_pass_the_primitives_index_on(judge):
    source = """struct V { float4 p : SV_Position; };
    [maxvertexcount(1)] void Geometry(point V v[1], inout PointStream<V> stream) { stream.Append(v[0]); }
    float4 Fragment(V v, uint id : SV_PrimitiveID) : SV_Target0 { return id; }"""
    with pytest.raises(AssertionError, match="`Geometry` to `Fragment`: SV_PRIMITIVEID0 is an input, but no output"):
        judge.link({"frag": (source, "Fragment"), "geom": (source, "Geometry")})


def tessellated(constants="float k : K;", points=3):
    source = f"""{VERTEX} struct V {{ float4 p : SV_Position; }};
    struct Given {{ float outer[3] : SV_TessFactor; float inner : SV_InsideTessFactor; float k : K; }};
    struct Taken {{ float outer[3] : SV_TessFactor; float inner : SV_InsideTessFactor; {constants} }};
    struct Shaded {{ float4 p : SV_Position; float k : K; }};
    Given Patch() {{ Given given = {{ 1, 1, 1, 1, 7 }}; return given; }}
    [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
    [patchconstantfunc("Patch")] V Hull(InputPatch<V, 3> v, uint i : SV_OutputControlPointID) {{ return v[i]; }}
    [domain("tri")] Shaded Domain(OutputPatch<V, {points}> v, Taken taken, float3 at : SV_DomainLocation) {{
        Shaded s = {{ at.x * v[0].p + at.y * v[1].p + at.z * v[2].p, {"taken.k" if constants else 0} }}; return s;
    }}
    float4 Fragment(Shaded s) : SV_Target0 {{ return s.k; }}"""
    return both_stages(source) | {"tess_control": (source, "Hull"), "tess_eval": (source, "Domain")}


@both
def test_draws_a_patch(judge):
    assert judge.draw(tessellated()).color == pytest.approx(np.full((4, 4, 4), 7))


@both
@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"constants": ""}, "K0 is an output, but no input"),
        ({"constants": "int k : K;"}, "enters as int"),
        ({"points": 4}, "leaves with 3 control points, and enters with 4"),
    ],
)
def test_refuses_a_domain_shader_for_another_patch(judge, change, fault):
    with pytest.raises(AssertionError, match=fault):
        judge.link(tessellated(**change))


def test_a_bit_field_of_fxc_ends_at_bit_31():
    """FXC makes one `ibfe` of these shifts, 16 bits long from bit 31."""
    source = """RWByteAddressBuffer n : register(u0);
    [numthreads(1, 1, 1)] void main() { n.Store(0, asuint(asint(n.Load(0)) >> 16 << 1 >> 16)); }"""
    number = Buffer(np.int32([-3]))
    assert "ibfe r0.x, l(16), l(31)" in FXC.compile(source, "main", "comp").disassembly
    FXC.dispatch(source, "main", {"u0": number})
    assert np.frombuffer(number.data, np.int32).tolist() == [-1]
