"""Makes GLSL's global inputs and outputs the parameters and the result of the entry point.

Those that a helper uses are top-level variables, which the entry point fills or returns. A geometry stage's stream, a
mesh and a task's payload cannot be copied, so they are passed on to the helpers that need them.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.symbols import OF_THE_STAGE, Function, Key, Storage, Variable
from shaderlang.glsl.ir.types import Array
from shaderlang.glsl.preprocess.conditions import ALWAYS, NEVER, Condition
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import Problem, unsupported
from shaderlang.glsl.write.conditions import cond_attribute, failure_line, guarded
from shaderlang.glsl.write.lines import Line, add_comment, attributes
from shaderlang.glsl.write.modes import Modes
from shaderlang.glsl.write.names import field_name, fresh
from shaderlang.glsl.write.patches import Patch
from shaderlang.glsl.write.values import Values
from shaderlang.glsl.write.varyings import Varying, builtin_varyings, declared_varying

_INOUT = "inout "


class Interface:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._context = context = values.context
        self._entry = entry = context.entry
        self._modes = Modes(values)
        self._patch = Patch(entry) if entry.stage == "tesc" else None
        #: Each with the comments above it, and the one after it.
        self._parameters: list[tuple[str, str, str]] = []
        self._result = ""
        #: The structs and the top-level variables that it needs.
        self.declarations: list[str] = []
        #: The names that it makes up, which no local may hide.
        self.words: set[str] = set()
        #: How each variable is spelled; `{}` is the index of one that has an element for each vertex.
        self._spellings: dict[Key, str] = {}
        self._named: dict[str, str] = {}
        self._handles: dict[Key | str, tuple[str, str]] = {}
        self._opening: list[str] = []
        self._closing: list[str] = []
        self._only_output: Variable | None = None
        self._returned = ""

        #: What the helpers of this file use, and what those of its headers use on the way from the entry point.
        self._of_helpers: set[Key | str] = set()
        self._of_headers: set[Key] = set()
        named = {each: where for each, where in entry.reach.items() if isinstance(each, Variable)}
        for function in entry.functions:
            if function not in entry.mains and (function.module is entry.module or function in entry.reach):
                for used in entry.finder.of(function):
                    self._of_helpers.add(used if isinstance(used, str) else used.key)
                    if isinstance(used, Variable):
                        self._of_headers |= {used.key} if function.module is not entry.module else set()
                        named.setdefault(used, NEVER)
        varyings = [*self._declared(), *builtin_varyings(values, self._modes, named)]
        fields = [each for each in varyings if each.variable.builtin and (each.is_output or each.variable.is_arrayed)]
        self._partial = {each.variable for each in fields if not each.condition.is_always}
        self._inputs([each for each in varyings if not each.is_output])
        self._outputs([each for each in varyings if each.is_output])
        self._payloads()
        writes_depth = any(each.is_builtin("gl_FragDepth") for each in varyings if not each.condition.is_never)
        is_precise = "precise" in self._modes or any("precise" in each.variable.qualifiers for each in varyings)
        self.attributes = self._modes.attributes(writes_depth) + (["precise"] if is_precise else [])
        if self._patch:
            self._patch.check()

    def _declared(self) -> list[Varying]:
        varyings: list[Varying] = []
        for each in self._entry.module.declarations:
            if isinstance(each.subject, Variable) and each.subject.storage in (Storage.INPUT, Storage.OUTPUT):
                try:
                    varyings.append(declared_varying(self._values, each, each.subject))
                except Problem as problem:
                    if self._entry.holds(each.condition):
                        raise
                    self.declarations.append(failure_line(self._context, problem, each.condition))
        return varyings

    # What the printers ask

    @property
    def head(self) -> str:
        listing = ""
        for number, (before, text, after) in enumerate(self._parameters, 1):
            listing += f"\n{before}\n{text}" if before else text
            listing += f", {after}\n" if after else ", " if number < len(self._parameters) else ""
        return f"fn main({listing}){self._result}"

    def spelling(self, variable: Variable) -> str | None:
        spelling = self._spellings.get(variable.key) if variable.builtin or variable.storage in OF_THE_STAGE else None
        if spelling is None or not variable.is_arrayed:
            return spelling
        if "out" in variable.qualifiers or not self._modes.vertex_count.isdigit():
            raise unsupported(f"using `{variable.name}` for all its vertices at once", self._values.at)
        length = variable.type.length if isinstance(variable.type, Array) else None
        return f"array({', '.join(spelling.format(index) for index in range(length or int(self._modes.vertex_count)))})"

    def element(self, variable: Variable, index: tree.Value) -> str:
        if self._patch and "out" in variable.qualifiers:
            if not self._patch.is_own_index(index):
                raise unsupported("using the output of another invocation", self._values.at)
            return self._spellings[variable.key]
        return self._spellings[variable.key].format(self._values.index(index))

    def word(self, word: str) -> str:
        if word not in self._named:
            raise unsupported(f"this function in a `.{self._entry.stage}` stage", self._values.at)
        return self._named[word]

    def handles_of(self, function: Function) -> list[tuple[str, str]]:
        """The names and types of the parameters that a helper gains."""
        if not self._handles:
            return []
        reach = self._entry.reached_from(dict.fromkeys(function.family, ALWAYS))
        used = {each if isinstance(each, str) else each.key for each in reach}
        if any(isinstance(each, Variable) and each.is_arrayed and "out" in each.qualifiers for each in reach):
            used.add("mesh")
        return [handle for key, handle in self._handles.items() if key in used]

    def presence(self, function: Function) -> Condition:
        """A helper that names a builtin of a struct exists only where it is reached, as that field does."""
        if self._partial and function not in self._entry.mains:
            if not self._partial.isdisjoint(self._entry.reached_from(dict.fromkeys(function.family, ALWAYS))):
                return self._entry.reach.get(function, NEVER)
        return ALWAYS

    def framed(self, body: Sequence[tree.Statement]) -> tuple[list[tree.Statement], list[str]]:
        """The entry point's body, and the lines before it. One that only ends by setting its output returns that."""
        statements = tree.without_comments(body)
        last = statements[-1] if statements else None
        if isinstance(last, tree.Evaluate) and isinstance(last.value, tree.Assign) and last.value.operator == "=":
            references = [each for each in tree.values_in(body) if isinstance(each, tree.Reference)]
            uses = [each for each in references if each.variable is self._only_output]
            has_return = any(isinstance(each, tree.Return) for each in tree.statements_in(body))
            if uses == [last.value.operands[0]] and not has_return:
                result = tree.Return(last.at, last.value.operands[1])
                # The last line of the opening declares the output.
                return [result if each is last else each for each in body], self._paragraph(self._opening[:-1])
        return list(body), self._paragraph(self._opening)

    def _paragraph(self, lines: list[str]) -> list[str]:
        return [*lines, ""] if len(lines) > 1 else list(lines)

    def leaving(self, is_last: bool = False) -> list[str]:
        return self._closing + ([f"return {self._returned};"] if self._returned else [] if is_last else ["return;"])

    def before_ray_ends(self, function: Function, at: Token) -> list[str]:
        if self._closing and function not in self._entry.mains:
            raise unsupported("ending a ray in a helper, where helpers use the payload", at)
        return self._closing

    # Building it

    def _word(self, name: str, is_variable: bool = True) -> str:
        name = self._context.new_name(name)
        self._context.variables |= {name} if is_variable else set()
        self.words.add(name)
        return name

    def _own_name(self, variable: Variable) -> str:
        if variable.module:
            return self._context.names.by_key[variable.key]
        name = self._context.new_name(variable.name)
        self._context.variables.add(name)
        return name

    def _attributes(self, varying: Varying) -> str:
        return attributes([cond_attribute(self._context, varying.condition), *varying.attributes])

    def _conditional(self, condition: Condition, declaration: str) -> str:
        return attributes([cond_attribute(self._context, condition)]) + declaration

    def _add_parameter(self, text: str, before: str = "", after: str = "") -> None:
        self._parameters.append((before.strip("\n"), text, after))

    def _struct(self, name: str, varyings: Sequence[Varying], holder: str) -> str:
        """Declare a struct of them. `holder` is how a variable of it is spelled."""
        name = self._word(name, is_variable=False)
        taken = {each.variable.name for each in varyings if each.variable.module}
        lines: list[str] = []
        for each, previous in zip(varyings, [None, *[each.variable for each in varyings]]):
            variable = each.variable
            field = field_name(variable.name) if variable.module else fresh(variable.name, taken)
            self._spellings[variable.key] = f"{holder}.{field}"
            add_comment(lines, each.before if previous and previous.module else each.before.lstrip("\n"))
            lines.append(Line.of(f"{self._attributes(each)}{field}: {each.type},", variable.at))
            add_comment(lines, each.after, is_trailing=True)
        self.declarations += ["", f"struct {name}", "{", *lines, "}"] if lines else ["", f"struct {name} {{ }}"]
        return name

    def _inputs(self, inputs: Sequence[Varying]) -> None:
        if arrayed := [each for each in inputs if each.variable.is_arrayed]:
            name = self._word("vertices")
            type = f"array[{self._struct('InputVertex', arrayed, f'{name}[{{}}]')}, {self._modes.vertex_count}]"
            self._parameter(name, type, any(each.variable.key in self._of_helpers for each in arrayed))
        copied = [each for each in inputs if each not in arrayed and each.variable.key in self._of_helpers]
        for each in inputs:
            if each not in arrayed and each not in copied:
                self._spellings[each.variable.key] = name = self._own_name(each.variable)
                self._add_parameter(f"{self._attributes(each)}{name}: {each.type}", each.before, each.after)
        if given := [each for each in copied if not each.condition.is_never]:
            name = self._word("input")
            self._add_parameter(f"{name}: {self._struct('Input', given, name)}")
        self.declarations += [""] if copied else []
        for each in copied:
            variable = each.variable
            if variable.key in self._of_headers:
                name = self._context.builtin(variable, each.type)
            else:
                name = self._own_name(variable)
                where = each.condition if variable.module else ALWAYS
                self.declarations.append(self._conditional(where, f"let {name}: {each.type};"))
            if each in given:
                self._opening.append(
                    guarded(self._context, each.condition, f"{name} = {self._spellings[variable.key]};")
                )
            if not any(other.variable.key == variable.key for other in copied[copied.index(each) + 1 :]):
                self._spellings[variable.key] = name

    def _parameter(self, name: str, type: str, is_shared: bool, start: str = "", condition: Condition = ALWAYS) -> None:
        given = self._word(f"given{name[0].upper()}{name[1:]}") if is_shared else name
        self._add_parameter(self._conditional(condition, f"{start}{given}: {type}"))
        if is_shared:
            self.declarations += ["", self._conditional(condition, f"let {name}: {type};")]
            self._opening.append(guarded(self._context, condition, f"{name} = {given};"))
            if start == _INOUT:
                self._closing.append(guarded(self._context, condition, f"{given} = {name};"))

    def _outputs(self, outputs: Sequence[Varying]) -> None:
        stage = self._entry.stage
        outputs = sorted(outputs, key=lambda each: not each.is_builtin("gl_Position"))
        if stage == "mesh":
            return self._mesh(outputs)
        if not outputs and stage != "geom":
            return None
        is_shared = "stream" in self._of_helpers or any(each.variable.key in self._of_helpers for each in outputs)
        only = (
            outputs[0]
            if len(outputs) == 1 and outputs[0].condition.is_always and stage not in ("geom", "tesc")
            else None
        )
        if only and (stage == "frag" or only.variable.builtin):
            name, type = self._own_name(only.variable), only.type
            self._spellings[only.variable.key] = name
            self._only_output = None if is_shared else only.variable
            # A bare result is the position already.
            is_implied = only.is_builtin("gl_Position") and len(only.attributes) == 1
            self._result = f" -> {type}" if is_implied else f" -> {attributes(only.attributes)}{type}"
            self.declarations += [""] if only.before.strip() or only.after else []
            add_comment(self.declarations, only.before.lstrip("\n"))
            add_comment(self.declarations, only.after)
        else:
            name = self._word("output")
            type = self._struct("Output", outputs, name)
            self._result = "" if stage == "geom" else f" -> {type}"
        if is_shared:
            self.declarations += ["", f"let {name}: {type};"]
        else:
            self._opening.append(f"let {name}: {type};")
        if stage == "geom":
            self._named["output"] = name
            self._handle("stream", "primitives", f"stream[{type}]")
        else:
            self._returned = name
        return None

    def _handle(self, word: str, name: str, type: str) -> None:
        self._named[word] = name if name in self.words else self._word(name)
        self._handles[word] = self._named[word], type
        self._add_parameter(f"{self._named[word]}: {type}")

    def _mesh(self, outputs: Sequence[Varying]) -> None:
        name = self._word("mesh")
        types = [
            self._struct(
                "OutputVertex", [each for each in outputs if not each.is_per_primitive], f"{name}.vertices[{{}}]"
            )
        ]
        if primitives := [each for each in outputs if each.is_per_primitive]:
            types.append(self._struct("OutputPrimitive", primitives, f"{name}.primitives[{{}}]"))
        self._handle("mesh", name, f"mesh_output[{', '.join(types)}]")

    def _payloads(self) -> None:
        storages = (Storage.INCOMING_PAYLOAD, Storage.HIT_ATTRIBUTE, Storage.TASK_PAYLOAD)
        for where, variable in self._entry.variables(*storages):
            name, type = self._own_name(variable), self._values.type(variable.type)
            self._spellings[variable.key] = name
            is_shared = variable.key in self._of_helpers
            if variable.storage is Storage.TASK_PAYLOAD:
                self._handles[variable.key] = name, f"task_payload[{type}]"
                self._parameter(name, f"task_payload[{type}]", False, "", where)
            elif variable.storage is Storage.INCOMING_PAYLOAD:
                self._parameter(name, type, is_shared, _INOUT, where)
            elif self._entry.stage in ("rchit", "rahit"):
                self._parameter(name, type, is_shared, "[hit_attribute] ", where)
            else:
                self.declarations += ["", self._conditional(where, f"let {name}: {type};")]
