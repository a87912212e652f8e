"""The descriptions that stand outside functions: of files, types, functions, scopes and variables.

Each file is a compilation unit of its own. A function's code then serves any program that imports the file, and
RenderDoc, which takes a scope to be in the file of its parent, finds it.
"""

from __future__ import annotations

from shaderlang.ir import types
from shaderlang.ir.layout import layout_of
from shaderlang.ir.tree import Signature, Variable
from shaderlang.ir.types import BOOL, U32, VOID, Array, Atomic, Matrix, Pointer, Scalar, Struct, Type, Vector
from shaderlang.source import Source, Span
from shaderlang.targets.spirv.instructions import Global, Word, string
from shaderlang.targets.spirv.pool import DEBUG_INFO_SET, LONGEST_NAME, Pool
from shaderlang.targets.spirv.spec import (
    DebugBaseTypeAttributeEncoding,
    DebugCompositeType,
    DebugInfo,
    DebugInfoFlags,
    Op,
    SourceLanguage,
)
from shaderlang.version import __version__

#: Of the instruction set, and of the DWARF that it follows.
_VERSION, _DWARF_VERSION = 100, 4
#: Even at four bytes each, this many characters fit one instruction.
_SOURCE_CHUNK = 60_000
_ENCODINGS: dict[types.Kind, int] = {
    "bool": DebugBaseTypeAttributeEncoding.Boolean,
    "int": DebugBaseTypeAttributeEncoding.Signed,
    "uint": DebugBaseTypeAttributeEncoding.Unsigned,
    "float": DebugBaseTypeAttributeEncoding.Float,
}

Operand = Word | str


