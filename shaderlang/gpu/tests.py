"""Runs `[test]` functions on a device."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from shaderlang.compiler import Driver
from shaderlang.diagnostics import CompileError, Diagnostic
from shaderlang.gpu import GpuError
from shaderlang.gpu.device import TARGET, Device, shader_stage
from shaderlang.ir.tree import Signature
from shaderlang.link.program import Program
from shaderlang.targets import Settings
from shaderlang.testing.assertions import FAILED
from shaderlang.testing.on_cpu import run_test
from shaderlang.testing.on_device import BINDING, SET, as_compute
from shaderlang.testing.outcome import Outcome


def run_tests(device: Device, driver: Driver, program: Program, tests: Sequence[Signature]) -> list[Outcome]:
    # A device would miss an index out of range, and hang on an endless loop, so the CPU goes first.
    outcomes = {test: run_test(program, test) for test in tests}
    if sound := [test for test, each in outcomes.items() if not each.failure or each.failure.code == FAILED]:
        for each in _on_device(device, driver, program, sound):
            outcomes[each.test] = attrs.evolve(each, printed=outcomes[each.test].printed)
    return list(outcomes.values())


def _on_device(device: Device, driver: Driver, program: Program, tests: Sequence[Signature]) -> list[Outcome]:
    shader = as_compute(program, tests)
    try:
        code = driver.emit(shader.program, [shader.entry_point], TARGET, Settings())
        naming = driver.namings(shader.program, [TARGET], Settings())[TARGET]
        verdicts = _dispatch(device, code, naming.entry_points[shader.entry_point], shader.size, shader.workgroups)
        return shader.read(verdicts)
    except (CompileError, GpuError) as error:
        if len(tests) > 1:
            # What one test needs and the device lacks is no reason to fail the others.
            return [each for test in tests for each in _on_device(device, driver, program, [test])]
        (test,) = tests
        if isinstance(error, CompileError):
            return [Outcome(test, error.diagnostics[0])]
        return [Outcome(test, Diagnostic("error", "unsupported-by-target", str(error), test.span))]


def _dispatch(device: Device, code: bytes | str, entry: str, size: int, workgroups: Sequence[int]) -> bytes:
    with device.working() as gpu:
        pipeline = gpu.create_compute_pipeline(layout="auto", compute=shader_stage(gpu, code, entry))
        buffer = gpu.create_buffer(size=size, usage="STORAGE|COPY_SRC")
        entries = [{"binding": BINDING, "resource": {"buffer": buffer}}]
        encoder = gpu.create_command_encoder()
        commands = encoder.begin_compute_pass()
        commands.set_pipeline(pipeline)
        commands.set_bind_group(SET, gpu.create_bind_group(layout=pipeline.get_bind_group_layout(SET), entries=entries))
        commands.dispatch_workgroups(*workgroups)
        commands.end()
        gpu.queue.submit([encoder.finish()])
        return bytes(gpu.queue.read_buffer(buffer))
