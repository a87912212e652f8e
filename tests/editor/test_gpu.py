"""The language server on pointers, resources, and mesh and ray stages."""

import random
import re
from pathlib import Path

import pytest
from lsprotocol import types as lsp

from shaderlang.compiler import Driver
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.operations import RAY_FLAGS
from shaderlang.syntax.lexer import Tokens
from tests.editor.client import edited, position_in
from tests.editor.test_half_typed import ask_everything
from tests.editor.test_reading import colours
from tests.editor.test_resolver import compare, snapshots

PATH = Path(__file__).with_name("gpu.sl")
SHADER = PATH.read_text(encoding="utf-8")
RAY = "vec3(0), vec3(1), 0, 1"
MESH = "mesh: mesh_output[Corner, Face]"


def at(marked):
    """The shader with the cursor where this piece of it has one."""
    assert marked.replace("§", "") in SHADER
    return SHADER.replace(marked.replace("§", ""), marked, 1)


def labels(editor, text):
    return [each.label for each in editor.open(SHADER + text).ask("completion").items]


def test_the_syntax_agrees_with_the_checker():
    snapshot = next(snapshots(Driver(observes=True), PATH))
    compared, disagreements = compare(snapshot)
    assert not snapshot.analysis.diagnostics and disagreements == []
    assert (str(PATH), SHADER.index("value + node[1]")) in compared


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fn F(p: ptr[Node]) { p.§ }", "value next visits"),
        ("fn F() { first.next[2].next.§", "value next visits"),
        ("fn F(p: ptr[Node]) { let q = (p + 1).§", "value next visits"),
        ("fn F(p: ptr[ptr[Batch]]) { p[0].§ }", "meshlets First"),
        ("fn F(p: ptr[vec2]) { p.§ }", "x y xy r g rg"),
        ("fn F(p: ptr[atomic[f32]]) { p.§ }", "Load Store Add Exchange"),
        ("fn F[T](p: ptr[Box[Batch]], x: T) { p.inner.§ }", "meshlets First"),
        ("fn F(batch: task_payload[Batch]) { batch.§ }", "meshlets First"),
        ("fn F(i: u32) { batches[non_uniform(i)].§ }", "meshlets First"),
        ("fn F() { record.§ }", "color"),
        ("fn F() { tile.§ }", "Size"),
        ("fn F() { for each in tile { each.§ } }", "color"),
        (f"fn F({MESH}) {{ mesh.§ }}", "vertices primitives SetCounts SetVertex SetPrimitive SetIndices"),
        (f"fn F({MESH}) {{ mesh.vertices[0].§ }}", "position uv"),
        (f"fn F({MESH}) {{ mesh.primitives[0].§ }}", "culled material"),
        ("fn F() { scene.§ }", "Trace Query"),
        ("fn F() { albedo.§ }", "Read"),
        ("fn F() { texels.§ }", "Fetch Size"),
        ("const K = ray_flags.§", " ".join(RAY_FLAGS)),
        ("const K = u64.§", "Max Min"),
        ("[entry(mesh), output(§", "points lines triangles"),
        ("[entry(geom), output(§", "points line_strip triangle_strip"),
        ("[entry(comp), derivatives(§", "quads linear"),
        ("struct S { [builtin(§", " ".join(BUILTINS)),
    ],
)
def test_exactly_these_are_offered(editor, text, expected):
    assert labels(editor, text) == expected.split()


