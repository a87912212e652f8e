"""What names stand for, and the modules that declare them."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, TypeAlias

from attrs import Factory, define, frozen

from shaderlang.diagnostics import Diagnostic
from shaderlang.glsl.ir.types import Type
from shaderlang.glsl.preprocess.conditions import ALWAYS, NEVER, Condition
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.preprocess.macros import Macro
from shaderlang.glsl.preprocess.stream import Failure, Unit
from shaderlang.glsl.problems import Problem

if TYPE_CHECKING:
    from shaderlang.glsl.ir.builtin_variables import Builtin
    from shaderlang.glsl.ir.tree import Statement, Value

#: What a declaration is known by in all the readings of its file, and on all sides of its conditionals.
Key: TypeAlias = tuple[str, ...]


class Storage(Enum):
    LOCAL = auto()
    CONSTANT = auto()
    SPECIALIZATION = auto()
    OPTION = auto()
    GLOBAL = auto()
    SHARED = auto()
    #: An image, a sampler or an acceleration structure.
    HANDLE = auto()
    UNIFORM = auto()
    BUFFER = auto()
    PUSH_CONSTANT = auto()
    SHADER_RECORD = auto()
    INPUT = auto()
    OUTPUT = auto()
    BUILTIN = auto()
    #: What a stage gives the rays that it traces or the stages that it calls, and what those are given.
    PAYLOAD = auto()
    INCOMING_PAYLOAD = auto()
    HIT_ATTRIBUTE = auto()
    TASK_PAYLOAD = auto()


EXTERNAL = (Storage.HANDLE, Storage.UNIFORM, Storage.BUFFER, Storage.PUSH_CONSTANT, Storage.SHADER_RECORD)
#: These belong to the entry point, and so to its file.
OF_THE_STAGE = (Storage.INPUT, Storage.OUTPUT, Storage.INCOMING_PAYLOAD, Storage.HIT_ATTRIBUTE, Storage.TASK_PAYLOAD)


@frozen(eq=False)
class Qualifiers:
    #: Those of `layout(...)` that have no value too.
    words: frozenset[str] = frozenset()
    values: dict[str, Value] = Factory(dict)

    @staticmethod
    def of(*words: str) -> Qualifiers:
        return Qualifiers(frozenset(words))

    @property
    def packing(self) -> str | None:
        return next((each for each in PACKINGS if each in self.words), None)

    def __contains__(self, word: str) -> bool:
        return word in self.words or word in self.values

    def __or__(self, later: Qualifiers) -> Qualifiers:
        words = self.words
        for choices in (PACKINGS, ("row_major", "column_major")):
            words = words.difference(choices) if later.words.intersection(choices) else words
        return Qualifiers(words | later.words, self.values | later.values)


PACKINGS = ("std140", "std430", "scalar")
UNQUALIFIED = Qualifiers()


@define(eq=False)
class Symbol:
    at: Token
    name: str
    #: `None` within a function, and for what GLSL predeclares.
    module: Module | None

    @property
    def key(self) -> Key:
        return (self.module.path, self.name) if self.module else (str(id(self)),)


@define(eq=False)
class Variable(Symbol):
    type: Type
    storage: Storage
    qualifiers: Qualifiers = UNQUALIFIED
    #: The initialiser of a global or a constant.
    value: Value | None = None
    #: Whether GLSL has no such name, so that it is ours to choose.
    is_made_up: bool = False
    #: Whether it is an image that has been moved out of a struct.
    is_moved: bool = False
    #: The images that have been moved out of it, by the fields that led to them.
    moved: dict[tuple[str, ...], Variable] = Factory(dict)
    builtin: Builtin | None = None
    #: Of an option.
    macro: Macro | None = None
    #: Of an input or an output: whether its first index is the vertex or the primitive.
    is_arrayed: bool = False
    #: Of a local: the variable that has its name outside it.
    hides: Symbol | None = None
    is_hidden: bool = False
    #: Of a local: whether it is named after the end of the side of a conditional that declares it.
    outlives_side: bool = False
    #: Of a local: whether another of its name is declared on another side, or its value must be known when compiling.
    is_pinned: bool = False
    #: Of a local: whether it is now declared before it is given its value, and so cannot be `const`.
    is_reassigned: bool = False
    #: Of a parameter: its function's key and its place.
    owner: Key = ()

    @property
    def key(self) -> Key:
        # A name that we make up gives way to the same name of the shader's.
        return self.owner or ((*super().key, "made up") if self.is_made_up else super().key)

    @property
    def mode(self) -> str:
        """Of a parameter: `out`, `inout` or nothing."""
        words = self.qualifiers.words
        return "inout" if "inout" in words or {"in", "out"} <= words else "out" if "out" in words else ""


@define(eq=False)
class Field:
    at: Token
    name: str
    type: Type
    qualifiers: Qualifiers
    condition: Condition
    struct: Struct
    before: str = ""
    after: str = ""
    default: Value | None = None

    @property
    def key(self) -> Key:
        return (*self.struct.key, self.name)


@define(eq=False)
class Struct(Symbol, Type):
    fields: list[Field] = Factory(list)
    #: Of a block.
    qualifiers: Qualifiers | None = None
    is_one_line: bool = False
    has_images: bool = False
    #: How many it has, with those of the structs within.
    members: int = 0
    #: Whether a function declares it, so that others may have its name.
    is_local: bool = False
    #: The comments after its last field.
    closing: str = ""

    @property
    def key(self) -> Key:
        if self.is_local:
            return (*super().key, str(self.at.start))
        # Blocks have names of their own, which may be those of other things.
        return (*super().key, "in" if "in" in self.qualifiers else "block") if self.qualifiers else super().key

    def __str__(self) -> str:
        return self.name


@define(eq=False)
class BlockMember(Symbol):
    """A field of a block without an instance name."""

    block: Variable
    field: Field


@define(eq=False)
class Function(Symbol):
    parameters: Sequence[Variable]
    result: Type
    body: Sequence[Statement] | None = None
    #: Its prototypes and definitions on all sides.
    family: list[Function] = Factory(list)
    is_one_line: bool = False
    is_precise: bool = False
    #: The SPIR-V instruction that it stands for, as attributes.
    instruction: str = ""
    #: The macro that it was made from.
    macro: Macro | None = None
    #: Of a macro: whether it reads nothing but its parameters and constants.
    is_constant: bool = False


@define(eq=False)
class Unusable(Symbol):
    """A name whose declaration cannot be converted."""

    problem: Problem


@frozen(eq=False)
class Import:
    module: Module
    at: Token


@frozen(eq=False)
class Declaration:
    condition: Condition
    #: A macro is an option, a flag, or one with parameters. `None` where there are only comments.
    subject: Variable | Struct | Function | Macro | Import | Failure | None
    before: str = ""
    after: str = ""


#: The meanings of a name, each with where it holds.
Candidates: TypeAlias = tuple[tuple[Condition, Symbol], ...]


@define(eq=False)
class Module:
    unit: Unit
    declarations: list[Declaration] = Factory(list)
    #: Its names, with those of all that it includes.
    names: dict[str, Candidates] = Factory(dict)
    #: What it asked of its includer, with the answers. It serves every includer that gives the same.
    questions: dict[str, Candidates] = Factory(dict)
    #: All that it includes, at any depth, and those that its includer had included already.
    included: dict[Unit, Module] = Factory(dict)
    found_included: dict[Unit, Module | None] = Factory(dict)
    #: The settings of the stage, such as `local_size_x`, each on the sides that give it. A word has no value.
    modes: list[tuple[Condition, str, Value | None]] = Factory(list)
    notes: list[Diagnostic] = Factory(list)
    #: The block that gathers OpenGL's loose uniforms.
    loose_uniforms: Variable | None = None
    #: Of an entry file: the macros that it defines for its modules, which are options there.
    settings: dict[str, Macro] = Factory(dict)
    #: Where it stops at a `const_assert`.
    lost: Condition = NEVER
    #: Whether it is still being checked.
    is_open: bool = True
    #: The stage of the entry file, if its meaning depends on that.
    stage: str | None = None

    @property
    def path(self) -> str:
        return self.unit.real_path

    @property
    def loose_fields(self) -> list[Field]:
        block = self.loose_uniforms and self.loose_uniforms.type
        return block.fields if isinstance(block, Struct) else []

    def declared(self, name: str) -> Symbol | None:
        """For what an import makes up, which GLSL's names do not lead to."""
        subjects = [each.subject for each in self.declarations]
        return next((each for each in subjects if isinstance(each, Symbol) and each.name == name), None)

    def add(self, subject: Variable | Struct | Function, condition: Condition = ALWAYS) -> None:
        self.declarations.append(Declaration(condition, subject))

    def fail(self, problem: Problem, condition: Condition, is_only_offered: bool = False) -> None:
        """What goes wrong on a side that is lost already most likely follows from that, and is not told."""
        if not self.is_lost(condition):
            self.declarations.append(Declaration(condition, Failure(problem, is_only_offered)))
            self.lost |= NEVER if is_only_offered or condition.is_always else condition

    def is_lost(self, condition: Condition) -> bool:
        return not self.lost.is_always and condition.implies(self.lost)
