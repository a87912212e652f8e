"""The runner and its observers: a pass that breaks the tree is named, wherever the validator is on."""

import os
import subprocess
import sys

import pytest

import shaderlang
from shaderlang.compiler import VALIDATE_VARIABLE
from shaderlang.ir.tree import Function
from shaderlang.ir.validate import InvalidTree
from shaderlang.passes.module import Module
from shaderlang.passes.observers import Dumper, Validator
from shaderlang.passes.runner import Pass, run_passes
from shaderlang.targets import TARGETS
from tests.support.tree import program_of

SOURCE = """fn Shade(x: f32) -> vec4
{
    let half = x / 2;
    return vec4(half);
}
[entry(frag)] fn Main(x: f32) -> vec4 { return Shade(x); }
"""


def do_nothing(module):
    pass


def drop_declaration(module):
    shade = module.reached()[0]
    module.add(Function(shade.signature, shade.body[1:]))


def drop_callee(module):
    del module.functions[module.reached()[0].signature]


def run(passes, observer):
    run_passes(Module(program_of(SOURCE).entry_points), passes, [observer])


def test_passes_run_in_order_with_their_arguments_and_each_is_observed():
    log = []

    def note(module, word, end=""):
        log.append(word + end)

    run([Pass(note, "first"), Pass(note, "second", end="!")], lambda name, _: log.append(f"after {name}"))
    assert log == ["after link", "first", "after note", "second!", "after note"]


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (drop_declaration, "after `drop_declaration`: in `Shade` at shader.sl:4:5: `half` is not declared here"),
        (drop_callee, "after `drop_callee`: `Main` calls `Shade`, which is gone"),
    ],
)
def test_the_pass_that_breaks_the_tree_is_named(broken, message):
    with pytest.raises(InvalidTree) as caught:
        run([Pass(do_nothing), Pass(broken), Pass(do_nothing)], Validator())
    assert str(caught.value) == message


def test_the_dumper_repeats_the_tree_only_after_a_change():
    pieces = []
    run([Pass(do_nothing), Pass(drop_declaration)], Dumper(pieces.append))
    assert [piece.partition("\n")[0] for piece in pieces] == [
        "// after link",
        "// after do_nothing: no change",
        "// after drop_declaration",
    ]
    assert [("fn Shade" in piece, "let half" in piece) for piece in pieces] == [
        (True, True),
        (False, False),
        (True, False),
    ]


@pytest.mark.parametrize("target", TARGETS)
def test_the_validator_sees_every_pass_of_a_compile_in_a_test(target, monkeypatch):
    ran, validated = [], []
    make = Pass.__init__

    def make_and_note(self, *arguments, **options):
        make(self, *arguments, **options)
        ran.append(self.name)

    monkeypatch.setattr(Pass, "__init__", make_and_note)
    monkeypatch.setattr(Validator, "check", lambda _, name, functions: validated.append(name))
    shaderlang.compile_source(SOURCE, target=target)
    assert ran
    assert validated == ["check", "link", "link", *ran]


#: `shc`, but every new module gets a fault that does no harm to the output.
FAULTY_SHC = """
import sys
from shaderlang.cli import main
from shaderlang.ir.tree import Function
from shaderlang.passes.module import Module

make = Module.__init__
def make_and_break(module, *arguments):
    make(module, *arguments)
    shade = module.reached()[0]
    module.add(Function(shade.signature, [*shade.body, shade.body[-1]]))
Module.__init__ = make_and_break

status = main(["--debug", "compile", "-", "-t", "glsl", "-o", "-"])
print("validator loaded:", "shaderlang.ir.validate" in sys.modules, file=sys.stderr)
sys.exit(status)
"""


def faulty_shc(environment):
    return subprocess.run(
        [sys.executable, "-c", FAULTY_SHC], input=SOURCE, env=environment, capture_output=True, text=True
    )


def test_the_validator_is_on_in_a_process_that_a_test_starts():
    result = faulty_shc(None)
    assert result.returncode != 0
    assert "InvalidTree: after `link`: in `Shade`" in result.stderr


def test_the_validator_is_not_even_imported_outside_the_tests():
    result = faulty_shc({name: value for name, value in os.environ.items() if name != VALIDATE_VARIABLE})
    assert (result.returncode, result.stderr) == (0, "validator loaded: False\n")