@pytest.mark.parametrize(
    ("text", "offered", "withheld"),
    [
        ("fn F(x: §", "u8 i64 ptr ray_query mesh_output task_payload storage_texel_buffer", "Proceed"),
        ("fn F(inout q: ray_query) { q.§ }", "Proceed CandidateDistance", "Trace"),
        (f"fn F() {{ const if (false) {{ let q = scene.Query({RAY}); q.§ }} }}", "Proceed HasHit", "Trace"),
        ("fn F() { counts.§ }", "Read AtomicAdd AtomicCompareExchange", "Add"),
        ("fn F() { shadows.§ }", "GatherDepthComp Sample QueryLevel", "AtomicAdd"),
        (f"fn F() {{ let q = scene.Query({RAY}, §", "flags: mask:", "miss_index:"),
        (f"fn F(x: f32) {{ scene.Trace({RAY}, inout x, mask: 1, §", "flags: miss_index: record_offset:", "mask:"),
        ("fn F() { scene.Query(vec3(0), §", "vec3", "flags:"),
        ("fn F() { shadows.Fetch(ivec2(0), 0, §", "offset:", "flags:"),
        ("fn F() { texels.Fetch(0, §", "texels", "offset:"),
        ("[entry(§", "task mesh ray_gen callable", "vec3"),
        ("[entry(mesh), §", "max_primitives output workgroup cull", "domain interlock topology"),
        ("[entry(frag), §", "interlock precise", "workgroup"),
        ("[entry(miss)] fn F([builtin(§", "launch_indices ray_tmax subgroup_size", "hit_distance position"),
        ("[entry(frag)]\nfn F(x: f32, [builtin(§", "barycentrics", "stencil_reference launch_size"),
        ("[entry(frag)] fn F() -> [builtin(§", "stencil_reference frag_depth", "barycentrics"),
        ("[entry(any_hit)] fn F([§", "hit_attribute builtin", "entry"),
        ("[entry(miss)] fn F([§", "builtin", "hit_attribute"),
        ("[§\nfn F();", "spirv capability extension pure", "aliased"),
        ('[spirv("§', "OpSDot OpReadClockKHR", "vec3 Shader OpGenericCastToPtr"),
        ('[spirv("OpSD§")] fn F();', "OpSDot", "vec3"),
        ('[spirv("OpSDot"), capability("Int8", "§', "DotProductInputAll", "OpSDot Kernel"),
        ('[extension("SPV_§', "SPV_KHR_shader_clock", "OpSDot"),
        ('fn F([builtin("§', "SMIDNV", "position"),
        ("fn F() { DeviceClock(1).§ }", "x y", "z"),
        ("external { [§", "aliased coherent attachment_index", "row_major"),
        ("struct S { [§", "row_major offset per_primitive per_vertex", "aliased"),
        ("fn F() { [§", "precise mediump uninitialized", "aliased"),
    ],
)
def test_these_are_among_the_offered(editor, text, offered, withheld):
    found = set(labels(editor, text))
    assert set(offered.split()) <= found and not set(withheld.split()) & found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fn F(x: f32) { scene.Trace(" + RAY + ", §", "tmax: f32, «inout payload: P», flags: u32 = 0, mask: u32 = 255"),
        ("fn F() { scene.Query(" + RAY + ", mask: §", "«mask: u32 = 255») -> ray_query"),
        ("fn F() { first.visits.CompareExchange(0, §", "fn CompareExchange(expected, «desired»)"),
        ("fn F(p: ptr[atomic[u32]]) { p.Add(§", "fn Add(«value»)"),
        ("fn F() { texels.Fetch(§", "fn Fetch(«texel»)"),
        ("fn F() { counts.AtomicAdd(ivec2(0), §", "fn AtomicAdd(texel, «value»)"),
        (f"fn F({MESH}) {{ mesh.SetCounts(3, §", "fn SetCounts(vertices: u32, «primitives: u32»)"),
        ("fn F() { add_carry(1, 2, §", "fn add_carry(a: T, b: T, «out carry: T») -> T"),
        ("fn F() { DeviceClock(§", "fn DeviceClock(«scope: u32») -> uvec2"),
        ("fn F() { ptr[Node](§", "ptr[Node](«address: u64»)"),
    ],
)
def test_signature_help(editor, text, expected):
    help = editor.open(SHADER + text).ask("signatureHelp")
    label = help.signatures[0].label
    start, end = help.signatures[0].parameters[help.active_parameter].label
    assert expected in f"{label[:start]}«{label[start:end]}»{label[end:]}"


