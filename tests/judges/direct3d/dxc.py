"""DXC, the compiler for shader model 6, with its validator.

Nothing here runs DXIL. The verdict and the signatures are those of the DXIL, and the values are those of the SPIR-V
that DXC makes from the same text. The two share only the front end: a fault of the DXIL optimiser shows in the
disassembly alone, and in the SPIR-V `!=` is false of a NaN.
"""

import re
import struct
from itertools import pairwise

from .. import hlsl, spirv, vulkan
from . import features
from .judge import Judge
from .server import ToolFailure

SPIRV_FLAGS = [
    # From Vulkan 1.3 on, `discard` demotes, as it does in Direct3D.
    *"-spirv -fspv-target-env=vulkan1.3 -fvk-use-dx-layout -fvk-use-dx-position-w".split(),
    *"-fvk-support-nonzero-base-instance -fvk-support-nonzero-base-vertex".split(),
    *" ".join(f"-fvk-{name}-shift {at * hlsl.REGISTERS_PER_CLASS} all" for at, name in enumerate(hlsl.CLASSES)).split(),
]
OP_NAME, LOCATION = 5, 30


class Dxc(Judge):
    name = "DXC"

    def least_model(self, source, stage=None):
        return features.model_past_5(source, stage) or "6.0"

    def to_spirv(self, source, entry, stage, model=None, flags=()):
        """The module that `-spirv` gives, with the bindings of `tests.judges.hlsl`."""
        result = self.compile(source, entry, stage, model, [*SPIRV_FLAGS, *flags])
        if not result.is_ok:
            self.validate(source, entry, stage, model=model, flags=flags)
            raise ToolFailure(f"DXC accepts `{entry}`, but not with -spirv:\n{result.messages}")
        return result.bytecode

    def _arguments(self, source, entry, profile, flags):
        needed = ["-enable-16bit-types"] if features.has_16_bit_types(source) else []
        # A library has all the ray stages of its text.
        chosen = [] if profile.startswith("lib") else ["-E", entry]
        return "shader.hlsl", *chosen, "-T", profile, "-HV", "2021", *needed, *flags

    def trace(self, ray_gen, resources, size=(1, 1, 1), *, miss=(), hit=(), callable=(), **options):
        """As `vulkan.trace`, but each shader is a name in the text `ray_gen[0]`, and a hit group a dict of them."""
        source, entry = ray_gen
        self.validate(source, entry, "ray_gen")
        code, _ = self._module(source, entry, "ray_gen", resources, None, ())
        vulkan.trace(
            (code, entry),
            self._bind(resources, [code]),
            size,
            miss=[(code, name) for name in miss],
            hit=[vulkan.HitGroup(**{stage: (code, name) for stage, name in group.items()}) for group in hit],
            callable=[(code, name) for name in callable],
            **options,
        )

    def _for_vulkan(self, source, entry, stage, resources, **options):
        return self.to_spirv(source, entry, stage, **options), entry

    def _connect(self, modules, compiled):
        """DXC numbers a stage's variables in their order, whatever their semantics."""
        inputs, outputs = {}, {}
        if "vert" in compiled:
            inputs["vert"] = {each.semantic: each.register for each in compiled["vert"].signatures.inputs}
        for before, after in pairwise([*compiled, None]):
            if before != "frag":
                written = compiled[before].signatures
                elements = [*written.outputs, *(written.patch_constants if before != "tess_eval" else ())]
                varyings = [each.semantic for each in elements if not each.name.startswith("SV_")]
                outputs[before] = inputs[after] = {semantic: at for at, semantic in enumerate(varyings)}
        modules = {
            stage: (_relocated(code, {"in": inputs.get(stage), "out": outputs.get(stage)}), entry)
            for stage, (code, entry) in modules.items()
        }
        if "mesh" in modules and "frag" in modules:
            code, entry = modules["frag"]
            modules["frag"] = _per_primitive(code, compiled["mesh"].signatures.patch_constants), entry
        return modules


def _per_primitive(code, elements):
    """Vulkan wants a fragment stage to say which inputs belong to primitives, and HLSL has no word for that."""
    text = spirv.disassemble(code)
    names = "|".join(each.semantic for each in elements if each.name == "TEXCOORD")
    text, count = re.subn(rf"OpDecorate (%in_var_(?:{names})) Flat", r"\g<0>\nOpDecorate \1 PerPrimitiveEXT", text)
    if not count:
        return code
    text = text.replace("OpCapability Shader", "OpCapability Shader\nOpCapability MeshShadingEXT", 1)
    start = re.search("OpExtension|%\\w+ = OpExtInstImport|OpMemoryModel", text).start()
    marked = spirv.assemble(f'{text[:start]}OpExtension "SPV_EXT_mesh_shader"\n{text[start:]}')
    return code[:8] + marked[8:]  # at the version that it had


def _relocated(code, locations):
    """The module, with the variables that DXC names `in.var.SEMANTIC` or `out.var.SEMANTIC` at these locations."""
    code, wanted = bytearray(code), {}
    for at, opcode in hlsl.instructions(code):
        if opcode == OP_NAME:
            name = code[at + 4 : code.index(0, at + 4)].decode()
            if (parts := re.fullmatch(r"(in|out)\.var\.(\w+?)(\d*)", name)) and locations[parts[1]] is not None:
                wanted[struct.unpack_from("<I", code, at)[0]] = parts[1], f"{parts[2].upper()}{int(parts[3] or 0)}"
        elif opcode == hlsl.OP_DECORATE:
            target, decoration = struct.unpack_from("<2I", code, at)
            if decoration == LOCATION and target in wanted:
                direction, semantic = wanted[target]
                if semantic not in locations[direction]:
                    raise ToolFailure(f"DXC's SPIR-V has no builtin for {semantic} in this stage")
                struct.pack_into("<I", code, at + 8, locations[direction][semantic])
    return bytes(code)
