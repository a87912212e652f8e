"""The judge of HLSL: Slang compiles it to SPIR-V, which runs on the Vulkan judge.

    validate(source, "Main", "comp")
    output = Buffer(bytes(16))
    dispatch(source, "Main", {"b0": Buffer(data, "uniform"), "u1": output})
    textures = {"t0, space1": Image(texels, kind="sampled"), "s0, space1": Sampler("linear")}
    frame = draw({"vert": (source, "Vertex"), "frag": (source, "Fragment")}, textures)

A resource's key is the text inside its `register(...)`; a list fills an array. Every buffer but a `cbuffer` is a
"storage" `Buffer`. Positions are untouched, so a frame compares directly with a case's pixels.

Slang is the judge, rather than glslang, because it packs a `cbuffer` as Direct3D does, short-circuits `&&`, `||` and
`?:` as HLSL 2021 does, and has `select`, 16-bit types and `asuint` of a `double`. It still differs from Direct3D:

- It accepts its own additions to the language, and does not reserve all of HLSL's words, such as `line`.
- Stages meet by the order of their variables, not by semantic.
- On a `RWByteAddressBuffer`, `InterlockedMin` and `InterlockedMax` are unsigned even for an `int`, and
  `InterlockedExchange` loses its result. `to_spirv` puts a loop of `InterlockedCompareExchange` in its place.
"""

import ctypes
import functools
import importlib.util
import re
import struct
import subprocess
from pathlib import Path

from tests.judges import spirv, vulkan
from tests.judges.vulkan import Buffer, Image, Sampler

__all__ = ["Buffer", "Image", "Sampler", "dispatch", "draw", "to_spirv", "validate"]

# A space is a descriptor set, in which each class of register has its own range of bindings.
REGISTERS_PER_CLASS = 256
CLASSES = "btus"
FIRST_PATCH_LOCATION = 16
KINDS_OF_CLASS = {"b": ["uniform"], "t": ["storage", "sampled", "scene", "texels"], "u": ["storage"], "s": ["sampler"]}
OPTIONS = [
    *"-target spirv -profile spirv_1_3 -O0 -matrix-layout-column-major".split(),
    *"-fvk-use-entrypoint-name -fvk-use-dx-layout -fvk-use-dx-position-w".split(),
    *" ".join(f"-fvk-{name}-shift {at * REGISTERS_PER_CLASS} all" for at, name in enumerate(CLASSES)).split(),
]
#: Makes `discard` demote, as it does in Direct3D. It also raises the module to SPIR-V 1.4.
DEMOTING = ["-capability", "SPV_EXT_demote_to_helper_invocation"]

# The numbers of slang.h, and of SPIR-V.
STAGES = {"vert": 1, "tess_control": 2, "tess_eval": 3, "geom": 4, "frag": 5, "comp": 6}
SLANG_SOURCE_IS_HLSL = 2
OP_SOURCE, OP_DECORATE, SOURCE_IS_HLSL, BINDING, DESCRIPTOR_SET = 3, 71, 5, 33, 34

_FAULTY_EXCHANGE = re.compile(r"(\w+)\.InterlockedExchange\(")
_SOUND_EXCHANGES = "".join(
    f"void SoundExchange(RWByteAddressBuffer b, uint at, {type} value, out {type} old) {{ uint seen = b.Load(at); "
    f"do {{ old = {type}(seen); b.InterlockedCompareExchange(at, uint(old), uint(value), seen); }} "
    "while (seen != uint(old)); } "
    for type in ("int", "uint")
)


_BEYOND = re.compile(
    r'\[shader\("|\b(DispatchMesh|out indices|GetRenderTargetSamplePosition)\b|[234] \w+ : SV_C(lip|ull)Distance'
    r"|(?s:\[numthreads\(.*\bdd[xy]\()"
)


def takes(source):
    """Whether Slang, as it is set up here, can judge a text: not with meshes, ray stages or vectors of distances."""
    return not _BEYOND.search(source)


