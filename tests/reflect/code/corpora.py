"""The functions that host code is tried on. `python -m tests.reflect.code.corpora` tries them all, and more often."""

import functools
import itertools
import re
import sys
import tempfile
from pathlib import Path

from scripts import stdlib_page
from shaderlang.diagnostics import Report
from shaderlang.ir.attributes import ENTRY, EXPORT
from shaderlang.ir.program import HostPart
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
    """The exported functions of the main file that need no GPU, and the instances of the generic ones."""
    for signature in program.functions:
        attributes = signature.attributes
        if EXPORT in attributes and ENTRY not in attributes and signature.span.source is program.source:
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
        source += f"import {name};\nimport * from {name};\n"
        for each in _exported(hosts.link(Path(module.source.path))):
            if _can_be_inferred(node := each.item.function):
                callee = f"{name.rpartition('.')[2]}.{node.name.text}"
                subjects.setdefault(node, Subject(callee, each, callee))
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
