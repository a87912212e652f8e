"""The functions that host code is tried on. `python -m tests.reflect.code.corpora` tries them all, and more often."""

import functools
import itertools
import re
import sys
import tempfile
from pathlib import Path

from scripts import stdlib_page
from shaderlang.check.origins import DeclaredStruct, Instance, declaration_of
from shaderlang.diagnostics import Report
from shaderlang.ir.attributes import ENTRY, EXPORT
from shaderlang.ir.program import HostPart
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Type, innermost
from shaderlang.link import host_rules
from tests.fuzz.batches import batch
from tests.fuzz.traits import WIDTHS, Trait
from tests.reflect import hosts
from tests.reflect.code.trials import RUNNERS, Subject, Trial, any_number, tame_number
from tests.support import operations

#: Stands for the one atomic of a random program.
_COUNTER = """
struct Counter { value: u32 }
impl Counter { fn Add(inout self, more: u32) -> u32 { self.value += more; return self.value - more; } }
"""


def _exported(program):
    """The main file's exported functions and its methods that need no GPU, with the instances of generic ones."""
    for signature in program.functions:
        if not isinstance(signature, Instance) or signature.span.source is not program.source:
            continue
        owner = signature.item.owner
        is_method = owner and all(
            isinstance(each, DeclaredStruct) and each.item.export for _, each in signature.bindings
        )
        is_plain = all(isinstance(each, Variable) and each.type.is_plain for _, each in signature.scope)
        if (is_method or EXPORT in signature.attributes) and is_plain and ENTRY not in signature.attributes:
            host_rules.check(report := Report(), HostPart({}, {signature: ""}, []), program.functions)
            if not report.diagnostics:
                yield signature


def of_operations(is_long=False):
    """Each operation on each scalar type, in a shape that changes from one to the next."""
    kinds = [kind for group in operations.every_check().values() for kind in operations.by_kind(group)]
    checks = [kind[number % len(kind)] for number, kind in enumerate(kinds)]
    if not is_long:
        by_spelling = {}
        for check in checks:
            by_spelling.setdefault(re.sub(r"\b[iuf]\d+\b|\d", "", check.kind[0]), []).append(check)
        checks = [check for n, each in enumerate(by_spelling.values()) for check in each[n % min(len(each), 9) :: 9]]
    source = operations.declarations_of(checks)
    for number, check in enumerate(checks):
        names = [f"x{index}" for index in range(len(check.operands))]
        parameters = ", ".join(f"{name}: {each.type}" for name, each in zip(names, check.operands))
        source += (
            f"[export] fn F{number}({parameters}) -> {check.result} {{ return {check.expression.format(*names)}; }}"
        )
    signatures = {each.name: each for each in hosts.link(source).functions}
    titles = [check.expression.format(*[each.type for each in check.operands]) for check in checks]
    subjects = [Subject(f"F{n}", signatures[f"F{n}"], title) for n, title in enumerate(titles)]
    return Trial(source, subjects, 30 if is_long else 12, any_number)


def of_flow(is_long=False):
    source = (Path(__file__).parent / "flow.sl").read_text()
    subjects = [Subject(each.name, each, each.name) for each in _exported(hosts.link(source))]
    return Trial(source, subjects, 200 if is_long else 20, tame_number)


def _can_be_inferred(node):
    written = " ".join(each.type.spelling for each in node.parameters if each.type)
    return all(re.search(rf"\b{each.name.text}\b", written) for each in node.generics)


def of_library(is_long=False):
    source, subjects = "", {}
    for name, module in stdlib_page.modules().items():
        count = len(subjects)
        for each in _exported(hosts.link(Path(module.source.path))):
            if _can_be_inferred(node := each.item.function):
                callee = f"{dict(each.bindings).get('Self') or name.replace('.', '')}.{node.name.text}"
                subjects.setdefault(node, Subject(callee, each, callee))
        source += f"import {name} as {name.replace('.', '')};\n" * (len(subjects) > count)
    signatures = [each.signature for each in subjects.values()]
    named = [
        *[p.type for each in signatures for p in each.parameters],
        *[t for each in signatures for _, t in each.bindings],
    ]
    items = [declaration_of(innermost(each)) for each in named if isinstance(each, Type)]
    for item in dict.fromkeys(filter(None, items)):
        source += f"import {item.name.text} from {item.namespace.name};\n"
    assert len(subjects) > 100
    return Trial(source, list(subjects.values()), 25 if is_long else 3, tame_number)


def of_random_programs(is_long=False):
    """Those of `tests.fuzz` for one invocation, with variables of the module in the place of its buffers."""
    wanted = Trait.SINGLE | Trait.F16 | Trait.PRODUCTS | WIDTHS
    reach = wanted | Trait.DEEP_TYPES | Trait.STORAGE
    seed = next(seed for seed in itertools.count() if wanted in batch(seed, (), reach).traits)
    indices = range(60 if is_long else 3)
    source = batch(seed, indices, reach).text.partition("[entry(")[0].replace("shared ", "let ")
    source = re.sub(r"external { .binding...\] (\w+): \w+\[(\w+).*", r"let \1: \2;", source)
    source = re.sub(r"counter\.\w+", "counter.Add", source.replace("atomic[u32]", "Counter")) + _COUNTER
    for index in indices:
        given, result = (re.search(rf"\bP{index}{stem}\d+", source)[0] for stem in ("In", "Out"))
        source += f"[export] fn Try{index}(given: {given}, out noted: u32) -> {result}"
        source += f"{{ args.P{index} = given; P{index}Run(); noted = trace; return res.P{index}; }}"
    subjects = [Subject(each.name, each, each.name) for each in _exported(hosts.link(source))]
    assert len(subjects) == len(indices)
    return Trial(source, subjects, 3, tame_number)


CORPORA = [of_flow, of_operations, of_library, of_random_programs]


@functools.cache
def trial(corpus):
    return corpus()


if __name__ == "__main__":
    failures = []
    for corpus in [each for each in CORPORA if each.__name__ in sys.argv[1:]] or CORPORA:
        made = corpus(is_long=True)
        for language, run in RUNNERS.items():
            with tempfile.TemporaryDirectory() as folder:
                found = made.mismatches(run(Path(folder), made.generate, made.rows))
            print(
                f"{corpus.__name__}, {language}: {len(made.subjects)} functions, {len(made.rows)} calls",
                *found,
                sep="\n",
            )
            failures += found
    sys.exit(bool(failures))
