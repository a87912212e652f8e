"""A quick slice of the hunt for miscompiles, and proof that it can find one."""

import re

import attrs
import pytest

import shaderlang
from shaderlang.compiler import Driver
from shaderlang.ir.operations import SHIFT_RIGHT
from shaderlang.targets.spirv import composites, function, memory, opcodes, ssa
from shaderlang.targets.spirv.spec import Op
from tests.support import targets
from tests.support.cases import load_case
from tests.support.run import run_on_vulkan

from . import harness
from .__main__ import main
from .batches import batch
from .lockstep import Unspecified
from .oracle import trial_of
from .traits import ALL, REACH, WIDTHS, Trait
from .worker import Worker

SEEDS = {
    "spv": range(20),
    "glsl": range(4),
    "glsl-es": range(4),
    "hlsl": range(4),
    "msl": range(4),
    "wgsl": range(4),
    "fxc": [3, 6, 8, 15],
    "dxc": [2, 4, 6, 13],
    "tint": [2, 4, 6, 15],
    "angle": [0, 1, 2, 4],
}
PLAIN = ALL & ~(Trait.WORKGROUP | Trait.DRAW | Trait.IMAGES | Trait.F16 | Trait.CONSTANTS | Trait.PRODUCTS | WIDTHS)


@pytest.mark.parametrize(("judge", "seed"), [(judge, seed) for judge, seeds in SEEDS.items() for seed in seeds])
def test_a_judge_agrees_with_the_evaluator(judge, seed):
    assert harness.run(trial_of(batch(seed, reach=REACH[judge])), judge)


def test_a_seed_decides_the_programs():
    assert batch(7).text == batch(7).text != batch(8).text


@pytest.mark.parametrize(
    "feature",
    [
        *r"continue; break; return; switch while &&= <<= shared impl.P const.if const_select".split(),
        *r"layout\(std140\) layout\(std430\) layout\(scalar\) uniform\[ mat\dx\d \(out.  Model\.Apply".split(),
        r"\.[xyzw]{2,} \S?= ",
        r"\[[^\]]*inout [^\]]*\]\S* \S= ",
        r"Swap\(inout (\w+)\b.*, inout \1\b",
        *r"f16\( vec\d\[f16\] mat\dx\d\[f16\] discard; \bddx\( \bddy\( fwidth\( fine\( coarse\(".split(),
        *[rf"\.{method}\(" for method in "Fetch Sample SampleBias SampleLevel SampleGrad SampleDepthComp".split()],
        *r"\.Gather\( \.Size\( \.Levels\( given\.Read canvas\.Read canvas\.Write sink\.Write offset:".split(),
        *r"workgroup_barrier storage_barrier tally\.Load board\d+\[\(lane".split(),
        *[rf"vec\d\[{sign}{bits}\]" for sign in "iu" for bits in (8, 16, 64)],
        *r"add_carry sub_borrow mul_extended outer_product [iu]\d+\(dot bitcast\[[iu]64 switch.*[iu]8\(args".split(),
        *[rf"\W{name}\)" for name in ("Offset", "Stride", "Gain", "IsOn")],
        *[
            rf"\[unroll{hint}\] {loop}"
            for hint in ("", r"\(hint\)", r"\(never\)")
            for loop in ("for k", "for e", r"while \(true\)\n", r"while \(.*Bump")
        ],
    ],
)
def test_the_programs_have_every_feature(feature, many_programs):
    assert re.search(feature, many_programs)


@pytest.fixture(scope="module")
def many_programs():
    return "".join(batch(seed).text for seed in range(300))


def logical_shift(patch):
    patch.setitem(opcodes.CORE, SHIFT_RIGHT, Op.ShiftRightLogical)


def reused_loads(patch):
    original = memory.Pointer.__init__

    def constant(self, *arguments, **named):
        original(self, *arguments, **named)
        self.is_constant = True

    patch.setattr(memory.Pointer, "__init__", constant)


def continue_as_break(patch):
    patch.setattr(
        function.FunctionEmitter, "visit_jump", lambda self, _: self.builder.leave_for(self._targets["break"])
    )


def sorted_swizzle_store(patch):
    original = composites.overlay
    patch.setattr(composites, "overlay", lambda builder, base, at, new: original(builder, base, sorted(at), new))


def values_outlive_their_branch(patch):
    original = ssa.Builder.rewind
    patch.setattr(ssa.Builder, "rewind", lambda self, join: original(self, ssa.Join(join.depth, 10**9)))


@pytest.fixture
def fresh_driver(monkeypatch):
    """A driver remembers its outputs, which would carry a planted fault out of its test, or keep it from acting."""
    monkeypatch.setattr(targets, "DRIVER", Driver())


def first_failure(reach):
    for seed in range(100):
        outcome = harness.attempt(batch(seed, reach=reach), "spv")
        if outcome.status == "failed":
            return seed, outcome
    pytest.fail("the planted fault went unseen")


@pytest.mark.parametrize(
    ("plant", "kind"),
    [
        (logical_shift, "wrong values"),
        (reused_loads, "wrong values"),
        (continue_as_break, "wrong values"),
        (sorted_swizzle_store, "wrong values"),
        (values_outlive_their_branch, "dominate"),
    ],
)
def test_a_planted_fault_is_found(plant, kind, monkeypatch, fresh_driver):
    plant(monkeypatch)
    assert kind in first_failure(PLAIN)[1].kind