@pytest.mark.parametrize(
    ("place", "said"),
    [
        ("node.§next;", ["next: ptr[Node]", "std430: offset 8, size 8"]),
        ("next: ptr[§Node]", ["struct Node", "```\n\nstd430: size 24, alignment 8"]),
        ("let §node", ["let node: ptr[Node]"]),
        ("let §query", ["let query: ray_query"]),
        ("[Payload, §Slots]", ["const Slots: u32 = Lanes * 2"]),
        ("workgroup(§Lanes)", ["option Lanes: u32 = 32"]),
        ("§ray_flags.", ["`u32` constants", "`SkipAABBs`"]),
        ("ray_flags.§Opaque", ["Opaque: u32 = 1"]),
        ("§miss_index:", ["miss_index: u32 = 0", "`Trace`"]),
        ("scene.§Trace", ["inout payload: P", "Only in the ray generation, closest-hit or miss stage."]),
        ("query.§Proceed", ["fn Proceed() -> bool"]),
        ("mesh.§vertices", ["vertices: dyn_array[Corner]"]),
        ("[lane].§uv", ["uv: vec2"]),
        ("builtin(§hit_distance)", ["closest-hit or any-hit stage", "`f32`"]),
        ("[§hit_attribute]", ["report_hit"]),
        ("§DeviceClock(1)", ['[spirv("OpReadClockKHR")] fn DeviceClock(scope: u32) -> uvec2']),
        ("= §record;", ["record: shader_record[Payload]", "size 16"]),
    ],
)
def test_hover(editor, place, said):
    text = editor.open(at(place)).ask("hover").contents.value
    assert [each for each in said if each not in text] == [], text


@pytest.mark.parametrize("name", "Node next Batch meshlets First Corner uv material color Slots DeviceClock".split())
@pytest.mark.parametrize("is_removed", [False, True], ids=["checked", "removed"])
def test_every_use_is_found_and_renamed(editor, name, is_removed):
    """With the functions removed, only the syntax can tell."""
    shader = re.sub(r"^\[(?=entry|export)", "[cond(false), ", SHADER, flags=re.MULTILINE) if is_removed else SHADER
    first, *_, last = uses = [each.start() for each in re.finditer(rf"\b{name}\b", shader)]
    editor.open(f"{shader[:last]}§{shader[last:]}")
    (definition,) = editor.ask("definition")
    assert definition.range.start == position_in(shader, first)
    assert len(editor.ask("references", context=lsp.ReferenceContext(True))) == len(uses)
    (edits,) = editor.ask("rename", new_name="Other").changes.values()
    assert edited(shader, edits) == re.sub(rf"\b{name}\b", "Other", shader)


def test_semantic_tokens(editor):
    found = colours(editor.open(SHADER))
    assert {
        ("ptr", "type defaultLibrary"),
        ("ray_flags", "variable readonly defaultLibrary"),
        ("miss_index", "parameter defaultLibrary"),
        ("Proceed", "method defaultLibrary"),
        ("vertices", "property defaultLibrary"),
        ("closest_hit", "enumMember"),
        ("spirv", "decorator"),
    } - set(found) == set()
    assert found.count(("Node", "struct")) == SHADER.count("ptr[Node]")
    assert found.count(("next", "property")) == SHADER.count(".next")


def test_a_quote_opens_the_list_only_for_names_of_spirv(editor):
    context = lsp.CompletionContext(lsp.CompletionTriggerKind.TriggerCharacter, '"')
    assert editor.open('[spirv("§').ask("completion", context=context).items
    for text in ('[tag("§', '[spirv("OpNop"§', 'fn F() { spirv("§'):
        assert not editor.open(text).ask("completion", context=context).items


def test_a_struct_named_ptr_is_no_pointer(editor):
    text = "struct ptr[T] { own: T } struct S { x: f32 } [cond(false)] fn F(p: ptr[S]) { p.§ }"
    assert [each.label for each in editor.open(text).ask("completion").items] == ["own"]


@pytest.mark.parametrize(
    "text",
    [
        "alias P = ptr[P]; fn F(p: P) { p[0].x.§ }",
        "struct G[T] { next: ptr[G[G[T]]] } fn F(p: ptr[G[f32]]) { p.next.next.§ }",
        "fn F(m: mesh_output[f32]) { m.primitives[0].x; workgroup_uniform_load().§ }",
        "[entry(nothing), output(§",
    ],
)
def test_odd_text(editor, text):
    ask_everything(editor, text, "main.sl")


def test_the_shader_cut_off(editor):
    for end in random.Random(0).sample(list(Tokens(SHADER).ends), 15):
        ask_everything(editor, f"{SHADER[:end]}§", "main.sl")
