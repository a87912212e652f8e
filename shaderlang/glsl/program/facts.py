"""What a declaration must say in SL, and only its uses tell. A header's uses are in all the files that include it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.effects import written_operands
from shaderlang.glsl.ir.layout import structs_within
from shaderlang.glsl.ir.symbols import Field, Function, Key, Module, Storage, Struct, Variable
from shaderlang.glsl.ir.types import Array, Numeric, Pointer, Type, is_resource
from shaderlang.glsl.preprocess.conditions import Condition
from shaderlang.glsl.preprocess.formulas import macros_in
from shaderlang.glsl.preprocess.macros import Macro, Options
from shaderlang.glsl.program.entries import Entry

_ATOMIC_SCALARS = ("u32", "i32", "u64", "i64")
_FLOAT_METHODS = ("Load", "Store", "Add", "Exchange")
_PATHS = (tree.Member, tree.Index, tree.Swizzle, tree.Length)


def holder_of(place: tree.Value) -> Field | Variable | None:
    """The field or variable that a place is, or is an element of."""
    while isinstance(place, tree.Index) and isinstance(place.operands[0].type, Array):
        place = place.operands[0]
    return (
        place.field if isinstance(place, tree.Member) else place.variable if isinstance(place, tree.Reference) else None
    )


def macro_key(macro: Macro) -> Key:
    return macro.home, macro.name


class Facts:
    def __init__(self, entries: Sequence[Entry], options: Options) -> None:
        #: The fields and `shared` variables that are of an `atomic` type.
        self.atomics: set[Key] = set()
        #: The images that are compared with, and their samplers.
        self.comparing: set[Key] = set()
        #: The structs whose matrices a block stores by rows, and those whose matrices one stores by columns.
        self.by_rows: set[Key] = set()
        self.by_columns: set[Key] = set()
        #: The macros that conditions name, and the globals that values do.
        self.named: set[Key] = set()
        #: The functions that some stage with derivatives reaches, and those that some stage without does.
        self.with_derivatives: set[Key] = set()
        self.without_derivatives: set[Key] = set()
        #: What is copied or passed whole, and so can hold no atomic.
        self._copied: set[Key] = set()
        self._copied_structs: set[Struct] = set()
        self._atomic_holders: list[Field | Variable] = []
        self._passed: list[tuple[Key, Key]] = []

        for module in dict.fromkeys(module for entry in entries for module in entry.modules):
            self._module(module)
        for entry in entries:
            reached = self.with_derivatives if entry.has_derivatives else self.without_derivatives
            reached.update(each.key for each in entry.reach if isinstance(each, Function))
            self._settings(entry, options)
        for holder in self._atomic_holders:
            if holder.key not in self._copied and not (isinstance(holder, Field) and holder.struct.key in self._copied):
                self.atomics.add(holder.key)
        while (
            more := {key for pair in self._passed if self.comparing.intersection(pair) for key in pair} - self.comparing
        ):
            self.comparing |= more

    def is_atomic(self, holder: Field | Variable | None) -> bool:
        # Another side may have a variable of that name elsewhere.
        if holder is None or (isinstance(holder, Variable) and holder.storage is not Storage.SHARED):
            return False
        return holder.key in self.atomics

    def _settings(self, entry: Entry, options: Options) -> None:
        for name, macro in entry.module.settings.items():
            if macro.literal and macro_key(macro) in self.named:
                options.use(options.macro(name, macro.literal[1])).is_switch = False
            options.uses[name].is_switch &= macro.truth in (0, 1)

    def _module(self, module: Module) -> None:
        for declaration in module.declarations:
            self._condition(declaration.condition)
            subject = declaration.subject
            if isinstance(subject, Function):
                for type in [subject.result, *[each.type for each in subject.parameters]]:
                    self._copy(type)
                for statement in tree.statements_in(subject.body or ()):
                    self._statement(statement)
            elif isinstance(subject, Variable):
                self._values([*subject.qualifiers.values.values(), *([subject.value] if subject.value else [])])
                self._sizes(subject.type)
                if subject.storage not in (Storage.BUFFER, Storage.SHARED):
                    self._copy(subject.type)
            elif isinstance(subject, Struct):
                self._struct(subject)
        for where, _, value in module.modes:
            self._condition(where)
            self._values([value] if value else [])

    def _struct(self, struct: Struct) -> None:
        for field in struct.fields:
            self._condition(field.condition)
            self._sizes(field.type)
            if struct.qualifiers:
                order = self.by_rows if "row_major" in field.qualifiers else self.by_columns
                order.update(each.key for each in structs_within(field.type, set()))

    def _sizes(self, type: Type) -> None:
        while isinstance(type, Array):
            self._values([type.size] if type.size else [])
            type = type.element

    def _condition(self, condition: Condition) -> None:
        self.named.update(macro_key(each) for each in macros_in(condition.formula))

    def _statement(self, statement: tree.Statement) -> None:
        if isinstance(statement, tree.Conditional):
            self._condition(statement.condition)
        elif isinstance(statement, tree.Declare):
            self._copy(statement.variable.type)
            self._sizes(statement.variable.type)
        self._values(tree.own_values(statement))

    def _copy(self, type: Type) -> None:
        self._copied.update(each.key for each in structs_within(type, self._copied_structs))

    def _values(self, values: Iterable[tree.Value]) -> None:
        waiting = [(value, False) for value in values]
        for value, is_entered in waiting:
            waiting += [(each, not index and isinstance(value, _PATHS)) for index, each in enumerate(value.operands)]
            if isinstance(value, tree.Reference) and value.variable.module:
                self.named.add(value.variable.key)
            if not is_entered and not isinstance(value.type, (Numeric, Pointer)):
                self._copy(value.type)
                self._forbid_atomic(value)
            if isinstance(value, tree.Swizzle):
                self._forbid_atomic(value.operands[0])
            elif isinstance(value, tree.Atomic):
                self._atomic(value)
            elif isinstance(value, (tree.Call, tree.Intrinsic)):
                self._call(value)

    def _forbid_atomic(self, place: tree.Value) -> None:
        if holder := holder_of(place):
            self._copied.add(holder.key)

    def _atomic(self, value: tree.Atomic) -> None:
        place = value.operands[0]
        holder, root = holder_of(place), tree.variable_of(place)
        scalar = place.type.scalar if isinstance(place.type, Numeric) else ""
        is_offered = scalar in _ATOMIC_SCALARS or (scalar == "f32" and value.method in _FLOAT_METHODS)
        if holder and is_offered and not (root and root.storage is Storage.TASK_PAYLOAD):
            self._atomic_holders.append(holder)
        else:
            self._forbid_atomic(place)

    def _call(self, value: tree.Call | tree.Intrinsic) -> None:
        for index in written_operands(value):
            self._forbid_atomic(value.operands[index])
        images = [
            (index, tree.variable_of(each)) for index, each in enumerate(value.operands) if is_resource(each.type)
        ]
        for index, variable in images:
            if variable and isinstance(value, tree.Call):
                self._passed.append((variable.key, value.function.parameters[index].key))
            elif variable and isinstance(value, tree.Intrinsic) and value.compares:
                self.comparing.add(variable.key)
