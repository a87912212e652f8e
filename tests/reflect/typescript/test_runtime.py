"""The fixed part of the bindings: its two forms agree, and its types are WebGPU's."""

import re

from shaderlang.reflect.scalars import HOST_SCALARS
from shaderlang.reflect.typescript import runtime
from shaderlang.targets.wgsl import needs
from tests.reflect import hosts
from tests.reflect.typescript import tools
from tests.support.snapshots import expect_snapshot


def test_the_javascript_is_the_typescript_without_its_types(tmp_path):
    assert tools.tsc("-p", tools.RUNTIME, "--outDir", tmp_path) == ""
    assert {path.stem for path in tmp_path.iterdir()} == set(runtime.WITH_A_PACK)
    for path in tmp_path.iterdir():
        expect_snapshot(tools.RUNTIME / path.name, path.read_text())


def test_every_scalar_has_a_codec():
    assert set(re.findall(r"(\w+): shcScalar<", (tools.RUNTIME / "buffers.ts").read_text())) == set(HOST_SCALARS)


def test_every_feature_that_a_shader_can_need_has_a_type():
    listed = re.search(r"type ShcGpuFeature =(.*?);", (tools.RUNTIME / "webgpu_types.ts").read_text(), re.S)[1]
    assert set(re.findall(r'"(.*?)"', listed)) == set(needs.NAMES) - {needs.READABLE_IMAGES, *needs._OTHERS}


def test_every_word_is_one_of_webgpus_own_definitions(tmp_path):
    host = """
        import type * as shc from "./shader.js";
        declare const device: GPUDevice, api: shc.ShcWebGpu, target: Required<shc.ShcGpuTarget>;
        export const features: readonly GPUFeatureName[] = api.description.features;
        export const blend: GPUBlendState = target.blend;
        export const groups: GPUBindGroupLayoutDescriptor[] = api.bindGroupLayouts();
        const layouts = api.createLayouts(device), layout = layouts.pipeline;
        export const group: GPUBindGroup = api.createBindGroup(device, layouts, 0, {});
        device.createComputePipeline(api.computePipeline(device, { layout: "auto" }));
        device.createRenderPipeline(api.renderPipeline(device, { layout, depthFormat: "depth32float" }));
        device.createRenderPipeline(api.renderPipeline(device, { layout, formats: [null, "rgba8unorm"] }));
        // @ts-expect-error
        device.createRenderPipeline(api.renderPipeline(device, { layout, formats: ["rgba9unorm"] }));
    """
    # The library of browsers has an older copy of these definitions, which would hide them.
    dom = """
        interface TextDecoder { decode(bytes: Uint8Array): string }
        declare const TextDecoder: new () => TextDecoder;
        type WebGL2RenderingContext = any;
        type WebGLBuffer = {}; type WebGLProgram = {}; type WebGLSampler = {}; type WebGLTexture = {};
        type WebGLUniformLocation = {};
    """
    files = {"host.ts": host, "dom.d.ts": dom, "shader.ts": hosts.bindings("typescript", "")}
    types = [str(tools.node_modules() / "@webgpu/types")]
    assert tools.compile_all(tmp_path, files, lib=["es2020"], types=types, noEmit=True) == ""
