"""`option Name = value;`, with which the main file sets an option of its imports."""

from __future__ import annotations

from shaderlang.check import names
from shaderlang.check.declarations import options, top_level
from shaderlang.diagnostics.wording import nearest
from shaderlang.ir.program import Choice
from shaderlang.ir.types import Type
from shaderlang.modules.index import Item, SourceModule, declared_namespaces
from shaderlang.query import Session, key_of, query
from shaderlang.syntax import ast


@query
def _set_value(session: Session, setting: Item, type: Type | Item) -> Choice:
    assert setting.binding.value
    return options.written_choice(session, setting.namespace, type, setting.binding.value)


def set_to(session: Session, item: Item, setting: Item) -> Choice:
    type, node = options.declared_type(session, item), setting.binding.value
    assert node
    session.site = setting.name
    choice = _set_value(session, setting, type)
    if isinstance(type, Type) and (needed := session.options_behind(key_of(_set_value, setting, type))):
        message = f"the value of `{item.name.text}` cannot depend on the option `{needed[0]}`"
        raise session.error("invalid-option", message, node, help="declare a `const` instead, or set it with `-D`")
    return choice


def check_setting(session: Session, setting: Item) -> None:
    """That a setting of the main file is its only one for that name, holds always, and has an option to set."""
    name, module = setting.name, setting.namespace.module
    top_level.attributes_of(session, setting)
    if setting.guard:
        raise session.error("invalid-option", "an option is set under no condition", name)
    if (first := options.setting_of(session, name.text)) and first is not setting:
        related = [(first.name, "first set here")]
        raise session.error("duplicate-name", f"the option `{name.text}` is set twice", name, related=related)
    imported = [item for each in declared_namespaces(module)[1:] for item in each.eager_of[ast.Option]]
    named = [item for item in imported if item.name.text == name.text]
    if not named and all(isinstance(each, SourceModule) for each in module.imports.values()):
        guess = nearest(name.text, [item.name.text for item in imported])
        help = None if guess else f"to declare one, give it a type: `option {name.text}: bool = ...;`"
        message = f"no import declares an option `{name.text}`"
        raise session.error("unknown-option", message, name, help=help, replacement=guess)
    for item in named:
        if names.exists(session, item):
            set_to(session, item, setting)