class Declarations:
    """Lives as long as its pool."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._set = pool.shared(Op.ExtInstImport, None, *string(DEBUG_INFO_SET))
        self._sources: dict[Source, Global] = {}
        self._types: dict[Type, Global] = {}
        #: Leaves a value as it is.
        self.no_expression = self._shared(DebugInfo.DebugExpression)

    def operands(self, instruction: int, *given: Operand) -> list[Word]:
        """Those of an `OpExtInst`. The set takes no literals, so numbers become constants, and names strings."""
        return [self._set, instruction, *map(self._id, given)]

    def _id(self, operand: Operand) -> Word:
        if isinstance(operand, str):
            return self._pool.shared(Op.String, None, *string(operand[:LONGEST_NAME]))
        return self._pool.unsigned(min(operand, U32.greatest)) if isinstance(operand, int) else operand

    def _shared(self, instruction: int, *given: Operand) -> Global:
        return self._pool.shared(Op.ExtInst, self._pool.void, *self.operands(instruction, *given))

    def _distinct(self, instruction: int, *given: Operand) -> Global:
        """For what may be described alike and yet be two things, as the instances of a generic function are."""
        return Global(Op.ExtInst, self._pool.void, self.operands(instruction, *given))

    # Files

    def source(self, source: Source) -> Global:
        if source not in self._sources:
            starts = range(0, len(source.text) or 1, _SOURCE_CHUNK)
            first, *rest = [Global(Op.String, None, string(source.text[at : at + _SOURCE_CHUNK])) for at in starts]
            made = self._sources[source] = self._distinct(DebugInfo.DebugSource, source.name, first)
            for chunk in rest:
                made.closure |= self._distinct(DebugInfo.DebugSourceContinued, chunk).closure
        return self._sources[source]

    def _unit(self, source: Source) -> Global:
        return self._shared(
            DebugInfo.DebugCompilationUnit, _VERSION, _DWARF_VERSION, self.source(source), SourceLanguage.Unknown
        )

    def _place(self, span: Span) -> tuple[Global, int, int]:
        return self.source(span.source), *span.source.position(span.start)

    # Types

    def type(self, type: Type, user: Span) -> Global:
        """`user` stands for the declaration of a type that has none, such as an image."""
        inner = types.innermost(type)
        if inner.is_resource or inner is types.RAY_QUERY:
            return self._describe(type, user)
        return self._types.get(type) or self._types.setdefault(type, self._describe(type, user))

    def _describe(self, type: Type, user: Span) -> Global:
        if type is VOID:
            return self._pool.void
        if isinstance(type, Scalar):
            # An enum too is a basic type, since RenderDoc cannot show a `DebugTypeEnum`.
            encoding = _ENCODINGS[type.kind]
            return self._shared(DebugInfo.DebugTypeBasic, type.name, type.bits, encoding, DebugInfoFlags.MaskNone)
        if isinstance(type, Vector):
            return self._shared(DebugInfo.DebugTypeVector, self.type(type.element, user), type.length)
        if isinstance(type, Matrix):
            is_by_columns = self._pool.constant(BOOL, True)
            return self._shared(DebugInfo.DebugTypeMatrix, self.type(type.element, user), type.length, is_by_columns)
        if isinstance(type, Array):
            # Zero is for any length that is not known yet.
            length = 0 if types.extent_of(type) else type.length
            return self._shared(DebugInfo.DebugTypeArray, self.type(type.element, user), length)
        if isinstance(type, (Atomic, Pointer)):
            return self.type(type.element if isinstance(type, Atomic) else types.vector(U32, 2), user)
        if isinstance(type, Struct):
            return self._struct(type)
        return self._composite(f"@{type.name}", user, self._shared(DebugInfo.DebugInfoNone), [])

    def _struct(self, struct: Struct) -> Global:
        """The set demands offsets, which a value has not, so these only put the fields in order."""
        layout = layout_of(struct, "scalar")
        members = [
            self._shared(
                DebugInfo.DebugTypeMember,
                field.name,
                self.type(field.type, field.span),
                *self._place(field.span),
                8 * offset,
                8 * member.size,
                DebugInfoFlags.FlagIsPublic,
            )
            for field, member, offset in zip(struct.fields, layout.members, layout.offsets)
        ]
        return self._composite(struct.name, struct.span, 8 * layout.size, members)

    def _composite(self, name: str, span: Span, bits: Operand, members: list[Global]) -> Global:
        flags = DebugInfoFlags.FlagIsPublic | DebugInfoFlags.FlagUnknownPhysicalLayout
        where = *self._place(span), self._unit(span.source)
        return self._shared(
            DebugInfo.DebugTypeComposite, name, DebugCompositeType.Structure, *where, name, bits, flags, *members
        )

    # Functions and variables

    def function(self, signature: Signature) -> Global:
        name, span = signature.name, signature.span
        parts = [self.type(each, span) for each in [signature.result, *[it.type for it in signature.parameters]]]
        type = self._shared(DebugInfo.DebugTypeFunction, DebugInfoFlags.MaskNone, *parts)
        source, line, column = self._place(span)
        flags = DebugInfoFlags.FlagIsPublic | DebugInfoFlags.FlagIsDefinition
        return self._distinct(
            DebugInfo.DebugFunction, name, type, source, line, column, self._unit(span.source), name, flags, line
        )

    def entry_point(self, function: Global, signature: Signature) -> Global:
        unit = self._unit(signature.span.source)
        return self._shared(DebugInfo.DebugEntryPoint, function, unit, f"shc {__version__}", "")

    def block(self, span: Span, parent: Global) -> Global:
        return self._distinct(DebugInfo.DebugLexicalBlock, *self._place(span), parent)

    def local(self, variable: Variable, scope: Global, argument: int | None) -> Global:
        """`argument` counts the parameters from 1."""
        more = [] if argument is None else [argument]
        return self._distinct(
            DebugInfo.DebugLocalVariable, *self._variable(variable), scope, DebugInfoFlags.FlagIsLocal, *more
        )

    def global_variable(self, variable: Variable) -> Global:
        return self._shared(
            DebugInfo.DebugGlobalVariable,
            *self._variable(variable),
            self._unit(variable.span.source),
            variable.name,
            self._pool.variable(variable),
            DebugInfoFlags.FlagIsDefinition,
        )

    def _variable(self, variable: Variable) -> list[Operand]:
        return [variable.name, self.type(variable.type, variable.span), *self._place(variable.span)]