def validate(source, entry, stage):
    """Fail with Slang's message unless the entry point compiles."""
    _compile(source, entry, stage)


def dispatch(source, entry, resources, groups=(1, 1, 1)):
    """Run `groups` workgroups, and leave the results in the resources' `data`."""
    code = to_spirv(source, entry, "comp")
    vulkan.dispatch(code, entry, bind_registers(resources, [code]), groups)


def draw(stages, resources=None, **options):
    """As `vulkan.draw`, but `stages` maps a stage's name to `(source, entry)`."""
    compiled = {stage: (to_spirv(source, entry, stage), entry) for stage, (source, entry) in stages.items()}
    return vulkan.draw(compiled, bind_registers(resources or {}, [code for code, _ in compiled.values()]), **options)


@functools.lru_cache(maxsize=16)
def to_spirv(source, entry, stage, mends_atomics=True):
    """A valid module for one entry point."""
    if mends_atomics and _FAULTY_EXCHANGE.search(source):
        source = _SOUND_EXCHANGES + "\n" + _FAULTY_EXCHANGE.sub(r"SoundExchange(\1, ", source)
    code = bytearray(_compile(source, entry, stage))
    for at, opcode in instructions(code):
        if opcode == OP_SOURCE:  # Debian's spirv-val is older than Slang's number for itself
            struct.pack_into("<I", code, at, SOURCE_IS_HLSL)
    if stage in ("tess_control", "tess_eval"):
        code = _mend_tessellation(bytes(code), source, stage)
    # Direct3D lets a member use the tail of a matrix, array or struct. Vulkan forbids that, but lavapipe copes.
    command = ["spirv-val", "--target-env", "vulkan1.2", "--skip-block-layout", "-"]
    result = subprocess.run(command, input=code, capture_output=True)
    assert result.returncode == 0, f"spirv-val, on Slang's output: {result.stderr.decode(errors='replace')}"
    return bytes(code)


@functools.cache
def _slang():
    """The compiler's library and a session. Importing `slangpy` itself would load a whole graphics framework."""
    package = importlib.util.find_spec("slangpy")
    paths = sorted(Path(package.origin).parent.glob("libslang-compiler.*")) if package else []
    if not paths:
        raise RuntimeError("Slang's compiler is missing: install slangpy")
    library = ctypes.CDLL(str(paths[0]))
    for function in (library.spCreateSession, library.spCreateCompileRequest, library.spGetCompileRequestCode):
        function.restype = ctypes.c_void_p
    library.spGetDiagnosticOutput.restype = ctypes.c_char_p
    return library, ctypes.c_void_p(library.spCreateSession(None))


def _compile(source, entry, stage):
    source = source.replace("EvaluateAttributeCentroid(", "EvaluateAttributeAtCentroid(")  # Slang's name for it
    source = source.replace("noperspective centroid ", "centroid ")  # Slang takes only one of the two
    slang, session = _slang()
    request = ctypes.c_void_p(slang.spCreateCompileRequest(session))
    try:
        words = [*OPTIONS, *DEMOTING] if "discard" in source else OPTIONS
        options = (ctypes.c_char_p * len(words))(*map(str.encode, words))
        if slang.spProcessCommandLineArguments(request, options, len(options)) < 0:
            raise RuntimeError(f"Slang refuses its options: {slang.spGetDiagnosticOutput(request).decode()}")
        unit = slang.spAddTranslationUnit(request, SLANG_SOURCE_IS_HLSL, None)
        slang.spAddTranslationUnitSourceString(request, unit, b"shader.hlsl", source.encode())
        slang.spAddEntryPoint(request, unit, entry.encode(), STAGES[stage])
        status = slang.spCompile(request)
        assert status >= 0, f"Slang: {slang.spGetDiagnosticOutput(request).decode(errors='replace')}"
        size = ctypes.c_size_t()
        address = slang.spGetCompileRequestCode(request, ctypes.byref(size))
        return ctypes.string_at(address, size.value)
    finally:
        slang.spDestroyCompileRequest(request)


