"""Compares what two modules ask of the host and of neighbouring stages.

An interface is a set of facts. Structs are flattened, so that only locations and offsets count, and not how variables
are grouped. The candidate must declare all that the reference uses, and use only what the reference declares.
"""

import subprocess
from collections import defaultdict
from typing import NamedTuple

from ..installation import installed
from .module import Module, Type, name_of

DESCRIPTOR_STORAGE = ("Uniform", "UniformConstant", "StorageBuffer")
BLOCK_STORAGE = {"PushConstant": "push constants", "ShaderRecordBufferKHR": "shader record"}
PAYLOAD_STORAGE = (
    "RayPayloadKHR",
    "IncomingRayPayloadKHR",
    "HitAttributeKHR",
    "CallableDataKHR",
    "IncomingCallableDataKHR",
    "TaskPayloadWorkgroupEXT",
)
#: Variables that have an outer array, with an element for each vertex or primitive.
ARRAYED = {
    ("tess_control", "Input"),
    ("tess_control", "Output"),
    ("tess_eval", "Input"),
    ("geom", "Input"),
    ("mesh", "Output"),
}
QUALIFIERS = ("Patch", "PerPrimitiveEXT")
#: These count only on the inputs of a fragment shader.
INTERPOLATION = ("Flat", "NoPerspective", "Centroid", "Sample", "PerVertexKHR")
#: The builtins whose array length the pipeline sees.
DISTANCES = ("ClipDistance", "CullDistance")
#: Reading any other builtin changes nothing outside the shader. These turn on sample shading.
INPUTS_WITH_EFFECT = ("SampleId", "SamplePosition")
#: These are undefined where the reference does not write them, so a candidate may.
REQUIRED_OUTPUTS = ("Position", "TessLevelOuter", "TessLevelInner")
#: A device address may be declared as its two words.
POINTER = "uint32x2"
#: To state one of these is the same as to leave it out.
DEFAULT_MODES = {"Invocations": (1,), "SpacingEqual": ()}


class Fact(NamedTuple):
    aspect: str
    place: str
    value: str


class Difference(NamedTuple):
    """`aspect` is the kind of thing that differs, by which differences are counted."""

    aspect: str
    detail: str

    def __str__(self):
        return f"{self.aspect}: {self.detail}"


class Slot(NamedTuple):
    """A scalar or a vector at one location of a stage's inputs or outputs."""

    location: int
    component: int
    type: Type
    decorations: dict
    is_used: bool


def interface_differences(reference, candidate):
    if reference.stage != candidate.stage:
        return [Difference("stage", f"{reference.stage} became {candidate.stage}")]
    expected, found = _Interface(reference), _Interface(candidate)
    missing = expected.needed - found.declared
    if missing:  # what only dead code uses may go
        missing &= _Interface(_without_dead_code(reference)).needed | expected.kept
    places = defaultdict(lambda: ([], []))
    for side, facts in enumerate([missing, found.needed - found.harmless - expected.declared]):
        for fact in sorted(facts):
            places[fact.aspect, fact.place][side].append(fact.value)
    return [
        Difference(aspect, f"{place}: {' and '.join(before) or 'nothing'} became {' and '.join(after) or 'nothing'}")
        for (aspect, place), (before, after) in places.items()
    ]


def _without_dead_code(module):
    # In a renumbered reference, members that stand for samplers overlap the others.
    command = [installed("bin/spirv-opt"), "-O", "--skip-validation", "-o", "-", "-"]
    return Module(subprocess.run(command, input=module.code, capture_output=True, check=True).stdout)


def split_array(type):
    """The element of a descriptor array and its length, which is 0 if it has none; or the type and `None`."""
    return (type.element, type.count or 0) if type.is_array else (type, None)


def descriptor_kind(variable):
    type, _ = split_array(variable.type)
    match type.kind:
        case "Struct":
            is_storage = variable.storage == "StorageBuffer" or "BufferBlock" in type.decorations
            return "storage buffer" if is_storage else "uniform buffer"
        case "SampledImage":
            return "uniform texel buffer" if type.element.image.dim == "Buffer" else "combined image"
        case "Image" if type.image.dim == "SubpassData":
            return "input image"
        case "Image" if type.image.dim == "Buffer":
            return "storage texel buffer" if type.image.is_storage else "uniform texel buffer"
        case "Image":
            return "storage image" if type.image.is_storage else "sampled image"
    return type.kind


