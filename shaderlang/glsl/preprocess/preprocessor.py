"""Follows the directives of an entry file and of all that it includes."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set

from shaderlang.diagnostics.wording import count
from shaderlang.glsl import limits
from shaderlang.glsl.preprocess.conditions import ALWAYS, NEVER, Condition, Logic
from shaderlang.glsl.preprocess.environment import FOR_OPENGL, Environment, pasting, settling, tested
from shaderlang.glsl.preprocess.expansion import Expander
from shaderlang.glsl.preprocess.if_lines import IfLines
from shaderlang.glsl.preprocess.keeping import is_one_operand
from shaderlang.glsl.preprocess.lexer import MACRO, NAME, NUMBER, Token, tokens_of
from shaderlang.glsl.preprocess.macros import Macro, Options, predefined, read_definition
from shaderlang.glsl.preprocess.numbers import read_number
from shaderlang.glsl.preprocess.outline import Branches, Directive, Outline, Part
from shaderlang.glsl.preprocess.predefined import predefined_macros
from shaderlang.glsl.preprocess.sources import Sources
from shaderlang.glsl.preprocess.stream import ELSE, END_IF, Define, Failure, If, Include, Remark, Unit
from shaderlang.glsl.problems import Budget, OverLimit, Problem, Retry, invalid, note
from shaderlang.source import Source

_IGNORED = frozenset(["version", "extension", "pragma", "#"])
#: Finding a file takes as long as reading so many tokens.
_INCLUDE_COST = 20
_DEPTH_CHANGES = {"{": 1, "(": 1, "}": -1, ")": -1}
#: The fact that a file has the header of this path as a module, and the fact that it has pasted it in.
_IMPORTED, _PASTED = "imported {}", "pasted {}"


class Preprocessor:
    """Serves one import, whose entry files share what has been made of their headers."""

    def __init__(self, sources: Sources, defines: Mapping[str, str], options: Options) -> None:
        self.sources = sources
        self.options = options
        self.logic = Logic()
        self.readings: defaultdict[str, list[Unit]] = defaultdict(list)
        #: The files that have been read for the latest entry file.
        self.counted: set[Source] = set()
        #: By the real path of the entry file or module that defines them, in all its readings.
        self.function_like: defaultdict[str, list[Macro]] = defaultdict(list)
        self._defines = [_given_macro(name, text) for name, text in defines.items()]

    def run(self, outline: Outline, stage: str, decisions: Set[str]) -> tuple[Unit, dict[str, Macro]]:
        """An entry file, and the options that it sets."""
        self.logic.start_file(outline.end.but(start=0, end=0))
        unit = Unit(os.path.realpath(outline.source.path), outline.end)
        environment = Environment(unit, None, self.options, decisions)
        unit.macros |= predefined_macros(*_version(outline), stage)
        if FOR_OPENGL in decisions:
            del unit.macros["VULKAN"]
        for macro in self._defines:
            environment.define(macro.name, macro, ALWAYS)
        budget = Budget("with its macros and includes expanded, this file has more tokens than", limits.REPEATED)
        self.counted.clear()
        _Reader(self, environment, budget, decisions, [unit.real_path]).file(outline, ALWAYS)
        self.logic.has_constants |= bool(environment.settings)
        return unit, environment.settings

    def unused_macros(self, real_path: str) -> list[str]:
        """Those with parameters. No use tells their types, so they cannot be functions."""
        macros = self.function_like[real_path]
        used = {each.name for each in macros if each.is_used}
        return [name for name in dict.fromkeys(each.name for each in macros) if name not in used]


class _Reader:
    """Fills one unit."""

    def __init__(
        self, shared: Preprocessor, environment: Environment, budget: Budget, decisions: Set[str], chain: list[str]
    ) -> None:
        self._shared = shared
        self._environment = environment
        self._budget = budget
        self._decisions = decisions
        #: The files that are being read, from the entry file on.
        self._chain = chain
        self._unit = environment.unit
        self._elements = environment.unit.elements
        self._if_lines = IfLines(environment, shared.logic, shared.options, budget)
        #: How many brackets are open, and whether a declaration has begun.
        self._depth, self._is_within = 0, False

    def file(self, outline: Outline, assumption: Condition) -> None:
        if outline.source not in self._shared.counted:
            self._shared.counted.add(outline.source)
            self._budget.grant(outline.tokens)
            self._unit.size += outline.tokens
        self._parts(outline.parts, outline, assumption)
        self._remark(outline.end.before)

    def _parts(self, parts: Sequence[Part], outline: Outline, assumption: Condition) -> None:
        for part in parts:
            try:
                if isinstance(part, list):
                    self._text(part, assumption)
                elif isinstance(part, Branches):
                    self._branches(part, outline, assumption)
                else:
                    self._directive(part, assumption)
            except Problem as problem:
                self._elements.append(Failure(problem))

    def _text(self, tokens: list[Token], assumption: Condition) -> None:
        self._budget.spend(len(tokens), tokens[0])
        expanded = Expander(self._environment, self._budget).expand(tokens, assumption)
        self._elements += expanded
        if kinds := [each.kind for each in expanded if isinstance(each, Token)]:
            self._depth += sum(kinds.count(mark) * change for mark, change in _DEPTH_CHANGES.items())
            self._is_within = kinds[-1] not in (";", "}")

    def _remark(self, text: str) -> None:
        if text:
            self._elements.append(Remark(text))

    def _directive(self, directive: Directive, assumption: Condition) -> None:
        word, operands = directive.word, directive.operands
        self._budget.spend(len(operands) + 1, word)
        self._remark(directive.mark.before)
        if word.text == "define":
            self._define(directive, assumption)
        elif word.text == "undef" and operands:
            self._environment.define(operands[0].text, None, assumption)
        elif word.text == "include":
            self._include(directive, assumption)
        elif word.text == "line":
            self._renumber(directive, assumption)
        elif word.text == "error":
            text = word.source.text[operands[0].start : operands[-1].end] if operands else "#error"
            raise invalid(" ".join(text.strip('"').split()), word)
        elif word.text not in _IGNORED:
            raise invalid(f"`#{word.text}` is no directive of GLSL", word)

    def _renumber(self, directive: Directive, assumption: Condition) -> None:
        """`#line` changes only `__LINE__` and `__FILE__`. Messages give the true place, which an editor can open."""
        at, environment = directive.word, self._environment
        operands = Expander(environment, self._budget).expand(directive.operands, assumption, keeps=False)
        numbers = [each for each in operands if isinstance(each, Token) and each.kind == NUMBER]
        if not numbers or not isinstance(line := read_number(numbers[0])[0], int):
            raise invalid("`#line` needs the number of a line", at)
        environment.line_shifts[at.source] = line - (at.source.position(at.start)[0] + 1)
        for file in numbers[1:2]:
            environment.define("__FILE__", predefined("__FILE__", file.text), assumption)

    # Conditionals

    def _branches(self, branches: Branches, outline: Outline, assumption: Condition) -> None:
        self._remark(branches.arms[0][0].mark.before)
        if self._takes_default(branches, outline, assumption):
            return
        start = self._depth, self._is_within
        opened = 0
        try:
            for (head, parts), (following, _) in zip(branches.arms, branches.arms[1:]):
                condition = ALWAYS if head.word.text == "else" else self._if_lines.condition(head, assumption)
                verdict = assumption.decides(condition)
                if verdict is False:
                    self._remark(_switched_off(branches, head, following))
                    continue
                if verdict is None:
                    self._elements.append(If(head.word, condition))
                    opened += 1
                self._depth, self._is_within = start
                if head.trailing_comment and verdict is None:
                    self._remark(f"{head.trailing_comment}\n")
                self._parts(parts, outline, assumption & condition)
                self._remark(following.mark.before.rstrip("\n") + "\n" if following.mark.before.strip() else "")
                if verdict:
                    self._remark(_switched_off(branches, following, branches.arms[-1][0]))
                    break
                self._elements.append(ELSE)
                assumption &= ~condition
        except Problem as problem:
            self._elements.append(Failure(problem))
        self._elements += [END_IF] * opened

    def _takes_default(self, branches: Branches, outline: Outline, assumption: Condition) -> bool:
        """Follow an `#ifndef X` that defines `X`, as an include guard or the default of an option."""
        definition = branches.own_definition
        if not definition or len(branches.arms) > 2:
            return False
        name = definition.operands[0].text
        definitions = self._environment.definitions(name)
        is_set = any(
            where.is_always and each and each.is_option and not each.has_default for where, each in definitions
        )
        is_repeated = any(macro and macro.has_default for _, macro in definitions)
        default = self._macro(definition, assumption)
        is_option = default.literal is not None and branches is not outline.guard
        is_option = is_option and not self._environment.fact(settling(name))
        if is_repeated and is_option and definitions[0][0].is_always and definitions[0][1]:
            # Declared here too, so that a module is the same whichever header gave the default first.
            if definitions[0][1].has_text_of(default) and definitions[0][1].home != default.home:
                self._add(default, definition, assumption, is_option=True)
            return True
        is_plain = is_option and len(branches.arms[0][1]) == 1
        if not (is_set and is_plain) and (definitions or self._environment.fact(tested(name))):
            return False
        for part in branches.arms[0][1]:
            if part is definition:
                self._remark(definition.mark.before)
                if is_option or not (default.is_flag or branches is outline.guard):
                    self._add(default, definition, assumption, is_option)
                else:
                    self._environment.define(name, default, assumption)
            else:
                self._parts([part], outline, assumption)
        self._remark(branches.arms[1][0].mark.before)
        return True

    # Macros

    def _macro(self, directive: Directive, assumption: Condition) -> Macro:
        macro = read_definition(directive.word, directive.operands)
        macro.home, macro.condition = self._unit.real_path, assumption
        if macro.parameters is not None:
            self._shared.function_like[macro.home].append(macro)
        return macro

    def _define(self, directive: Directive, assumption: Condition) -> None:
        macro = self._macro(directive, assumption)
        is_asked_for = self._shared.options.is_asked_for(macro.name) and not self._environment.fact(
            settling(macro.name)
        )
        is_first = not self._environment.definitions(macro.name) and not self._environment.fact(tested(macro.name))
        self._add(macro, directive, assumption, is_option=is_asked_for and macro.literal is not None and is_first)

    def _add(self, macro: Macro, directive: Directive, assumption: Condition, is_option: bool) -> None:
        macro.is_option = macro.has_default = is_option
        if is_option:
            self._shared.options.use(macro)
            self._unit.facts[tested(macro.name)] = True
        macro.is_kept = (is_option or self._is_name_free(macro)) and self._try_keeping(macro, assumption)
        self._environment.define(macro.name, macro, assumption)
        if macro.is_kept:
            self._unit.facts[f"kept {macro.name} in {macro.home}"] = macro.condition | self._kept_where(macro)
            self._elements.append(Define(macro, directive.trailing_comment))
        elif directive.trailing_comment:
            self._remark(f"{directive.trailing_comment}\n")

    def _kept_where(self, macro: Macro) -> Condition:
        where = self._unit.facts.get(f"kept {macro.name} in {macro.home}", NEVER)
        assert isinstance(where, Condition)
        return where

    def _is_name_free(self, macro: Macro) -> bool:
        """A name in SL has one meaning throughout its file."""
        return not self._kept_where(macro).meets(macro.condition) and not self._environment.fact(tested(macro.name))

    def _try_keeping(self, macro: Macro, assumption: Condition) -> bool:
        if macro.is_flag:
            return True
        parameters = macro.parameters or ()
        if any(token.kind in ("#", "##", ";", "{") or token.text == macro.name for token in macro.body):
            return False
        body = [token.but(is_painted=True) if token.text in parameters else token for token in macro.body]
        expander = Expander(self._environment, self._budget)
        try:
            expansion = expander.expand(body, assumption)
        except Problem:
            return False
        if expander.has_read_line:
            return False
        macro.expansion = [each for each in expansion if isinstance(each, Token)]
        names = {token.text for token in [*body, *macro.expansion] if token.kind in (NAME, MACRO)} - {*parameters}
        macro.names = {name: self._environment.definitions(name) for name in sorted(names)}
        for token in macro.expansion:
            for _, inner in token.definitions:
                macro.names |= inner.names if inner else {}
        self._budget.spend(len(macro.names), macro.at)
        return len(macro.expansion) == len(expansion) and is_one_operand(macro.expansion, macro.parameters, macro.at)

    # Includes

    def _include(self, directive: Directive, assumption: Condition) -> None:
        at, operands = directive.word, directive.operands
        if operands and operands[0].kind == NAME:
            expanded = Expander(self._environment, self._budget).expand(operands, assumption, keeps=False)
            operands = [each for each in expanded if isinstance(each, Token)]
            if len(operands) < len(expanded):
                raise invalid("the name of this file depends on a conditional", at)
        if not (name := re.fullmatch(r'"(.+)"|<(.+)>', "".join(each.text for each in operands))):
            raise invalid('`#include` needs a `"file"` or a `<file>`', at)
        at = at.but(start=directive.operands[0].start, end=directive.operands[-1].end)
        outline = self._shared.sources.included(name[1] or name[2], at, is_beside=name[1] is not None)
        self._budget.spend(_INCLUDE_COST, at)
        path = os.path.realpath(outline.source.path)
        is_guarded = outline.guard is not None or outline.has_pragma_once
        if path in self._chain and is_guarded:
            return
        if len(self._chain) > limits.INCLUDE_DEPTH:
            raise OverLimit("includes nest deeper than", limits.INCLUDE_DEPTH, at)
        self._chain.append(path)
        try:
            if self._environment.fact(pasting(path)) or self._chain.count(path) > 1:
                self._paste(outline, path, at, assumption)
            elif self._depth > 0 or self._is_within:
                raise Retry(pasting(path))
            else:
                self._import(outline, path, Include(at, self._unit, directive.trailing_comment), assumption)
        finally:
            self._chain.pop()

    def _paste(self, outline: Outline, path: str, at: Token, assumption: Condition) -> None:
        earlier = self._environment.fact(_PASTED.format(path)) or NEVER
        assert isinstance(earlier, Condition)
        if earlier.is_never:
            name = os.path.basename(path)
            self._unit.notes.append(
                note(f"`{name}` is pasted in here, since its meaning depends on who includes it", at)
            )
        self._unit.facts[_PASTED.format(path)] = earlier | assumption
        if not outline.has_pragma_once or not earlier.meets(assumption):
            self.file(outline, assumption)
        elif not assumption.implies(earlier):
            self._elements.append(If(at, ~earlier))
            self.file(outline, assumption & ~earlier)
            self._elements += [ELSE, END_IF]

    def _import(self, outline: Outline, path: str, include: Include, assumption: Condition) -> None:
        environment = self._environment
        is_guarded = outline.guard is not None or outline.has_pragma_once
        earlier = environment.fact(_IMPORTED.format(path))
        header = earlier if isinstance(earlier, Unit) and is_guarded else self._reading(outline, path)
        if isinstance(earlier, Unit) and earlier is not header:
            if not all(isinstance(each, Remark) for each in header.elements):
                raise Retry(pasting(path))
            # It has only macros that are expanded, so there is nothing more to import.
            return environment.adopt(header, assumption)
        self._unit.facts[_IMPORTED.format(path)] = header
        where = self._unit.facts.get(f"adopted {path} in {self._unit.real_path}", NEVER)
        assert isinstance(where, Condition)
        environment.adopt(header, assumption & ~where if is_guarded else assumption)
        self._unit.facts[f"adopted {path} in {self._unit.real_path}"] = where | assumption
        return self._elements.append(Include(include.at, header, include.trailing_comment))

    def _reading(self, outline: Outline, path: str) -> Unit:
        readings = self._shared.readings[path]
        header = next((each for each in readings if self._environment.agrees_with(each)), None)
        if header is None:
            header = Unit(path, outline.end)
            inner = Environment(header, self._environment, self._shared.options, self._decisions)
            _Reader(self._shared, inner, self._budget, self._decisions, self._chain).file(outline, ALWAYS)
            readings.append(header)
        return header


def _switched_off(branches: Branches, first: Directive, end: Directive) -> str:
    """The comment for the lines between two directives, if their author has switched them off with `#if 0`."""
    start, stop = [each.mark.source.position(each.mark.start)[0] for each in (first, end)]
    if stop - start < 2 or not branches.is_switch:
        return ""
    return f"// Left out, from line {start + 1} of the GLSL: {count(stop - start - 1, 'line')} of disabled code.\n"


def _given_macro(name: str, text: str) -> Macro:
    try:
        tokens = tokens_of(f"define {name} {text}", "<command line>")
        return read_definition(tokens[0], tokens[1:])
    except Problem as problem:
        raise ValueError(f"cannot define `{name}`: {problem}") from None


def _version(outline: Outline) -> tuple[int, bool]:
    for part in outline.parts:
        if isinstance(part, Directive) and part.word.text == "version" and part.operands:
            number, *profile = [token.text for token in part.operands]
            if re.fullmatch(r"\d{3}", number):
                return int(number), profile == ["es"] or number == "100"
    return 450, False
