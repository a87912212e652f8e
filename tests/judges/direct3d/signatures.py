"""Reads the signatures in FXC's and DXC's bytecode, and checks that those of neighbouring stages line up.

Direct3D moves nothing between stages. An input must be in the register and components in which the stage before has
that semantic, with the same type, and must not be read where it is never written. A domain shader must declare all
that the hull shader gives. A mesh shader alone meets the next stage by semantics, in whatever registers.
"""

import re
import struct
from itertools import pairwise
from typing import NamedTuple

NO_REGISTER = 0xFFFFFFFF
TYPES = ["unknown", "uint", "int", "float", "uint16", "int16", "float16", "uint64", "int64", "double"]

#: A container's part: which signature it is, and the layout of an element, less its stream and precision.
_PLAIN, _WITH_STREAM, _WITH_PRECISION = "<5I2B2x", "<4x5I2B2x", "<4x5I2B6x"
_PARTS = {
    b"ISGN": ("inputs", _PLAIN),
    b"ISG1": ("inputs", _WITH_PRECISION),
    b"OSGN": ("outputs", _PLAIN),
    b"OSG5": ("outputs", _WITH_STREAM),
    b"OSG1": ("outputs", _WITH_PRECISION),
    b"PCSG": ("patch_constants", _PLAIN),
    b"PSG1": ("patch_constants", _WITH_PRECISION),
}
#: What the pipeline gives when no stage does. After a geometry shader, the primitive's index can only come from that.
_GENERATED = {"SV_ISFRONTFACE", "SV_SAMPLEINDEX", "SV_PRIMITIVEID", "SV_SHADINGRATE"}
_CONTROL_POINTS = r"(?im)^(?:dcl_{0}_control_point_count |; {0}ControlPointCount=)(\d+)"


class Element(NamedTuple):
    name: str  # in capitals, since case does not count
    index: int
    type: str
    register: int
    mask: int
    usage: int  # the components that an input always reads, or that an output never writes

    @property
    def semantic(self):
        return f"{self.name}{self.index}"

    @property
    def place(self):
        return f"{self.type} in register {self.register}.{_components(self.mask)}"


class Signatures(NamedTuple):
    inputs: tuple[Element, ...]
    outputs: tuple[Element, ...]
    patch_constants: tuple[Element, ...] = ()  # of a mesh shader, the outputs of each primitive


def read(bytecode):
    assert bytecode[:4] == b"DXBC", "not a Direct3D container"
    (count,) = struct.unpack_from("<I", bytecode, 28)
    found = {}
    for start in struct.unpack_from(f"<{count}I", bytecode, 32):
        tag, size = struct.unpack_from("<4sI", bytecode, start)
        if tag in _PARTS:
            which, layout = _PARTS[tag]
            found[which] = tuple(_elements(bytecode[start + 8 : start + 8 + size], layout))
    return Signatures(**found)


def _elements(part, layout):
    count, first = struct.unpack_from("<2I", part)
    for name_at, index, _, type, *rest in struct.iter_unpack(layout, part[first:][: count * struct.calcsize(layout)]):
        yield Element(part[name_at : part.index(0, name_at)].decode().upper(), index, TYPES[type], *rest)


def mismatches(compiled):
    """A sentence for each fault. `compiled` maps stages, in the pipeline's order, to their `Compilation`s."""
    faults = []
    for (stage, before), (_, after) in pairwise(compiled.items()):
        given, taken = before.signatures, after.signatures
        generated = _GENERATED - {"SV_PRIMITIVEID"} if stage in ("geom", "mesh") else _GENERATED
        outputs = (
            _as_taken([*given.outputs, *given.patch_constants], taken.inputs) if stage == "mesh" else given.outputs
        )
        found = [*_unmatched(outputs, taken.inputs, generated)]
        if stage == "tess_control":
            found += _unmatched(given.patch_constants, taken.patch_constants, ())
            found += _left_out(given.outputs, taken.inputs)
            found += _left_out(given.patch_constants, taken.patch_constants)
            counts = _control_points(before, "output"), _control_points(after, "input")
            if counts[0] != counts[1]:
                found.append("a patch leaves with {} control points, and enters with {}".format(*counts))
        faults += [f"`{before.entry}` to `{after.entry}`: {each}" for each in found]
    return faults


def _as_taken(outputs, inputs):
    """The outputs, each moved to where the input of its semantic is."""
    places = {each.semantic: each for each in inputs}
    return [
        each._replace(register=place.register, mask=place.mask if each.name.startswith("SV_") else each.mask, usage=0)
        for each in outputs
        if (place := places.get(each.semantic))
    ]


def _unmatched(outputs, inputs, generated):
    by_semantic = {each.semantic: each for each in outputs}
    for taken in inputs:
        given = by_semantic.get(taken.semantic)
        if taken.register == NO_REGISTER:
            continue
        if given is None:
            if taken.name not in generated:
                yield f"{taken.semantic} is an input, but no output"
        elif (given.register, given.type) != (taken.register, taken.type) or taken.mask & ~given.mask:
            yield f"{taken.semantic} leaves as {given.place}, and enters as {taken.place}"
        elif unwritten := taken.usage & given.usage & taken.mask:
            yield f"{taken.semantic} is read in .{_components(unwritten)}, which is never written"


def _left_out(outputs, inputs):
    taken = {each.semantic for each in inputs}
    return [f"{each.semantic} is an output, but no input" for each in outputs if each.semantic not in taken]


def _control_points(compilation, side):
    # FXC leaves out the declaration of none.
    found = re.search(_CONTROL_POINTS.format(side), compilation.disassembly)
    return int(found[1]) if found else 0


def _components(mask):
    return "".join(name for bit, name in enumerate("xyzw") if mask >> bit & 1)
