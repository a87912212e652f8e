"""Runs SL functions as host code in each language, and on the evaluator, with the same random arguments.

One `[host]` function takes and gives words, so that each language needs only one small program.
"""

import math
import random
import struct

import attrs
import numpy as np

from shaderlang import limits
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.evaluate.evaluator import Evaluator, Failure
from shaderlang.ir.types import BOOL, VOID, Enum, Scalar, Struct, indexable
from shaderlang.reflect import bindings
from shaderlang.reflect.bindings import Shader, Variant
from shaderlang.reflect.model import Reflector
from tests.reflect import hosts

SANITIZED = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
_C = """
#include <stdio.h>
#include "shader.h"
int main(void)
{
    uint32_t words[SHADER_WORDS + 1], result[SHADER_WORDS];
    while (fread(words, sizeof words, 1, stdin)) {
        shader_Run(result, words[0], words + 1);
        for (int i = 0; i < SHADER_WORDS; i++)
            printf("%lu ", (unsigned long)result[i]);
    }
}"""
_RUST = """
mod bindings { include!(env!("BINDINGS")); }
fn main() {
    let bytes = std::fs::read(concat!(env!("BINDINGS"), ".words")).unwrap();
    let words: Vec<u32> = bytes.chunks(4).map(|each| u32::from_le_bytes(each.try_into().unwrap())).collect();
    for row in words.chunks(bindings::WORDS as usize + 1) {
        for word in bindings::Run(row[0], row[1..].try_into().unwrap()) { print!("{} ", word); }
    }
}"""
_JAVASCRIPT = """
import { readFileSync } from "node:fs";
import { Run } from "./shader.mjs";
console.log(JSON.parse(readFileSync(0, "utf8")).flatMap((row) => Run(row[0], row.slice(1))).join(" "));"""


def generator(program, name="shader"):
    """Gives the bindings of a program in a language."""
    reflection = hosts.validate(Reflector().data(program, program.entry_points, {}))
    return lambda language: bindings.generate(language, name, [Shader(name, [Variant({}, reflection)])])


def in_c(folder, generate, rows, compiler="gcc"):
    (folder / "shader.h").write_text(generate("c"))
    (folder / "words").write_bytes(rows.tobytes())
    hosts.run(*hosts.COMPILERS[compiler], *SANITIZED, "-I", folder, "-o", folder / "program", "-", input=f"{_C}\n")
    with open(folder / "words") as words:
        return hosts.run(folder / "program", stdin=words).split()


def in_rust(folder, generate, rows):
    (folder / "bindings.rs.words").write_bytes(rows.tobytes())
    return hosts.run_rust(folder, _RUST, generate("rust")).split()


def in_python(folder, generate, rows):
    module = hosts.load_python(generate("python"))
    return [word for row in rows for word in module.Run(row[0], row[1:])]


def in_javascript(folder, generate, rows):
    (folder / "shader.mjs").write_text(generate("javascript"))
    (folder / "main.mjs").write_text(_JAVASCRIPT)
    return hosts.run("node", folder / "main.mjs", input=str(rows.tolist())).split()


RUNNERS = {"c": in_c, "rust": in_rust, "python": in_python, "javascript": in_javascript}


def leaves(type, path=""):
    """The path to each scalar of a type, and its type."""
    if isinstance(type, Scalar):
        yield path, type
    elif isinstance(type, Struct):
        for field in type.fields:
            yield from leaves(field.type, f"{path}.{field.name}")
    elif type is not VOID:
        for index in range(indexable(type).length):
            yield from leaves(type.element, f"{path}[{index}]")


def _word_count(scalar):
    return 2 if scalar.bits == 64 else 1


def _load(scalar, at):
    word = f"words[{at}]"
    if scalar.bits == 64:
        return f"bitcast[{scalar}](uvec2({word}, words[{at + 1}]))"
    return f"{scalar}(bitcast[f32]({word}))" if scalar.is_float else f"{scalar}({word})"


def _stores(scalar, value, at):
    if scalar.bits == 64:
        return " ".join(f"given[{at + half}] = bitcast[uvec2]({value})[{half}];" for half in (0, 1))
    return f"given[{at}] = {f'bitcast[u32](f32({value}))' if scalar.is_float else f'u32({value})'};"


def _placed(scalars):
    """Each with its first word."""
    at = 0
    for path, scalar in scalars:
        yield path, scalar, at
        at += _word_count(scalar)


def _inputs(signature):
    given = [(n, each) for n, each in enumerate(signature.parameters) if each.mode != "out"]
    return list(_placed(leaf for n, each in given for leaf in leaves(each.type, f"p{n}")))


def _outputs(signature):
    written = [leaves(each.type, f"p{n}") for n, each in enumerate(signature.parameters) if each.mode != "in"]
    return list(_placed(leaf for each in [leaves(signature.result, "result"), *written] for leaf in each))


def _case(number, name, signature, count):
    parameters = list(enumerate(signature.parameters))
    arguments = [f"{each.mode} p{n}".removeprefix("in ") for n, each in parameters]
    if parameters and signature.parameters[0].name == "self":
        name, arguments = f"p0.{name.rpartition('.')[2]}", arguments[1:]
    call = f"{name}({', '.join(arguments)});"
    lines = [
        *[f"let p{n}: {each.type};" for n, each in parameters],
        *[f"{path} = {_load(scalar, at)};" for path, scalar, at in _inputs(signature)],
        call if signature.result is VOID else f"let result = {call}",
        *[_stores(scalar, path, at) for path, scalar, at in _outputs(signature)],
    ]
    return f"fn Case{number}(words: array[u32, {count}], inout given: array[u32, {count}]) {{ {' '.join(lines)} }}\n"