def image_of(type):
    """The image type of a descriptor, or `None`."""
    type = type.element if type.kind == "SampledImage" else type
    return type if type.image else None


def binding_of(variable):
    return variable.decorations.get("DescriptorSet", 0), variable.decorations.get("Binding", 0)


def _per_vertex_type(module, variable):
    decorations = variable.decorations
    is_arrayed = (module.stage, variable.storage) in ARRAYED or "PerVertexKHR" in decorations
    return (
        variable.type.element if is_arrayed and variable.type.is_array and "Patch" not in decorations else variable.type
    )


def slots(module, variable):
    """The slots of an input or an output. A builtin has none."""
    found, whole = [], _per_vertex_type(module, variable)

    def place(type, location, decorations, is_used):
        if "BuiltIn" in decorations:
            return location
        if type.kind == "Struct":
            for index, member in enumerate(type.members):
                start = member.decorations.get("Location", location)
                is_read = module.uses(variable, index) if type is whole else is_used
                location = place(member.type, start, decorations | member.decorations, is_read)
        elif type.kind in ("Array", "Matrix"):
            for _ in range(type.count or 1):
                location = place(type.element, location, decorations, is_used)
        else:
            found.append(Slot(location, decorations.get("Component", 0), type, decorations, is_used))
            location += 1 + (type.dtype.itemsize * (type.count or 1) > 16)
        return location

    place(whole, variable.decorations.get("Location", 0), variable.decorations, module.uses(variable))
    return found


def builtins(module, variable):
    """The name and the type of each builtin in an input or an output, and whether the module uses it."""
    if "BuiltIn" in variable.decorations:
        type = _per_vertex_type(module, variable)
        yield name_of("BuiltIn", variable.decorations["BuiltIn"]), type, module.uses(variable)
    for index, member in enumerate(_per_vertex_type(module, variable).members):
        if "BuiltIn" in member.decorations:
            yield name_of("BuiltIn", member.decorations["BuiltIn"]), member.type, module.uses(variable, index)


def workgroup_size(module):
    """Each dimension, as a number or a `Constant`; or nothing, in a stage without workgroups."""
    for constant in module.constants.values():
        if "BuiltIn" in constant.decorations:
            return constant.value
    return [module.constants[each] for each in module.modes.get("LocalSizeId", ())] or module.modes.get("LocalSize", ())


def _layout(type, decorations, offset=0):
    """The offset and the description of each part of a type in memory. `decorations` are those of its member."""
    if type.kind == "Struct":
        for member in type.members:
            yield from _layout(member.type, member.decorations, offset + member.decorations.get("Offset", 0))
    elif type.is_array:
        yield offset, _array(type.count, type.decorations.get("ArrayStride"), _described(type.element, decorations))
    elif type.kind == "Matrix":
        order = "row" if "RowMajor" in decorations else "column"
        yield (
            offset,
            f"{type.count} columns of {type.element.spelling}, {order} stride {decorations.get('MatrixStride')}",
        )
    elif type.kind == "Pointer":
        yield offset, POINTER
    else:
        yield offset, type.spelling


def _array(count, stride, element):
    return f"[{count or ''}] stride {stride} of {element}"


def _described(type, decorations):
    return "{" + ", ".join(f"+{offset} {text}" for offset, text in sorted(_layout(type, decorations))) + "}"


def _parts(type):
    """The description of a type that has no offsets."""
    if type.kind == "Struct":
        return ", ".join(_parts(member.type) for member in type.members)
    if type.kind in ("Array", "Matrix"):
        return f"{type.count} of ({_parts(type.element)})"
    return POINTER if type.kind == "Pointer" else type.spelling


