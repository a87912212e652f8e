"""Options: the value that each has in this variant, and what it may be in others."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from shaderlang.check import names
from shaderlang.check.declarations import constants, generics, impls, top_level
from shaderlang.check.expressions import checking, typenames
from shaderlang.check.resolutions import Resolution
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import nearest, quoted
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import CONSTANT_ID, REQUIRES, VALUES, Attribute
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.evaluate.evaluator import show
from shaderlang.ir.program import Choice, Option
from shaderlang.ir.tree import FALSE, TRUE, Constant, Variable
from shaderlang.ir.types import BOOL, Array, Data, Enum, Scalar, Struct, Type, Vector, indexable, innermost, scalar_of
from shaderlang.modules.index import (
    Item,
    Namespace,
    SourceModule,
    declared_namespaces,
    declared_options,
    find_attribute,
)
from shaderlang.query import MAIN_NAMESPACE, Session, query, setting_key
from shaderlang.source import Span
from shaderlang.syntax import ast

_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
#: As the text of a type option, it stands for any type with that interface. No command line can hold it.
#: The option is still reported to have no value, but an editor learns all else about the library that declares it.
ANY_TYPE = "\0"


class DeclaredOption(Option):
    def __init__(
        self,
        item: Item,
        declared: Type | Item,
        value: Choice,
        default: Choice | None,
        values: Sequence[Choice] | None,
        attributes: Attributes,
        specialization: Variable | None,
    ) -> None:
        type, type_name = (None, declared.name.text) if isinstance(declared, Item) else (declared, declared.name)
        doc = ast.documentation(item.option)
        super().__init__(
            item.name.text, item.name, type, type_name, value, default, values, attributes, specialization, doc
        )
        self.item = item
        #: Its type, or the interface of a type option.
        self.declared = declared


def is_chosen(session: Session, module: SourceModule, interface: Item, type: Type) -> bool:
    """Whether a type option of that interface, in a module or its imports, has the type as its value."""
    for namespace in declared_namespaces(module):
        for item in namespace.eager_of[ast.Option]:
            if names.exists(session, item) and interface_of(session, item) is interface:
                if top_level.resolve(session, item) is type:
                    return True
    return False


def spell(choice: Choice) -> str:
    """A value as `-D` takes it. Equal values are spelled alike."""
    if isinstance(choice, tuple):
        return choice[0]
    if isinstance(choice.type, Enum):
        return show(choice.type, choice.data).removeprefix(f"{choice.type}.")
    scalar = scalar_of(innermost(choice.type))
    return ",".join(
        spell(Constant(scalar, n)) if isinstance(scalar, Enum) else show(scalar, n) for n in _flat(choice.data)
    )


def python_value(choice: Choice) -> Data:
    """A value as the API takes it: an enum member or a type by its bare name."""
    if isinstance(choice, tuple) or isinstance(choice.type, Enum):
        return spell(choice)
    if isinstance(choice.type, Scalar):
        return float(spell(choice)) if choice.type.is_float else choice.data
    return [python_value(Constant(indexable(choice.type).element, part)) for part in choice.data]


def _flat(data: Data) -> Iterator[Data]:
    if isinstance(data, (bool, int, float)):
        yield data
    else:
        for part in data:
            yield from _flat(part)


def _same(first: Choice, second: Choice) -> bool:
    if isinstance(first, tuple) and isinstance(second, tuple):
        return first[1] is second[1]
    return spell(first) == spell(second)


def resolve(checker: checking.Checker, item: Item) -> Resolution:
    session = checker.session
    choice = _value(session, item)
    if isinstance(choice, tuple):
        return choice[1]
    written = top_level.attributes_of(session, item)
    if CONSTANT_ID in written and not _is_set(session, item.name.text) and isinstance(choice.type, Scalar):
        name = item.name
        return Variable(
            name.text, choice.type, name, "specialization", "readonly", initial=choice.data, attributes=written
        )
    return choice


def _is_set(session: Session, name: str) -> bool:
    return session.given(name) is not None or setting_of(session, name) is not None


def setting_of(session: Session, name: str) -> Item | None:
    """The main file's `option Name = value;`."""
    setting: Item | None = session.from_main(setting_key(name))
    return setting