def any_number(rng, scalar):
    """Ordinary ones, those at the edges of the type, and any bits at all."""
    if scalar is BOOL or isinstance(scalar, Enum):
        return tame_number(rng, scalar)
    if scalar.is_integer:
        edges = [0, 1, -1, scalar.least, scalar.greatest, scalar.bits, 1 << rng.randrange(scalar.bits)]
        return arithmetic.narrow(scalar, rng.choice([rng.choice(edges), rng.randint(-40, 40), rng.getrandbits(64)]))
    edges = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, math.inf, -math.inf, math.nan, 2.0**31, 2.0**63, 65519.0, 6e-8, 1e-42]
    (anything,) = arithmetic.from_bytes(scalar, rng.randbytes(scalar.bits // 8))
    choices = [rng.choice(edges), anything if anything == anything else math.nan, rng.uniform(-1, 1), rng.gauss(0, 9)]
    return arithmetic.narrow(scalar, rng.choice(choices))


def tame_number(rng, scalar):
    """One that keeps loops short and results finite."""
    if isinstance(scalar, Enum):
        return rng.choice(list(scalar.members.values()))
    if scalar.is_float:
        return arithmetic.narrow(scalar, rng.choice([rng.random(), rng.uniform(-3, 3)]))
    return rng.randrange(2) if scalar is BOOL else arithmetic.narrow(scalar, rng.randrange(-2 * scalar.is_signed, 7))


def _words(scalar, number):
    code = ("<d" if scalar.bits == 64 else "<f") if scalar.is_float else "<Q"
    content = struct.pack(code, number if scalar.is_float else number % 2**64)
    return np.frombuffer(content, "<u4")[: _word_count(scalar)].tolist()


def _number(scalar, words):
    content = np.array(words[: _word_count(scalar)], "<u4").tobytes()
    return repr(struct.unpack("<d" if scalar.bits == 64 else "<f", content)[0]) if scalar.is_float else content.hex()


class _Oracle(Evaluator):
    def __init__(self, program):
        super().__init__(program.functions.__getitem__)
        self.globals = {}

    def variables_of(self, place):
        if place.root.space == "function":
            return self.locals
        self.globals.setdefault(place.root, place.type.default if place.root.initial is None else place.root.initial)
        return self.globals


@attrs.frozen
class Subject:
    #: What calls it.
    name: str
    signature: object
    #: What a failure is reported under.
    title: str


class Trial:
    def __init__(self, source, subjects, rounds, number=any_number):
        self.subjects = subjects
        placed = [leaf for each in subjects for side in (_inputs, _outputs) for leaf in side(each.signature)]
        count = max(at + _word_count(scalar) for _, scalar, at in placed)
        array = f"array[u32, {count}]"
        source += "".join(_case(n, each.name, each.signature, count) for n, each in enumerate(subjects))
        calls = "".join(f"if (which == {n}) Case{n}(words, inout given);\n" for n in range(len(subjects)))
        source += f"[export] const Words = {count};\n"
        source += (
            f"[host] fn Run(which: u32, words: {array}) -> {array} {{ let given: {array}; {calls} return given; }}"
        )
        program = hosts.link(source)
        self.generate = generator(program)

        cases = {signature.name: function for signature, function in program.functions.items()}
        rows, self.expected = [], []
        for which, subject in enumerate(subjects):
            rng, case = random.Random(subject.title), cases[f"Case{which}"]
            for _ in range(rounds):
                words = [word for _, each, _ in _inputs(subject.signature) for word in _words(each, number(rng, each))]
                rows.append([which, *words, *[0] * (count - len(words))])
                self.expected.append(self._evaluate(program, case, rows[-1][1:]))
        assert self.expected.count(None) < len(rows) / 10
        self.rows = np.array(rows, "<u4")

    @staticmethod
    def _evaluate(program, case, words):
        """`None` where SL leaves the value open. Host code must still get through without undefined behaviour."""
        arguments = dict(zip(case.signature.parameters, [tuple(words), (0,) * len(words)]))
        try:
            with limits.deep_stack:
                _Oracle(program).run(case, arguments)
        except Failure as failure:
            assert failure.code in ("division-by-zero", "index-out-of-range"), failure.message
            return None
        return arguments[case.signature.parameters[1]]

    def mismatches(self, words):
        """Every bit must be the same, but for those of a NaN."""
        found = {}
        results = np.array(words, np.uint32).reshape(len(self.rows), -1)
        for row, actual, expected in zip(self.rows, results, self.expected):
            subject = self.subjects[row[0]]
            for path, scalar, at in _outputs(subject.signature) if expected else ():
                ours, right = _number(scalar, actual[at:]), _number(scalar, expected[at:])
                if ours != right:
                    given = [_number(each, row[1 + start :]) for _, each, start in _inputs(subject.signature)]
                    found.setdefault(subject.title, f"{subject.title} of {given}: `{path}` is {ours}, not {right}")
        return list(found.values())
