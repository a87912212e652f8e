"""Runs a case's compiled code and checks what it computes."""

from copy import copy

from tests.judges import spirv
from tests.judges.vulkan import Address, Buffer, dispatch, draw


def run_on_vulkan(case, code, target_env=None):
    """Validate a case, and check any values that it has, from one SPIR-V module that holds all its entry points."""
    spirv.validate(code, target_env, scalar_layout=case.scalar_layout)
    if case.lacks:
        declared = spirv.capabilities(code).intersection(case.lacks)
        assert not declared, f"{case.name} declares {', '.join(sorted(declared))}"
    if case.kind == "compile":
        return
    entries = spirv.entry_points(code)
    if case.pipeline:
        entries = [(stage, name) for stage, name in entries if name == f"{case.pipeline}_{stage}"]
        assert entries, f"{case.name} has no pipeline `{case.pipeline}`"
    stages = {stage: (code, name) for stage, name in entries}
    assert len(stages) == len(entries), f"{case.name} has two entry points for one stage: {entries}"
    addresses = {at: Address(offset=byte) for at, byte in case.addresses.items()}
    resources = {(0, 0): Buffer(case.input, case.input_kind, addresses)}
    output = resources[0, 1] = Buffer(bytes(case.output_size or 4))
    if case.kind == "draw":
        case.check_pixels(draw(stages, resources, specialization=case.specialization).color)
    else:
        assert list(stages) == ["comp"], f"{case.name} needs one compute entry point, and has {entries}"
        dispatch(*stages["comp"], resources, specialization=case.specialization)
    if case.expected:
        case.check_output(output.data)


def with_entry_points(program, entry_points):
    narrowed = copy(program)
    narrowed.entry_points = entry_points
    return narrowed
