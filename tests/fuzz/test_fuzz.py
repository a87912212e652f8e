"""A quick slice of the hunt for miscompiles, and proof that it can find one."""

import re

import pytest

from shaderlang.ir.operations import SHIFT_RIGHT
from shaderlang.targets.spirv import composites, function, memory, operations, ssa
from shaderlang.targets.spirv.spec import Op

from . import harness
from .__main__ import main
from .programs import batch

SIZE = 1
SLICE = [(target, seed) for target in harness.TARGETS for seed in range(40 if target == "spv" else 6)]


@pytest.mark.parametrize(("target", "seed"), SLICE)
def test_a_target_agrees_with_the_evaluator(target, seed):
    indices, case = harness.specified(seed, SIZE)
    assert indices
    harness.run(case, target)


def test_a_seed_decides_the_programs():
    assert batch(7, range(SIZE)).text == batch(7, range(SIZE)).text != batch(8, range(SIZE)).text


@pytest.mark.parametrize(
    "feature",
    [
        *r"continue; break; return; switch while \[unroll\] &&= <<= shared impl.P const.if const_select".split(),
        *r"layout\(std140\) layout\(std430\) layout\(scalar\) uniform\[ mat\dx\d \(out.  Model\.Apply".split(),
        r"\.[xyzw]{2,} \S?= ",
        r"\[[^\]]*inout [^\]]*\]\S* \S= ",
        r"Swap\(inout (\w+)\b.*, inout \1\b",
    ],
)
def test_the_slice_has_every_feature(feature, slice_text):
    assert re.search(feature, slice_text)


@pytest.fixture(scope="module")
def slice_text():
    return "".join(batch(seed, range(SIZE)).text for target, seed in SLICE if target == "spv")


def logical_shift(patch):
    patch.setitem(operations._CORE, SHIFT_RIGHT, Op.ShiftRightLogical)


def reused_loads(patch):
    original = memory.Pointer.__init__

    def constant(self, *arguments, **named):
        original(self, *arguments, **named)
        self.is_constant = True

    patch.setattr(memory.Pointer, "__init__", constant)


def continue_as_break(patch):
    patch.setattr(
        function._FunctionEmitter, "visit_jump", lambda self, _: self.builder.leave_for(self._targets["break"])
    )


def sorted_swizzle_store(patch):
    original = composites.overlay
    patch.setattr(composites, "overlay", lambda builder, base, at, new: original(builder, base, sorted(at), new))


def values_outlive_their_branch(patch):
    original = ssa.Builder.rewind
    patch.setattr(ssa.Builder, "rewind", lambda self, mark: original(self, (mark[0], 10**9)))


def first_fault(seeds):
    for seed in seeds:
        indices, case = harness.specified(seed, SIZE)
        if fault := harness.judge(case, "spv"):
            return seed, indices, fault
    pytest.fail("the planted fault went unseen")


@pytest.mark.parametrize(
    ("plant", "kind"),
    [
        (logical_shift, "wrong values"),
        (reused_loads, "wrong values"),
        (continue_as_break, "wrong values"),
        (sorted_swizzle_store, "wrong values"),
        (values_outlive_their_branch, "AssertionError"),
    ],
)
def test_a_planted_fault_is_found(plant, kind, monkeypatch):
    plant(monkeypatch)
    assert first_fault(range(100))[-1].kind == kind


def test_a_failure_shrinks_to_a_case_that_fails_only_with_the_fault(monkeypatch):
    with monkeypatch.context() as patch:
        logical_shift(patch)
        seed, indices, fault = first_fault(range(100))
        case = harness.shrunk(seed, indices, "spv", fault)
        assert harness.judge(case, "spv").kind == "wrong values"
    assert ">>" in case.source
    assert len(case.source) < 1500
    harness.run(case, "spv")


def test_the_command_counts_what_it_ran(tmp_path, capsys):
    assert main(["-t", "spv", "--programs", "3", "--batch", "3", "-o", str(tmp_path)]) == 0
    assert capsys.readouterr().out == "to seed 0: 3 programs, 0 dropped as unspecified; failed: spv 0\n"
