"""Assembles the stages that stand beside a shader: one that feeds a fragment shader, and one that records vertices."""

import functools

from ..spirv import assemble

SCALARS = {"f": "%f", "i": "%i", "u": "%u"}
TYPES = """
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %f1 = OpTypeFloat 32
    %i1 = OpTypeInt 32 1
    %u1 = OpTypeInt 32 0
    %zero = OpConstant %u1 0
    %one = OpConstant %u1 1
""" + "".join(
    f"{scalar}{count} = OpTypeVector {scalar}1 {count}\n" for scalar in SCALARS.values() for count in (2, 3, 4)
)
POSITION = ("BuiltIn Position",), "f", 4


def port(slot):
    """All that a partner needs to know of a slot: its decorations, the kind of its components, and their count."""
    return (f"Location {slot.location}", f"Component {slot.component}"), slot.type.dtype.kind, slot.type.count or 1


class _Assembly:
    def __init__(self):
        self.variables, self.decorations, self.declarations, self.body = [], [], [], []

    def variable(self, name, storage, type, *decorations):
        self.variables += [name] if storage in ("Input", "Output") else []
        self.decorations += [f"OpDecorate {name} {each}" for each in decorations]
        self.declarations += [
            f"{name}_type = OpTypePointer {storage} {type}",
            f"{name} = OpVariable {name}_type {storage}",
        ]

    def finish(self, capability, model, modes=()):
        lines = [
            f"OpCapability {capability}",
            "OpMemoryModel Logical GLSL450",
            f'OpEntryPoint {model} %main "main" {" ".join(self.variables)}',
            *(f"OpExecutionMode %main {mode}" for mode in modes),
            *self.decorations,
            TYPES,
            *self.declarations,
            "%main = OpFunction %void None %signature",
            "%start = OpLabel",
            *self.body,
            "OpReturn",
            "OpFunctionEnd",
        ]
        return assemble("\n".join(lines)), "main"


@functools.cache
def feeder(ports):
    """A vertex shader that copies its attribute `n` to the port `n`."""
    code = _Assembly()
    for index, (decorations, kind, count) in enumerate(ports):
        type = f"{SCALARS[kind]}{count}"
        code.variable(f"%in{index}", "Input", type, f"Location {index}")
        code.variable(f"%out{index}", "Output", type, *decorations)
        code.body += [f"%value{index} = OpLoad {type} %in{index}", f"OpStore %out{index} %value{index}"]
    return code.finish("Shader", "Vertex")


@functools.cache
def recorder(ports, binding):
    """A geometry shader that stores each point's ports in the buffer at `binding`, as `words[point, port, 4]`."""
    code = _Assembly()
    code.decorations += [
        "OpDecorate %words ArrayStride 4",
        "OpDecorate %block Block",
        "OpMemberDecorate %block 0 Offset 0",
    ]
    code.declarations += [
        "%words = OpTypeRuntimeArray %u1",
        "%block = OpTypeStruct %words",
        "%word = OpTypePointer StorageBuffer %u1",
        f"%stride = OpConstant %u1 {4 * len(ports)}",
    ]
    code.variable("%record", "StorageBuffer", "%block", f"DescriptorSet {binding[0]}", f"Binding {binding[1]}")
    code.variable("%point", "Input", "%u1", "BuiltIn PrimitiveId")
    code.body += ["%number = OpLoad %u1 %point", "%first = OpIMul %u1 %number %stride"]
    for index, (decorations, kind, count) in enumerate(ports):
        scalar = SCALARS[kind]
        # A distance is an array, where the others are vectors.
        type = f"%distances{index}" if "Distance" in decorations[0] else f"{scalar}{count}"
        if "Distance" in decorations[0]:
            code.declarations += [f"%count{index} = OpConstant %u1 {count}", f"{type} = OpTypeArray %f1 %count{index}"]
        code.declarations.append(f"%array{index} = OpTypeArray {type} %one")
        code.variable(f"%in{index}", "Input", f"%array{index}", *decorations)
        code.body.append(f"%value{index} = OpLoad %array{index} %in{index}")
        for component in range(min(count, 4)):
            at = 4 * index + component
            path = "" if type == f"{scalar}1" else component
            code.declarations.append(f"%offset{at} = OpConstant %u1 {at}")
            code.body += [
                f"%part{at} = OpCompositeExtract {scalar}1 %value{index} 0 {path}",
                f"%bits{at} = OpBitcast %u1 %part{at}",
                f"%index{at} = OpIAdd %u1 %first %offset{at}",
                f"%place{at} = OpAccessChain %word %record %zero %index{at}",
                f"OpStore %place{at} %bits{at}",
            ]
    return code.finish("Geometry", "Geometry", ["InputPoints", "OutputPoints", "OutputVertices 1", "Invocations 1"])