def interface_of(session: Session, item: Item | None) -> Item | None:
    """If the item is a type option, its interface."""
    declared = declared_type(session, item) if item and isinstance(item.node, ast.Option) else None
    return declared if isinstance(declared, Item) else None


@query
def declared_type(session: Session, item: Item) -> Type | Item:
    """The type of an option, or the interface of a type option."""
    node = item.option
    assert node.type
    checker = checking.Checker(session, item.namespace)
    declared = checker.resolve(node.type)
    if isinstance(declared, Item) and isinstance(declared.node, ast.Interface):
        return declared
    type = typenames.as_type(checker, declared, node.type)
    if not type.is_plain or not innermost(type).size:
        note = "an option is a scalar, a vector, an enum, an array of these, or an interface"
        raise checker.error("invalid-type", f"an option cannot be `{type}`", node.type, note=note)
    return type


@query
def default(session: Session, item: Item) -> Choice | None:
    node = item.option.value
    return written_choice(session, item.namespace, declared_type(session, item), node) if node else None


def written_choice(session: Session, namespace: Namespace, type: Type | Item, node: ast.Expression) -> Choice:
    checker = checking.Checker(session, namespace)
    if isinstance(type, Type):
        return constants.interned(checker.constant(node, type))
    chosen = checker.type(node)
    impls.require_impl(checker, chosen, type, node)
    return "".join(node.spelling.split()), chosen


@query
def _value(session: Session, item: Item) -> Choice:
    name = item.name
    text = session.given(name.text)
    if text is not None and text != ANY_TYPE:
        return _parsed(session, item, text)
    if setting := setting_of(session, name.text):
        from shaderlang.check.declarations.settings import set_to

        return set_to(session, item, setting)
    if written := default(session, item):
        return written
    help = f"set it with `-D {name.text}=...`, or with `option {name.text} = ...;` in a file that imports it"
    error = session.error("invalid-option", f"the option `{name.text}` has no value", name, help=help)
    if text == ANY_TYPE and (interface := interface_of(session, item)):
        return name.text, generics.archetype(session, (interface,), name.text)
    raise error


def _parsed(session: Session, item: Item, text: str) -> Choice:
    type = declared_type(session, item)
    known: Sequence[str] = ()
    if isinstance(type, Item):
        for namespace in _homes(session, item):
            if choice := _named_struct(session, namespace, type, text):
                return choice
        known = [name for each in _homes(session, item) for name, _ in _implementations(session, each, type)]
        known = list(dict.fromkeys(known))
    else:
        with suppress(ValueError, KeyError):
            return constants.interned(Constant(type, _parsed_data(type, text)))
        scalar = innermost(type).scalar
        known = list(scalar.members) if isinstance(scalar, Enum) else ["true", "false"] if scalar is BOOL else []
    wanted = f"a struct that implements `{type.name.text}`" if isinstance(type, Item) else f"a `{type}`"
    if known and not isinstance(type, (Vector, Array)):
        wanted = quoted(known, "or")
    guess = nearest(text, known)
    help = (
        "separate its numbers with commas"
        if isinstance(type, (Vector, Array))
        else guess and f"did you mean `{guess}`?"
    )
    message = f"`{text}` is no value for the option `{item.name.text}`"
    raise session.error("invalid-option", message, item.name, f"this takes {wanted}", help=help)


def _parsed_data(type: Type, text: str) -> Data:
    """Reads `1,2,3`, and `vec3(1, 2, 3)` or `[1, 2, 3]` as the same."""
    if isinstance(type, Scalar):
        return _parsed_scalar(type, text.strip())
    words = re.sub(r"\w+(\[[^()]*\])?\(|[()\[\]]", " ", text).replace(",", " ").split()

    def take(part: Type) -> Data:
        if isinstance(part, (Vector, Array)):
            return tuple([take(part.element) for _ in range(part.length)])
        if not words:
            raise ValueError
        return _parsed_scalar(scalar_of(part), words.pop())

    words.reverse()
    data = take(type)
    if words:
        raise ValueError
    return data


