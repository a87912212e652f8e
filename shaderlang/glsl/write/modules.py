"""Writes a module: its declarations in their order, each with its condition, below what they turn out to need."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import attrs

from shaderlang.glsl.ir.symbols import EXTERNAL, OF_THE_STAGE, Declaration, Function, Import, Storage, Struct, Variable
from shaderlang.glsl.ir.types import is_resource
from shaderlang.glsl.preprocess.conditions import ALWAYS, Condition
from shaderlang.glsl.preprocess.macros import Macro
from shaderlang.glsl.preprocess.stream import Failure
from shaderlang.glsl.problems import Problem
from shaderlang.glsl.program.facts import macro_key
from shaderlang.glsl.write.conditions import cond_attribute, failure_line, guarded, option_declaration, value_text
from shaderlang.glsl.write.context import Context, Written
from shaderlang.glsl.write.declarations import Spelled, external_lines, has_data, struct_lines, variable_lines
from shaderlang.glsl.write.functions import function_lines
from shaderlang.glsl.write.interface import Interface
from shaderlang.glsl.write.lines import Line, add_comment, attributes
from shaderlang.glsl.write.names import global_name
from shaderlang.glsl.write.values import Values


@attrs.define
class _Piece:
    declaration: Declaration
    condition: Condition
    words: Sequence[str]
    lines: Sequence[str]

    @property
    def is_external(self) -> bool:
        subject = self.declaration.subject
        return isinstance(subject, Variable) and subject.storage in EXTERNAL and bool(self.lines)


def write_module(context: Context) -> Written:
    return _Writer(context).write()


class _Writer:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._values = Values(context)
        self._export = "export" if context.is_header else ""

    def write(self) -> Written:
        context = self._context
        if not context.is_header:
            context.interface = Interface(self._values)
        pieces = _merged([piece for each in context.module.declarations for piece in self._pieces(each)])
        # The comments that open the file stay first.
        start = next((index for index, each in enumerate(pieces) if each.lines), len(pieces))
        opening = self._joined(pieces[:start])
        if start < len(pieces) and (first := pieces[start].declaration).before.endswith("\n\n"):
            add_comment(opening, first.before)
            pieces[start].declaration = attrs.evolve(first, before="")
        end = start + _count_includes(pieces[start:])
        includes, rest = self._joined(pieces[start:end]), self._joined(pieces[end:])
        header, imports, needed = self._header(), list(_import_lines(context)), self._needed()
        if header or imports or includes or any(needed):
            paragraphs = [opening, header, imports + includes, *needed, rest]
        else:
            paragraphs = [opening + rest]
        if unused := context.project.unused_macros(context.module.path):
            paragraphs.append([f"// Left out, since nothing uses it: the macro `{name}`." for name in unused])
        context.written.lines = [line for paragraph in paragraphs if paragraph for line in [*paragraph, ""]]
        return context.written

    def _header(self) -> list[str]:
        """An import of `Util` looks beside its file first, and passes over `Lib/Util.sl` only if that names itself."""
        names = self._context.project.module_names
        own = names[self._context.module.path] if self._context.is_header else ""
        return [f"module {own};"] if any(own.endswith(f".{each}") for each in names.values()) else []

    def _needed(self) -> list[list[str]]:
        context = self._context
        options = [option_declaration(context, macro) for macro in context.new_options.values()]
        given = [each for each in context.module.settings.values() if each.home != context.module.path]
        return [
            [self._setting(macro) for macro in given if context.sets(macro.name)],
            [attributes([self._export, *words]) + text for words, text in options],
            [f"[{words}] {text}" for text, words in context.instructions.items()],
        ]

    def _setting(self, macro: Macro) -> str:
        scalar = "bool" if self._context.project.options.uses[macro.name].scalar is None else "number"
        return f"option {global_name(macro.name)} = {value_text(macro, scalar)};"

    def _pieces(self, declaration: Declaration) -> Iterator[_Piece]:
        context, where = self._context, declaration.condition
        subject = declaration.subject
        if isinstance(subject, Variable) and subject.storage in (Storage.INPUT, Storage.OUTPUT):
            return
        if isinstance(subject, Function) and context.interface:
            where &= context.interface.presence(subject)
        try:
            spelled = self._spelled(declaration)
        except Problem as problem:
            declaration = attrs.evolve(declaration, subject=Failure(problem))
            spelled = [([], [failure_line(context, problem, where)])]
        if not spelled:
            yield _Piece(attrs.evolve(declaration, subject=None), where, (), ())
        for index, (words, lines) in enumerate(spelled):
            yield _Piece(attrs.evolve(declaration, before="", after="") if index else declaration, where, words, lines)

    def _spelled(self, declaration: Declaration) -> list[Spelled]:
        context, values, where = self._context, self._values, declaration.condition
        named = context.project.facts.named
        match subject := declaration.subject:
            case Function():
                return [function_lines(values, subject, where)]
            case Struct():
                return [struct_lines(values, subject)] if has_data(subject) else []
            case Variable() if subject.storage in EXTERNAL:
                return [external_lines(values, subject)] if is_resource(subject.type) or has_data(subject.type) else []
            case Variable() if subject.storage in OF_THE_STAGE or (
                "if_used" in subject.qualifiers and subject.key not in named
            ):
                return []
            case Variable() | Macro() if self._is_setting(subject):
                return [([], [self._setting(context.module.settings[subject.name])])]
            case Variable():
                return [variable_lines(values, subject)]
            case Macro() if subject.is_option:
                words, text = option_declaration(context, subject)
                return [(words, [text])]
            case Macro() if subject.is_flag:
                return [([], [f"const {context.macro(subject)} = true;"])] if macro_key(subject) in named else []
            case Macro():
                return [function_lines(values, each, where) for each in context.project.macro_functions(subject)]
            case Import():
                return [([], [f"import * from {context.project.module_names[subject.module.path]};"])]
            case Failure() if subject.is_only_offered:
                context.written.left_out.append(subject.problem)
                place = subject.problem.diagnostic
                return [([], [f"// Left out, from line {place.line} of the GLSL: {place.message}."])]
            case Failure():
                return [([], [failure_line(context, subject.problem, where)])]
        return []

    def _joined(self, pieces: Sequence[_Piece]) -> list[str]:
        context = self._context
        lines: list[str] = []
        externals: list[list[str]] = []
        # What the entry point needs stands before the first function.
        of_interface = context.interface.declarations if context.interface else []
        for piece in pieces:
            declaration, subject = piece.declaration, piece.declaration.subject
            if piece.is_external:
                entry: list[str] = []
                add_comment(entry, declaration.before if externals else declaration.before.lstrip("\n"))
                entry += self._attributed(piece)
                add_comment(entry, declaration.after, is_trailing=True)
                externals.append(entry)
                continue
            if not piece.lines and not (declaration.before.strip() or declaration.after) and externals:
                continue
            lines += self._external_block(externals)
            externals = []
            if isinstance(subject, Function) and of_interface:
                lines += [*of_interface, ""]
                of_interface = []
            add_comment(lines, declaration.before)
            lines += self._attributed(piece) if piece.lines else []
            add_comment(lines, declaration.after, is_trailing=bool(piece.lines))
        return lines + self._external_block(externals)

    def _external_block(self, externals: Sequence[Sequence[str]]) -> list[str]:
        head = attributes([self._export]) + "external"
        lines = [line for each in externals for line in each]
        if len(lines) == 1 and isinstance(only := lines[0], Line) and not only.has_comment:
            return ["", Line.of(f"{head} {{ {only} }}", only.origin), ""]
        return ["", head, "{", *lines, "}", ""] if lines else []

    def _attributed(self, piece: _Piece) -> list[str]:
        context, subject = self._context, piece.declaration.subject
        first, *rest = piece.lines
        if isinstance(subject, Failure):
            return [Line.of(first, subject.problem.diagnostic.span)]
        assert subject
        export = "" if piece.is_external else self._export
        if isinstance(subject, Import):
            return [Line.of(guarded(context, piece.condition, attributes([export]) + first), subject.at)]
        condition = "" if self._is_option(subject) else cond_attribute(context, piece.condition)
        head = attributes([export, condition, *piece.words])
        if isinstance(subject, (Function, Struct)) and (condition or piece.words) and rest:
            return [Line.of(head.rstrip(), subject.at), first, *rest]
        return [Line.of(head + first, subject.at), *rest]

    def _is_setting(self, subject: Variable | Macro) -> bool:
        return self._context.sets(subject.name) and self._context.gives(subject.name)

    def _is_option(self, subject: object) -> bool:
        """SL has an option in all variants, so it takes no `cond`."""
        if isinstance(subject, Variable):
            return subject.storage is Storage.SPECIALIZATION or self._is_setting(subject)
        return isinstance(subject, Macro) and (subject.is_option or self._is_setting(subject))


def _count_includes(pieces: Sequence[_Piece]) -> int:
    """How many pieces the `#include`s at their start take, up to a comment or a blank line."""
    count = 0
    for index, piece in enumerate(pieces):
        is_include = isinstance(piece.declaration.subject, Import)
        if (piece.lines and not is_include) or (index and piece.declaration.before):
            break
        count = index + 1 if is_include else count
    return count


def _merged(pieces: Sequence[_Piece]) -> list[_Piece]:
    """A declaration that comes out the same on several sides is written once."""
    result: list[_Piece] = []
    seen: dict[tuple[str, ...], _Piece] = {}
    for piece in pieces:
        subject = piece.declaration.subject
        text = (*piece.words, "", *piece.lines)
        earlier = seen.get(text) if piece.lines and not isinstance(subject, Failure) else None
        if earlier is None:
            seen[text] = piece
            result.append(piece)
            continue
        earlier.condition |= piece.condition
        if (piece.declaration.before, piece.declaration.after) != (
            earlier.declaration.before,
            earlier.declaration.after,
        ):
            result.append(_Piece(attrs.evolve(piece.declaration, subject=None), ALWAYS, (), ()))
    return result


def _import_lines(context: Context) -> Iterator[str]:
    for module in sorted({*context.imports, *context.module_aliases}):
        if alias := context.module_aliases.get(module):
            yield f"import {module};" if alias == module.rpartition(".")[2] else f"import {module} as {alias};"
        names = sorted(context.imports.get(module, {}).items())
        if listing := [name if name == alias else f"{name} as {alias}" for name, alias in names]:
            yield f"import {', '.join(listing)} from {module};"
