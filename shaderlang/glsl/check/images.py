"""GLSL's functions of textures and images, as the methods of SL."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.glsl.check.conversions import implicit
from shaderlang.glsl.check.function_table import ATOMIC_METHODS
from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.constants import integer_of, is_constant, is_specialized
from shaderlang.glsl.ir.symbols import UNQUALIFIED, Field, Struct
from shaderlang.glsl.ir.tree import Intrinsic, Nature, Trait, Value
from shaderlang.glsl.ir.types import FLOAT, INT, UINT, VOID, Array, Image, Numeric, Type, numeric
from shaderlang.glsl.preprocess.conditions import ALWAYS
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import invalid, unsupported

if TYPE_CHECKING:
    from shaderlang.glsl.check.expressions import Expressions
    from shaderlang.glsl.check.intrinsics import Handler

_SAMPLING = re.compile(r"texture(?:[123]D|Cube)?(?P<projects>Proj)?(?P<level>Lod|Grad)?(?P<offset>Offset)?")
_EXTENDED = re.compile(r"(?:t|sparseT)exture(?P<projects>)(?P<level>Lod|Grad)?(?P<offset>Offset)?(?:Clamp)?ARB")
#: The bits of SPIR-V's image operands.
_OPERAND_BITS = {"bias": 1, "level": 2, "dx": 4, "dy": 4, "offset": 8, "moving offset": 16, "offsets": 32, "least": 128}
_CAPABILITIES = {"moving offset": "ImageGatherExtended", "offsets": "ImageGatherExtended", "least": "MinLod"}


class _Arguments:
    """Those of one call, which are taken in order."""

    def __init__(self, at: Token, arguments: Sequence[Value]) -> None:
        if not arguments or not isinstance(image := arguments[0].type, Image):
            raise invalid(f"`{at.text}` takes an image first", at)
        self.at = at
        self.image = image
        #: The image, and its sampler if `sampler2D(...)` has joined them.
        self.handles = list(arguments[0].operands) if isinstance(arguments[0], tree.Construct) else [arguments[0]]
        self.rest = list(arguments[1:])
        self.texel = numeric(image.scalar, 4)

    def take(self, type: Type) -> Value:
        if not self.rest:
            raise invalid(f"`{self.at.text}` needs a `{type}` too", self.at)
        return implicit(self.rest.pop(0), type, self.at)

    def take_index(self, size: int = 1) -> Value:
        """SL takes unsigned ones too, so a conversion from those can go."""
        value = self.take(numeric("i32", size))
        is_converted = isinstance(value, tree.Convert) and value.operands[0].type is numeric("u32", size)
        return value.operands[0] if is_converted else value

    def take_texel(self) -> list[Value]:
        """And the sample, of a multisampled image."""
        texel = self.take_index(min(self.image.axes + self.image.is_arrayed, 3))
        return [texel, self.take_index()] if self.image.is_multisampled else [texel]

    def method(
        self, name: str, type: Type, operands: Sequence[Value], nature: Nature = Nature.READS, last: str = ""
    ) -> Intrinsic:
        """`last` is the text of one more argument."""
        if self.rest:
            raise invalid(f"`{self.at.text}` is given too many arguments", self.at)
        places = [f"{{{place}}}" for place in range(1, len(operands) + 1)]
        listing = ", ".join([*places, last] if last else places)
        return Intrinsic(type, [self.handles[0], *operands], f"{{0}}.{name}({listing})", nature)

    def sampling(
        self, name: str, type: Type, operands: Sequence[Value], offset: Value | None, last: str = ""
    ) -> Intrinsic:
        value = self.method(name, type, [*self.handles[1:], *operands], last=last)
        value.compares = self.image.is_shadow
        return _with_offset(value, offset)

    def instruction(self, opcode: str, type: Type, operands: Sequence[Value], more: dict[str, Value]) -> Intrinsic:
        """What SL has no method for."""
        if len(self.handles) > 1:
            raise unsupported(f"this form of `{self.at.text}` on a texture with a separate sampler", self.at)
        words = sorted(more, key=_OPERAND_BITS.__getitem__)
        mask = build.number(sum({_OPERAND_BITS[word] for word in words}), UINT)
        everything = [*self.handles, *operands, *([mask] if more else []), *[more[word] for word in words]]
        needs = "".join(f', capability("{_CAPABILITIES[word]}")' for word in words if word in _CAPABILITIES)
        template = f"{{instruction}}({', '.join(f'{{{place}}}' for place in range(len(everything)))})"
        return Intrinsic(type, everything, template, Nature.READS, instruction=f'spirv("{opcode}"){needs}')


def _with_offset(value: Intrinsic, offset: Value | None) -> Intrinsic:
    if offset:
        value.template = f"{value.template[:-1]}, offset: {{{len(value.operands)}}})"
        value.operands = [*value.operands, offset]
    return value


def _is_zero(value: Value) -> bool:
    if isinstance(value, (tree.Construct, tree.Convert)):
        return all(_is_zero(each) for each in value.operands)
    if isinstance(value, tree.Reference) and value.variable.value and is_constant(value) and not value.is_ambiguous:
        return "const" in value.variable.qualifiers and not is_specialized(value) and _is_zero(value.variable.value)
    return _is_literal_zero(value)


def _is_literal_zero(value: Value) -> bool:
    return isinstance(value, tree.Literal) and value.value == 0


def _sample(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    form = _SAMPLING.fullmatch(at.text) or _EXTENDED.fullmatch(at.text)
    assert form
    given = _Arguments(at, arguments)
    image = given.image
    size = image.axes + image.is_arrayed
    has_reference = image.is_shadow and size < 4
    whole = max(size, 2) + 1 if has_reference else size
    if form["projects"]:
        is_padded = given.rest and isinstance(given.rest[0].type, Numeric) and given.rest[0].type.size == 4
        whole = 4 if is_padded else whole + 1
    coordinates = given.take(numeric("f32", whole))
    separate = [given.take(FLOAT)] if image.is_shadow and not has_reference else []
    more = {word: given.take(numeric("f32", image.axes)) for word in ("dx", "dy") if form["level"] == "Grad"}
    more |= {"level": given.take(FLOAT)} if form["level"] == "Lod" else {}
    offset = given.take(numeric("i32", image.axes)) if form["offset"] else None
    more |= {"least": given.take(FLOAT)} if "Clamp" in at.text else {}
    texel = expressions.place(given.take(given.texel), at) if at.text.startswith("sparse") else None
    more |= {"bias": given.take(FLOAT)} if given.rest and not form["level"] else {}

    def sample(point: Value) -> Value:
        parts = [build.components(point, 0, size)]
        if has_reference:
            parts.append(build.components(point, max(size, 2), 1))
        if form["projects"]:
            parts = [tree.Operator(each.type, [each, build.components(point, whole - 1, 1)], "/") for each in parts]
        return _sample_at(given, [*parts, *separate], more, offset)

    if texel:
        return _sample_sparse(expressions, given, coordinates, more | ({"offset": offset} if offset else {}), texel)
    if whole == size:
        return sample(coordinates)
    return build.sharing(coordinates, "point", at, sample, None if form["projects"] or size == 1 else size)


def _sample_at(given: _Arguments, place: list[Value], more: dict[str, Value], offset: Value | None) -> Value:
    is_shadow = given.image.is_shadow
    type = FLOAT if is_shadow else given.texel
    is_explicit = "level" in more or "dx" in more
    if not more:
        value = given.sampling("SampleDepthComp" if is_shadow else "Sample", type, place, offset)
        if is_shadow:
            value.without_derivatives = given.sampling("SampleDepthCompLevelZero", type, place, offset).template
        else:
            value.without_derivatives = given.sampling("SampleLevel", type, place, offset, last="0").template
        return value
    if is_shadow and is_explicit and all(_is_zero(each) for each in more.values()):
        return given.sampling("SampleDepthCompLevelZero", type, place, offset)
    if is_shadow or "least" in more:
        opcode = f"OpImageSample{'Dref' if is_shadow else ''}{'Explicit' if is_explicit else 'Implicit'}Lod"
        return given.instruction(opcode, type, place, more | ({"offset": offset} if offset else {}))
    name = "SampleLevel" if "level" in more else "SampleBias" if "bias" in more else "SampleGrad"
    return given.sampling(name, type, [*place, *more.values()], offset)


def _sample_sparse(
    expressions: Expressions, given: _Arguments, point: Value, more: dict[str, Value], texel: Value
) -> Value:
    """SPIR-V gives the code of residency and the texel as one struct."""
    at, module = given.at, expressions.scopes.globals.module
    if given.image.is_shadow:
        raise unsupported("sparse sampling of depths", at)
    name = f"Sparse{str(given.texel).capitalize()}"
    struct = module.declared(name)
    if not isinstance(struct, Struct):
        struct = Struct(at, name, module, is_one_line=True)
        parts = {"residency": INT, "texel": given.texel}
        struct.fields = [Field(at, word, type, UNQUALIFIED, ALWAYS, struct) for word, type in parts.items()]
        module.add(struct)
    opcode = f"OpImageSparseSample{'Explicit' if 'level' in more or 'dx' in more else 'Implicit'}Lod"
    found = build.temporary(at, "sparse", struct)
    code, colour = [tree.Member(field.type, [tree.reference(found)], field) for field in struct.fields]
    rest = tree.Comma(INT, [tree.Assign(texel.type, [texel, colour], "="), code])
    return tree.Bind(INT, [given.instruction(opcode, struct, [point], more), rest], found)


def _gather(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    given = _Arguments(at, arguments)
    image, pair = given.image, numeric("i32", 2)
    operands = [given.take(numeric("f32", image.axes + image.is_arrayed))]
    if image.is_shadow:
        operands.append(given.take(FLOAT))
    is_four = at.text.endswith("Offsets")
    offset = given.take(Array(pair, build.number(4), 4) if is_four else pair) if "Offset" in at.text else None
    if not image.is_shadow:
        operands.append(given.take(INT) if given.rest else build.number(0))
    if offset and (is_four or not is_constant(offset)):
        opcode = "OpImageDrefGather" if image.is_shadow else "OpImageGather"
        return given.instruction(opcode, given.texel, operands, {"offsets" if is_four else "moving offset": offset})
    return given.sampling("GatherDepthComp" if image.is_shadow else "Gather", given.texel, operands, offset)


def _fetch(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    given = _Arguments(at, arguments)
    has_levels = given.image.dimension != "buffer" and not given.image.is_multisampled
    operands = [*given.take_texel(), *([given.take_index()] if has_levels else [])]
    offset = given.take(numeric("i32", given.image.axes)) if at.text == "texelFetchOffset" else None
    return _with_offset(given.method("Fetch", given.texel, operands), offset)


def _size(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    given = _Arguments(at, arguments)
    size = given.image.axes - (given.image.dimension == "_cube") + given.image.is_arrayed
    level = [given.take_index()] if given.rest else []
    value = given.method("Size", numeric("u32", size), [each for each in level if not _is_literal_zero(each)])
    value.traits = Trait.STEADY
    return build.convert(value, "i32", is_exact=True)


def _count(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    name = "Levels" if at.text == "textureQueryLevels" else "Samples"
    return build.convert(_Arguments(at, arguments).method(name, UINT, ()), "i32", is_exact=True)


def _level(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    given = _Arguments(at, arguments)
    return given.sampling("QueryLevel", numeric("f32", 2), [given.take(numeric("f32", given.image.axes))], None)


def _read(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    given = _Arguments(at, arguments)
    if at.text == "subpassLoad":
        return given.method("Read", given.texel, [given.take_index()] if given.image.is_multisampled else [])
    return given.method("Read", given.texel, given.take_texel())


def _write(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    given = _Arguments(at, arguments)
    return given.method("Write", VOID, [*given.take_texel(), given.take(given.texel)], Nature.EFFECT)


def _atomic(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    method, count = ATOMIC_METHODS[at.text.removeprefix("imageAtomic")]
    given = _Arguments(at, arguments)
    type = numeric(given.image.scalar)
    if type is FLOAT:
        raise unsupported("atomics on an image of floats", at)
    operands = [*given.take_texel(), *[given.take(type) for _ in range(count)]]
    order, given.rest = given.rest, []
    return ordered(
        given.method(f"Atomic{method}", VOID if method == "Store" else type, operands, Nature.EFFECT), order, at
    )


def ordered(atomic: Value, order: Sequence[Value], at: Token) -> Value:
    """An atomic with a scope and semantics. SL's are relaxed, so fences order it."""
    if all(integer_of(semantics) == 0 for semantics in order[2::2]):
        return atomic
    fence = Intrinsic(VOID, (), "memory_fence()", Nature.EFFECT)
    if atomic.type == VOID:
        return tree.Comma(VOID, [fence, atomic])
    result = build.temporary(at, "old", atomic.type)
    after = tree.Comma(atomic.type, [fence, tree.reference(result)])
    return tree.Bind(atomic.type, [tree.Comma(atomic.type, [fence, atomic]), after], result)


_HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(["textureGather", "textureGatherOffset", "textureGatherOffsets"], _gather),
    **dict.fromkeys(["texelFetch", "texelFetchOffset"], _fetch),
    **dict.fromkeys(["textureSize", "imageSize"], _size),
    **dict.fromkeys(["textureQueryLevels", "textureSamples", "imageSamples"], _count),
    **dict.fromkeys(["textureQueryLod", "textureQueryLOD"], _level),
    **dict.fromkeys(["imageLoad", "subpassLoad"], _read),
    **{f"imageAtomic{name}": _atomic for name in ATOMIC_METHODS},
    "imageStore": _write,
}


def handler_of(name: str) -> Handler | None:
    return _sample if _SAMPLING.fullmatch(name) or _EXTENDED.fullmatch(name) else _HANDLERS.get(name)
