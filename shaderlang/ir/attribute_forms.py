"""What a row of the attribute table is made of: the sites where it may stand, and the form of its arguments.

A form's type parameter is the type of the attribute's value. The checker has one reader for each form.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Final, Generic, TypeAlias, TypeVar

from shaderlang.diagnostics import Label
from shaderlang.enums import Enum
from shaderlang.ir.builtins import Builtin
from shaderlang.ir.stages import Stage
from shaderlang.ir.types import Data, Type
from shaderlang.source import Span

if TYPE_CHECKING:
    from shaderlang.ir.tree import Function, Signature, Value, Variable
    from shaderlang.query import Session

T = TypeVar("T")
#: Strings, and the type and data of constants.
NamedConstants: TypeAlias = Mapping[str, str | tuple[Type, Data]]


class Site(Enum):
    """A kind of item that attributes are written on. Each value is how messages call it."""

    ALIAS = "an alias"
    BLOCK = "an external block"
    CONSTANT = "a top-level constant"
    ENUM = "an enum"
    EXTERNAL = "an external"
    FIELD = "a field"
    FUNCTION = "a function"
    IMPL = "an `impl`"
    IMPORT = "an import"
    INTERFACE = "an interface"
    LOCAL = "a local variable or a parameter of a plain function"
    LOOP = "a loop"
    MEMBER = "a constant or an alias of a type"
    METHOD = "a method"
    MODULE = "a module"
    OPTION = "an option"
    OTHER = "this"
    PARAMETER = "a parameter of an entry point"
    PIPELINE = "a pipeline"
    RESULT = "the result of an entry point"
    SHARED = "a `shared` variable"
    STAGE = "a block of a pipeline"
    STRUCT = "a struct"
    VARIABLE = "a top-level variable"


class Form(Generic[T]):
    def __init__(self, words: Sequence[str] = ()) -> None:
        #: The bare words that the arguments may be.
        self.words = words


class Marker(Form[bool]):
    """No arguments."""


class Flag(Form[bool]):
    """A constant `bool`, which is true if it is left out."""


class Text(Form[str]):
    """A string."""


class Texts(Form[Sequence[str]]):
    """One or more strings."""


class Version(Form[str]):
    """A string that names a version of NZSL."""


class Number(Form[int]):
    """A constant integer within bounds. With a `default`, it may be left out."""

    def __init__(self, least: int = 0, most: int = 2**32 - 1, default: int | None = None) -> None:
        super().__init__()
        self.least = least
        self.most = most
        self.default = default


class Sizes(Form[tuple[int, ...]]):
    """One to three positive integers. The value has three."""


class Word(Form[T]):
    """One of some bare words, each of which stands for a value. With a `default`, it may be left out."""

    def __init__(self, values: Mapping[str, T], default: T | None = None) -> None:
        super().__init__(list(values))
        self.values = values
        self.default = default


class BuiltinName(Word[Builtin]):
    """One of SL's builtins as a bare word, or one of SPIR-V's as a string."""


class Words(Form[Mapping[str, str]]):
    """One bare word for each of some named parts, in their order."""

    def __init__(self, parts: Mapping[str, Word[str]]) -> None:
        super().__init__(list(dict.fromkeys([word for part in parts.values() for word in part.words])))
        self.parts = parts


class Reals(Form[Mapping[str, float]]):
    """One finite `f32` for each of some named parts, in their order."""

    def __init__(self, parts: Sequence[str]) -> None:
        super().__init__()
        self.parts = parts


class Stages(Form[tuple[Stage, ...]]):
    """One or more stages."""

    def __init__(self, values: Mapping[str, Stage]) -> None:
        super().__init__(list(values))
        self.values = values


class Interpolation(Form[tuple[str, str | None]]):
    """A kind of interpolation, and optionally a way of sampling."""

    def __init__(self, kinds: Sequence[str], samplings: Sequence[str]) -> None:
        super().__init__([*kinds, *samplings])
        self.kinds = kinds
        self.samplings = samplings


class Warnings(Form[Sequence[str]]):
    """The codes of one or more warnings."""


class NamedValues(Form[NamedConstants]):
    """Strings and constants, each with a name."""


class Condition(Form[str]):
    """A constant `bool` that the checker evaluates only when it needs to. The value is its text, on one line."""


class Choices(Form[int]):
    """Values of an option, which the checker evaluates at the option's type. The value is how many there are."""


class BlendFormula(ABC):
    """The argument of `blend`. It can be typed only by the linker, which knows the outputs beside it."""

    def __init__(self, span: Span) -> None:
        self.span = span

    @abstractmethod
    def typed(self, session: Session, inputs: Sequence[Variable], type: Type, because: Label) -> Value:
        """The formula as a value of that type, in which the names of the inputs mean these variables."""

    @abstractmethod
    def function_of(self, session: Session, signature: Signature) -> Function:
        """The body of a function that the formula calls."""


class Blend(Form[BlendFormula]):
    """An expression over the inputs of blending."""

    #: The names that the expression may use besides those in scope.
    inputs: Final = ("src", "dst", "src1", "blend_constant")
