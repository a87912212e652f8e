"""A name of GLSL or HLSL gets SL's spelling, and all that a hint names exists."""

import re

import pytest

from shaderlang.check.predeclared import PREDECLARED
from shaderlang.compiler import Driver
from shaderlang.diagnostics import foreign_names, habits
from shaderlang.ir.attributes import ATTRIBUTES
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.operation import Family
from shaderlang.ir.operations import FUNCTIONS, OPERATIONS, RAY_DEFAULTS, RAY_FLAGS
from shaderlang.syntax.lexer import KEYWORDS

METHODS = {each.word for each in OPERATIONS.values() if each.is_method}
WORDS = {word for each in ATTRIBUTES.values() for word in each.form.words}
#: The names in hints that stand for the reader's own.
PLACEHOLDERS = """
a address albedo attachment attribute b Brdf camera Camera condition count counter data desired direction dx dy expected
face Face field high i image index kind Lighting lod low mesh Name Node origin p payload Payload primitives query record
scene Size sl t T texel texels tile tmax tmin Type uv value vertex Vertex vertices weights words x xy y z D
""".split()

RESOURCES = """external
{
    scene: acceleration_structure,
    image: texture2D[u32, readwrite, r32ui],
    shadows: depth_sampler2D,
    [attachment_index(0)] attachment: input_attachment,
}"""


def errors(source):
    driver = Driver({"Lib.sl": "[export] struct RayDesc { x: f32 }"}.get)
    diagnostics = driver.analyse(driver.load("shader.sl", content=source), {}).diagnostics
    return [each for each in diagnostics if each.severity == "error"]


def advice(source):
    (error,) = errors(source)
    return error.replacement or error.help


def test_what_a_hint_shows_exists():
    hints = [*foreign_names.REPHRASED.values(), *foreign_names.DECLARATIONS.values()]
    hints += [help for _, help in habits.FOREIGN_SYNTAX.values()]
    code = " ".join(re.findall("`(.*?)`", " ".join(hints)))
    assert set(re.findall(r"\.(\w+)\(", code)) <= METHODS
    assert set(re.findall(r"ray_flags\.(\w+)", code)) <= set(RAY_FLAGS)
    assert set(re.findall(r"(?<![.\w])(\w+)\(", code)) <= {*PREDECLARED, *ATTRIBUTES}
    known = {*PREDECLARED, *ATTRIBUTES, *WORDS, *METHODS, *KEYWORDS, *RAY_FLAGS, *RAY_DEFAULTS, *PLACEHOLDERS}
    assert set(re.findall(r"\b[A-Za-z_]\w*", code)) - known == set()


def test_each_replacement_exists():
    types = [*foreign_names.TYPES.values()]
    assert not errors("".join(f"alias _T{index} = {type};" for index, type in enumerate(types)))
    for name in foreign_names.RENAMED.values():
        head, _, member = name.partition(".")
        assert head.partition("[")[0] in PREDECLARED and (not member or member in RAY_FLAGS), name
    assert {word for words in foreign_names.METHODS.values() for word in words.split()} <= METHODS
    assert set(foreign_names.ATTRIBUTE_WORDS.values()) <= WORDS
    assert set(foreign_names.ATTRIBUTES.values()) <= set(ATTRIBUTES)


def test_every_builtin_and_ray_flag_has_a_foreign_name():
    assert set(foreign_names.BUILTINS.values()) == set(BUILTINS)
    assert {f"ray_flags.{name}" for name in RAY_FLAGS} <= set(foreign_names.RENAMED.values())


def test_every_method_of_a_query_is_in_a_hint():
    named = set(re.findall(r"query\.(\w+)", " ".join(foreign_names.REPHRASED.values())))
    assert named == {each.word for each in OPERATIONS.values() if each.family is Family.RAY_QUERY}


def test_every_subgroup_operation_is_found_by_its_name_in_glsl():
    own = [name for name in FUNCTIONS if name.startswith("subgroup_")]
    glsl = [re.sub(r"_([lm]sb|\w)", lambda found: found[1].upper(), name) for name in own]
    assert "subgroupBallotFindLSB" in glsl
    assert [advice(f"const _K = {name};") for name in glsl] == own