class _Interface:
    """A module's facts.

    `needed` are those that it uses, and `kept` those of them that stay even if the use is dead. A module may add
    `harmless` ones.
    """

    def __init__(self, module):
        self._module = module
        self.declared, self.needed, self.kept, self.harmless = set(), set(), set(), set()
        for variable in module.variables:
            if variable.storage in DESCRIPTOR_STORAGE:
                self._add_descriptor(variable)
            elif variable.storage in BLOCK_STORAGE:
                self._add_block(BLOCK_STORAGE[variable.storage], variable.type, module.uses(variable))
            elif variable.storage in PAYLOAD_STORAGE:
                self._add("payload", variable.storage, _parts(variable.type), module.uses(variable))
            elif variable.storage in ("Input", "Output"):
                self._add_slots(variable)
                self._add_builtins(variable)
        self._add_pointers()
        self._add_constants()
        self._add_modes()

    def _add(self, aspect, place, value, is_needed=True, is_kept=False, is_harmless=False):
        fact = Fact(aspect, place, value)
        self.declared.add(fact)
        for facts, belongs in [(self.needed, is_needed), (self.kept, is_kept), (self.harmless, is_harmless)]:
            if belongs:
                facts.add(fact)

    def _add_descriptor(self, variable):
        place = "set {} binding {}".format(*binding_of(variable))
        is_used = self._module.uses(variable)
        type, count = split_array(variable.type)
        array = "" if count is None else f"[{count or ''}] of "
        self._add("descriptor", place, array + descriptor_kind(variable), is_used)
        if type.kind == "Struct":
            self._add_block(place, type, is_used)
        elif image := image_of(type):
            traits = image.image
            words = [traits.dim, "array" * traits.is_arrayed, "multisample" * traits.is_multisampled]
            self._add("image", place, " ".join(filter(None, [*words, image.element.spelling])), is_used)
            self._add("format", place, traits.format, is_used)
        if "InputAttachmentIndex" in variable.decorations:
            self._add("attachment index", place, str(variable.decorations["InputAttachmentIndex"]), is_used)

    def _add_block(self, place, type, is_used):
        for offset, text in _layout(type, {}):
            self._add("layout", f"{place} +{offset}", text, is_used)

    def _add_pointers(self):
        """What device addresses lead to.

        A module may reach into an array by adding to the address of its first element. Its stride is then no
        decoration, and all that shows is that it is among the module's constants.
        """
        numbers = {each.value for each in self._module.constants.values() if each.type.kind == "Int"}
        for type in self._module.pointees:
            described = _described(type, {})
            self._add("layout", "behind a pointer", described, is_harmless=True)
            for stride in numbers:
                self._add("layout", "behind a pointer", f"{{+0 {_array(None, stride, described)}}}", is_needed=False)

    def _add_slots(self, variable):
        stage, is_output = self._module.stage, variable.storage == "Output"
        qualifiers = QUALIFIERS + INTERPOLATION * (stage == "frag" and not is_output)
        # The next stage may declare an output that is never written.
        is_kept = is_output and stage != "frag"
        for slot in slots(self._module, variable):
            place = f"{variable.storage.lower()} {slot.location}"
            place += f".{slot.component}" if slot.component else ""
            place += " index 1" if slot.decorations.get("Index") else ""
            words = [word for word in qualifiers if word in slot.decorations]
            is_needed = is_kept or slot.is_used
            self._add("location", place, " ".join([*words, slot.type.spelling]), is_needed, is_kept)

    def _add_builtins(self, variable):
        for name, type, is_used in builtins(self._module, variable):
            is_harmless = name not in INPUTS_WITH_EFFECT if variable.storage == "Input" else name in REQUIRED_OUTPUTS
            value = f"{type.count} of them" if name in DISTANCES else "it"
            self._add("builtin", f"{variable.storage.lower()} {name}", value, is_used, is_harmless=is_harmless)

    def _add_constants(self):
        for constant in self._module.constants.values():
            if "SpecId" in constant.decorations:
                value = f"{constant.type.spelling.removeprefix('u')} = {constant.value}"  # the host gives only bits
                self._add("specialisation", f"id {constant.decorations['SpecId']}", value)

    def _add_modes(self):
        for axis, size in zip("xyz", workgroup_size(self._module)):
            if not isinstance(size, int):
                size = f"id {size.decorations['SpecId']}" if "SpecId" in size.decorations else size.value
            self._add("workgroup size", axis, str(size), is_kept=True)
        for mode, values in self._module.modes.items():
            if not mode.startswith("LocalSize") and DEFAULT_MODES.get(mode) != values:
                self._add("execution mode", mode, " ".join(map(str, values)) or "it", is_kept=True)