def _parsed_scalar(scalar: Scalar, word: str) -> Data:
    if isinstance(scalar, Enum):
        return scalar.members[word.removeprefix(f"{scalar}.")]
    if scalar is BOOL:
        return _TRUTHS[word.lower()]
    if scalar.is_float:
        number = float(word if word.endswith("inf") else word.removesuffix("f"))
        if math.isinf(arithmetic.narrow(scalar, number)) and "inf" not in word:
            raise ValueError
        return arithmetic.narrow(scalar, number)
    digits = word.removesuffix("u")
    integer = int(digits, 0 if digits.lstrip("+-")[:2].lower() in ("0x", "0b") else 10)
    if arithmetic.narrow(scalar, integer) != integer:
        raise ValueError
    return integer


def _homes(session: Session, item: Item) -> Iterator[Namespace]:
    """Where the value of a type option is looked for. The main file comes last, and is asked for only if need be."""
    yield item.namespace
    if main := session.from_main(MAIN_NAMESPACE):
        yield main


def _named_struct(session: Session, namespace: Namespace, interface: Item, name: str) -> tuple[str, Type] | None:
    found = names.find_dotted(session, namespace, name)
    if not found or not isinstance(found.node, (ast.Struct, ast.Alias)):
        return None
    struct = top_level.resolve(session, found)
    return (name, struct) if isinstance(struct, Struct) and impls.impl_of(session, struct, interface) else None


def _implementations(session: Session, namespace: Namespace, interface: Item) -> list[tuple[str, Type]]:
    """The structs that are visible in a namespace and implement an interface."""
    found: dict[Type, tuple[str, Type]] = {}
    for name in impls.struct_names(session, namespace, interface):
        if choice := _named_struct(session, namespace, interface, name):
            found.setdefault(choice[1], choice)
    return list(found.values())


def _arguments(item: Item, attribute: Attribute[Any]) -> Sequence[ast.Expression]:
    """The syntax of an attribute's arguments, which only the option's own queries can evaluate."""
    node = find_attribute(item.node, attribute.name)
    return node.arguments if node else ()


@query
def choices(session: Session, item: Item) -> tuple[Choice, ...] | None:
    """The values that an option can have, if they can be listed."""
    type, written = declared_type(session, item), top_level.attributes_of(session, item)
    if VALUES in written:
        return tuple([written_choice(session, item.namespace, type, node) for node in _arguments(item, VALUES)])
    if isinstance(type, Item):
        for namespace in _homes(session, item):
            if found := _implementations(session, namespace, type):
                return tuple(found)
        return ()
    if isinstance(type, Enum):
        return tuple([Constant(type, number) for number in dict.fromkeys(type.members.values())])
    return (FALSE, TRUE) if type is BOOL else None


@query
def option(session: Session, item: Item) -> DeclaredOption:
    """An option in full, with its `values` enforced."""
    name, written = item.name, top_level.attributes_of(session, item)
    type, usual, value = declared_type(session, item), default(session, item), _value(session, item)
    values = choices(session, item)
    for choice in filter(None, [usual, value]):
        if values and VALUES in written and not any(_same(choice, allowed) for allowed in values):
            message = f"`{spell(choice)}` is not among the values of the option `{name.text}`"
            related = [(written.spans[VALUES], f"it takes {quoted(map(spell, values), 'or')}")]
            setting = choice is value and session.given(name.text) is None and setting_of(session, name.text)
            raise session.error("invalid-option", message, setting.name if setting else name, related=related)
    if CONSTANT_ID in written and not isinstance(type, Scalar):
        raise session.error(
            "invalid-attribute", "only a scalar can be a specialisation constant", written.spans[CONSTANT_ID]
        )
    if isinstance(type, Item) and isinstance(value, tuple):
        impls.check_conformance(session, value[1], type)
    result = top_level.resolve(session, item)
    return DeclaredOption(item, type, value, usual, values, written, result if isinstance(result, Variable) else None)