def test_a_number_type_becomes_one_that_exists_or_none():
    scalars = [f"{kind}{bits}_t" for kind in ("int", "uint", "float") for bits in (8, 16, 32, 64)]
    names = [scalar + shape for scalar in [*scalars, "half", "int", "bool"] for shape in ("", "3", "2x3", "x3")]
    names += [f"{kind}{bits}{shape}" for kind in "iuf" for bits in (8, 16, 32, 64) for shape in ("vec4", "mat2x3")]
    types = set(filter(None, map(habits.foreign_type, names)))
    assert len(types) > 30
    assert not errors("".join(f"alias _T{index} = {type};" for index, type in enumerate(types)))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("uint64_t(1)", "u64"),
        ("int8_t(1)", "i8"),
        ("u16vec4(1)", "vec4[u16]"),
        ("uint16_t3(1)", "vec3[u16]"),
        ("i32vec2(1)", "ivec2"),
        ("float16_t2x3(1)", "mat3x2[f16]"),
        ("f16mat2x3(1)", "mat2x3[f16]"),
        ("usamplerBuffer", "texel_buffer[u32]"),
        ("subpassLoad(attachment)", "attachment.Read()"),
        ("attachment.SubpassLoad()", "Read"),
        ("shadows.GatherCmp(vec2(0), 1)", "GatherDepthComp"),
        ("imageAtomicCompSwap(image)", "image.AtomicCompareExchange(texel, expected, desired)"),
        ("InterlockedAdd(image)", "image.AtomicAdd(texel, value)"),
        ("image.InterlockedMax(ivec2(0), 1)", "AtomicMax"),
        ("uaddCarry(1, 2)", "add_carry"),
        ("outerProduct(1, 2)", "outer_product"),
        ("memoryBarrierShared()", "workgroup_fence"),
        ("workgroupUniformLoad(1)", "workgroup_uniform_load"),
        ("QuadReadAcrossY(1)", "subgroup_quad_swap_vertical"),
        ("WaveGetLaneIndex()", "[builtin(subgroup_invocation_index)]"),
        ("gl_LaunchIDEXT", "[builtin(launch_indices)]"),
        ("InstanceID()", "[builtin(instance_custom_index)]"),
        ("TraceRay(scene)", "scene.Trace("),
        ("RAY_FLAG_FORCE_OPAQUE", "ray_flags.Opaque"),
        ("IgnoreHit()", "ignore_hit"),
        ("ReportHit(1, 0, 1)", "report_hit"),
        ("CallShader(0)", "call_shader"),
        ("rayQueryGetIntersectionTEXT(query, true)", "query.Distance()"),
        ("query.CommittedInstanceID()", "InstanceCustomIndex"),
        ("query.CandidateTriangleBarycentrics()", "CandidateBarycentrics"),
        ("query.TraceRayInline(scene)", "scene.Query("),
        ("query.CommittedStatus()", "query.HasHit()"),
        ("SetMeshOutputsEXT(3, 1)", "mesh.SetCounts("),
        ("DispatchMesh(1, 1, 1)", "launch_meshes("),
    ],
)
def test_a_foreign_name_gets_its_spelling(written, expected):
    given = advice(f"{RESOURCES} [export] fn F(inout query: ray_query) {{ let _x = {written}; }}")
    assert given == expected or (" " in given and expected in given)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("[entry(raygen)] fn F()", "ray_gen"),
        ('[shader("miss")] fn F()', "entry"),
        ("[rgen] fn F()", "entry(ray_gen)"),
        ("[entry(frag), earlydepthstencil] fn F()", "early_fragment_tests"),
        ("[entry(rgen)] fn F()", "ray_gen"),
        ('[entry("raygeneration")] fn F()', "ray_gen"),
        ('[entry("closesthit")] fn F()', "closest_hit"),
        ("[entry(amplification)] fn F()", "task"),
        ("[entry(miss)] fn F([builtin(DispatchRaysIndex)] _x: uvec3)", "launch_indices"),
        ("[entry(frag)] fn F([builtin(SV_CullDistance0)] _x: array[f32, 1])", "cull_distance"),
        ("[entry(frag)] fn F([builtin(SV_POSITION)] _x: vec4)", "position"),
    ],
)
def test_a_foreign_word_in_an_attribute_gets_its_spelling(head, expected):
    assert advice(f"{head} {{ }}") == expected


def test_an_export_comes_before_a_foreign_name():
    assert advice("import Lib; alias _T = RayDesc;") == "add `import RayDesc from Lib;`"