def instructions(code):
    """The byte offset of each instruction's operands, and its opcode."""
    at = 4 * spirv.HEADER_WORDS
    while at < len(code):
        opcode, word_count = struct.unpack_from("<HH", code, at)
        yield at + 4, opcode
        at += 4 * word_count


def _mend_tessellation(code, source, stage):
    """Slang does not mark patch constants as such, and puts all of a hull shader's at location 0.

    Only their names, which it takes from the function or parameter that holds them, tell them from control points.
    """
    text = spirv.disassemble(code)
    names = dict(re.findall(r'OpName (%\w+) "(.*)"', text))
    spaces = dict(re.findall(r"(%\w+) = OpVariable %\w+ (\w+)", text))
    if stage == "tess_control":
        holders = [f"entryPointParam_{name}" for name in re.findall(r'patchconstantfunc\(\s*"(\w+)"', source)]
    else:
        holders = re.findall(r"OutputPatch\s*<[^>]*>\s*(\w+)", source)
        text = re.sub(r"OpExecutionMode %\w+ SpacingEqual", "", text)  # it would contradict the hull shader's

    firsts, patch_locations = {}, _patch_locations(source)
    locations = re.findall(r"OpDecorate (%\w+) Location (\d+)", text)
    for variable, location in sorted(locations, key=lambda pair: int(pair[1])):
        holder, _, member = names[variable].partition(".")
        is_held = holder in holders
        if is_held if stage == "tess_control" else spaces[variable] == "Input" and not is_held:
            mended = f"{patch_locations[member]}\nOpDecorate {variable} Patch"
        else:
            mended = int(location) - firsts.setdefault(spaces[variable], int(location))
        text = text.replace(f"{variable} Location {location}\n", f"{variable} Location {mended}\n")
    return spirv.assemble(text)


def _patch_locations(source):
    """The location of each scalar, vector or array of them in the struct that has the tessellation factors."""
    members = "".join(re.findall(r"\{([^{}]*SV_TessFactor[^{}]*)\}", source, re.IGNORECASE)[:1])
    locations, free = {}, FIRST_PATCH_LOCATION
    for name, length in re.findall(r"(\w+)\s*(?:\[(\d+)\])?\s*:\s*(?!SV_)\w", members):
        locations[name] = free
        free += int(length or 1)
    return locations


def bind_registers(resources, modules):
    """The resources by Vulkan's (set, binding). The driver would crash on a missing one, or one of the wrong kind."""
    bound = {}
    for register, resource in resources.items():
        parts = re.fullmatch(r"([btus])(\d+)(?:, *space(\d+))?", register)
        if not parts or int(parts[2]) >= REGISTERS_PER_CLASS:
            raise ValueError(f"`{register}` is no register")
        for element in resource if isinstance(resource, list | tuple) else [resource]:
            kind = getattr(element, "kind", "scene" if isinstance(element, vulkan.Scene) else "sampler")
            kind = "texels" if isinstance(element, vulkan.TexelBuffer) and kind == "uniform" else kind
            assert kind in KINDS_OF_CLASS[parts[1]], f"`{register}` cannot hold a {kind} resource"
        bound[int(parts[3] or 0), CLASSES.index(parts[1]) * REGISTERS_PER_CLASS + int(parts[2])] = resource
    for code in modules:
        for space, binding in _used_slots(code):
            at, number = divmod(binding, REGISTERS_PER_CLASS)
            assert (space, binding) in bound, f"nothing is bound to `{CLASSES[at]}{number}, space{space}`"
    return bound


def _used_slots(code):
    decorations = [struct.unpack_from("<3I", code, at) for at, opcode in instructions(code) if opcode == OP_DECORATE]
    sets = {target: value for target, decoration, value in decorations if decoration == DESCRIPTOR_SET}
    return [(sets[target], value) for target, decoration, value in decorations if decoration == BINDING]