@query
def is_permitted(session: Session, item: Item) -> bool:
    """Whether the option's `requires` allows its value."""
    if REQUIRES not in top_level.attributes_of(session, item):
        return True
    if names.condition(session, item.namespace, _arguments(item, REQUIRES)[0]):
        return True
    usual = default(session, item)
    return usual is not None and _same(_value(session, item), usual)


def check_requirement(session: Session, item: Item) -> None:
    if not is_permitted(session, item):
        requirement, name = _arguments(item, REQUIRES)[0], item.name.text
        message = f"`{name}` cannot be `{spell(_value(session, item))}` unless `{requirement.spelling}` holds"
        session.error("option-requires", message, requirement, "this is false")
        raise Reported


@query
def active_option(session: Session, item: Item) -> DeclaredOption | None:
    return option(session, item) if names.exists(session, item) else None


def of_program(
    session: Session, items: Sequence[Item], namespaces: Sequence[Namespace], root: SourceModule
) -> list[DeclaredOption]:
    """One option for each name, once those that share a name are seen to agree."""
    by_name: dict[str, DeclaredOption] = {}
    by_id: dict[int, DeclaredOption] = {}
    for item in items:
        try:
            if option := active_option(session, item):
                check_agreement(session, option, by_name, by_id)
                if REQUIRES in option.attributes:
                    check_requirement(session, item)
        except Reported:
            continue
    unknown = [name for name in session.options if name not in by_name]
    if unknown and not any(namespace.module.file.errors for namespace in namespaces):
        check_given_names(session, unknown, root)
    return list(by_name.values())


def check_given_names(session: Session, given: Sequence[str], root: SourceModule) -> None:
    """An option that is set must be declared, though these options may remove its declaration."""
    known = declared_options(root)
    for name in given:
        if name not in known:
            guess = nearest(name, known)
            help = f"did you mean `{guess}`?" if guess else f"its options are {quoted(known)}" if known else None
            span = known[guess] if guess else Span(root.file.source, 0, 0)
            session.error("unknown-option", f"this shader has no option `{name}`", span, help=help)


def check_agreement(
    session: Session, option: DeclaredOption, by_name: dict[str, DeclaredOption], by_id: dict[int, DeclaredOption]
) -> None:
    """Hold an option to the first of its name and the first of its `constant_id`, or enter it as those."""
    if (first := by_name.setdefault(option.name, option)) is not option:
        _compare_options(session, first, option)
    if CONSTANT_ID in option.attributes:
        _compare_ids(session, by_id.setdefault(option.attributes[CONSTANT_ID], option), option)


def defaults_differ(first: DeclaredOption, second: DeclaredOption) -> bool:
    if first.default is second.default or not first.default or not second.default:
        return False
    return spell(first.default) != spell(second.default)


def _compare_ids(session: Session, first: DeclaredOption, option: DeclaredOption) -> None:
    if first.name != option.name:
        message = f"`{option.name}` has the `constant_id` of `{first.name}`"
        related = [(first.attributes.spans[CONSTANT_ID], "first used here")]
        session.error("option-conflict", message, option.attributes.spans[CONSTANT_ID], related=related)


def _compare_options(session: Session, first: DeclaredOption, second: DeclaredOption) -> None:
    name = second.item.name
    if first.declared is not second.declared:
        related = [(first.item.name, f"here it is `{first.type_name}`")]
        message = f"the option `{first.name}` is declared with two types"
        session.error("option-conflict", message, name, f"here it is `{second.type_name}`", related=related)
    elif first.default and second.default and defaults_differ(first, second):
        session.warning(
            "option-defaults-differ",
            f"the option `{first.name}` is declared with two defaults",
            name,
            f"here it is `{spell(second.default)}`",
            related=[(first.item.name, f"here it is `{spell(first.default)}`")],
            help="unless the option is set, each module keeps its own",
        )
