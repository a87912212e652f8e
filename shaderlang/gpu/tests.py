"""Runs `[test]` functions on a device."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.compiler import Driver
from shaderlang.gpu.device import Device
from shaderlang.ir.tree import Signature
from shaderlang.link.program import Program
from shaderlang.records import changed
from shaderlang.targets import Settings
from shaderlang.testing.assertions import FAILED
from shaderlang.testing.on_cpu import run_test
from shaderlang.testing.on_device import BINDING, SET, as_compute
from shaderlang.testing.outcome import Outcome


def run_tests(device: Device, driver: Driver, program: Program, tests: Sequence[Signature]) -> list[Outcome]:
    # A device would miss an index out of range, and hang on an endless loop, so the CPU goes first.
    outcomes = {test: run_test(program, test) for test in tests}
    if sound := [test for test, each in outcomes.items() if not each.failure or each.failure.code == FAILED]:
        shader = as_compute(program, sound)
        # wgpu takes more through SPIR-V than WGSL can say: `f64`, and constants that are not finite.
        code = driver.emit(shader.program, [shader.entry_point], "spv", Settings())
        verdicts = _dispatch(device, code, shader.entry_point.name, shader.size, shader.workgroups)
        for each in shader.read(verdicts):
            outcomes[each.test] = changed(each, printed=outcomes[each.test].printed)
    return list(outcomes.values())


def _dispatch(device: Device, code: bytes | str, entry: str, size: int, workgroups: Sequence[int]) -> bytes:
    with device.working() as gpu:
        stage = {"module": gpu.create_shader_module(code=code), "entry_point": entry}
        pipeline = gpu.create_compute_pipeline(layout="auto", compute=stage)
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