@pytest.mark.parametrize(
    ("traits", "right", "wrong"),
    [
        (Trait.SINGLE | Trait.F16, r"(See\d+\(x: f16\) \{ Note\(u32\(i32\(x)", r"\1 + 1"),
        (Trait.SINGLE | Trait.INT8, r"(See\d+\(x: i8\) \{ Note\(u32\()x", r"\1u8(x)"),
        (Trait.SINGLE | Trait.INT64, r"u32\(x >> 32\)", "u32(x >> 33)"),
        (Trait.SINGLE | Trait.PRODUCTS, r"add_carry", "sub_borrow"),
        (Trait.SINGLE | Trait.CONSTANTS | Trait.OVERRIDES, r"\[constant_id\(\d\)\] option", "const"),
        (Trait.SINGLE | Trait.IMAGES, r"\.Fetch\(", ".Fetch(0 * "),
        (Trait.SINGLE | Trait.IMAGES, r"(\.SampleLevel\(.*, )f32\((\d)\)", r"\1f32(3 - \2)"),
        (Trait.SINGLE | Trait.IMAGES, r"(sink\.Write.*)\);", r"\1 + 1);"),
        (Trait.DRAW | Trait.IMAGES, r"(\.SampleBias\(.*, )(-?1)\)", r"\1-(\2))"),
        (Trait.DRAW, r"\bddx\(", "ddy("),
        (Trait.DRAW, r"discard;", ""),
        (Trait.WORKGROUP, r"\[\(lane \+ \d\) % 4\]", "[lane]"),
    ],
)
def test_a_wrong_value_of_each_kind_is_caught(traits, right, wrong):
    """The judge runs an altered program, and is held to the values of the real one."""
    for seed in range(300):
        real = batch(seed, reach=traits | Trait.STORAGE).flattened()
        if re.search(right, real.source):
            trial = trial_of(real)
            assert harness.run(trial, "spv")
            altered = targets.analyse(re.sub(right, wrong, real.source), real.options)
            try:
                harness.run(attrs.evolve(trial, program=altered), "spv")
            except AssertionError as error:
                assert "gave wrong values" in str(error)
                return
    pytest.fail("the wrong value went unseen")


@pytest.mark.parametrize(
    ("stage", "defined", "undefined", "reason"),
    [
        (Trait.WORKGROUP, "P0Run();", "res.traceP0[0] = lane;", "race for"),
        (Trait.WORKGROUP, "P0Run();", "Note(res.traceP0[0]); workgroup_barrier();", "race for"),
        (Trait.WORKGROUP, "P0Run();", "if (lane > 0) workgroup_barrier();", "divergent"),
        (Trait.WORKGROUP, "if (lane == 0) P0tally.Store(0);", "P0tally.Add(1);", "before it is written"),
        (Trait.DRAW, "P0Run();", "if (lane > 0) Note(u32(ddx(at.x)));", "divergent"),
        (Trait.DRAW, "P0Run();", "Note(u32(ddx(f32(column * row))));", "may be coarse"),
    ],
)
def test_the_oracle_refuses_what_has_no_one_result(stage, defined, undefined, reason):
    real = batch(0, reach=stage | Trait.STORAGE).flattened()
    trial_of(real)
    with pytest.raises(Unspecified, match=reason):
        trial_of(attrs.evolve(real, source=real.source.replace(defined, undefined)))


def test_a_failure_shrinks_to_a_case_that_fails_only_with_the_fault(monkeypatch, tmp_path, fresh_driver):
    with monkeypatch.context() as patch:
        logical_shift(patch)
        seed, outcome = first_failure(PLAIN)
        small = harness.shrunk(seed, [0], PLAIN, "spv", outcome)
    assert small.kind == "wrong values"
    assert ">>" in small.source
    assert len(small.source) < 1500
    (path := tmp_path / "small.sl").write_text(small.source)
    case = load_case(path)
    run_on_vulkan(case, shaderlang.compile_source(case.source, options=case.options).code)


def test_the_command_counts_what_it_ran(tmp_path, capsys):
    assert main(["-t", "spv", "--programs", "3", "--batch", "3", "-o", str(tmp_path)]) == 0
    counts = "3 programs, 3 accepted, 3 right, 0 wrong, 0 not run for values, 0 failed; 0 more dropped as unspecified"
    assert capsys.readouterr().out == f"spv: {counts}\n"


def test_the_command_groups_failures_by_their_error(tmp_path, capsys, monkeypatch):
    def refuse(_, batch, judge):
        return harness.Outcome("failed", f"shader.hlsl({batch.seed},9): error X4000: 'v{batch.seed}' is unset", "text")

    monkeypatch.setattr(Worker, "attempt", refuse)
    assert main(["-t", "fxc", "--programs", "8", "--seed", "5", "-o", str(tmp_path)]) == 1
    assert capsys.readouterr().out.splitlines() == [
        "fxc seed 5: shader.hlsl(5,9): error X4000: 'v5' is unset",
        "fxc seed 6: shader.hlsl(6,9): error X4000: 'v6' is unset",
        "fxc: 8 programs, 0 accepted, 0 right, 0 wrong, 0 not run for values, 8 failed; 0 more dropped as unspecified",
        "     2 x error X4000: _ is unset (seeds 5 6)",
    ]
    assert (tmp_path / "fxc-6.sl").read_text() == "text"
