"""Host code has the evaluator's values, in every language."""

import ctypes

import numpy as np
import pytest

from shaderlang.reflect.code import lowering
from tests.reflect import hosts
from tests.reflect.code.corpora import CORPORA, of_flow, trial
from tests.reflect.code.trials import RUNNERS


@pytest.mark.parametrize("language", RUNNERS)
@pytest.mark.parametrize("corpus", CORPORA)
def test_has_the_values_of_the_evaluator(corpus, language, tmp_path):
    made = trial(corpus)
    assert not "\n".join(made.mismatches(RUNNERS[language](tmp_path, made.generate, made.rows)))


def test_a_planted_fault_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(lowering, "with_copies", lambda body, fixed: body)
    made = of_flow()
    found = made.mismatches(RUNNERS["python"](tmp_path, made.generate, made.rows))
    assert any(each.startswith("ValuesAreCopied") for each in found)


#: By numpy's name, where that is another.
_FUNCTIONS = {name: f"arc{name[1:]}" for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh", "atan2")}
_FUNCTIONS |= {name: name for name in "sin cos tan sinh cosh tanh exp exp2 log log2 sqrt".split()} | {"pow": "power"}


def test_the_mathematics_is_rounded_as_numpy_rounds_it(tmp_path):
    """On floats of every size."""
    calls = [f"{name}(x{', y' * (name in ('atan2', 'pow'))})" for name in _FUNCTIONS]
    source = f"[host] fn All(x: f32, y: f32) -> array[f32, {len(calls)}] {{ return array({', '.join(calls)}); }}"
    (tmp_path / "shader.h").write_text(
        hosts.bindings("c", source + "[host] fn Root(x: f64) -> f64 { return sqrt(x); }")
    )
    program = f"""
        #include "shader.h"
        void all(float (*y)[{len(calls)}], float *x, int n) {{ while (n--) shader_All(y[n], x[2 * n], x[2 * n + 1]); }}
        void roots(double *x, int n) {{ while (n--) x[n] = shader_Root(x[n]); }}
    """
    flags = ["-O1", "-ffp-contract=off", "-shared", "-fPIC", "-I", tmp_path, "-o", tmp_path / "all.so"]
    hosts.run(*hosts.COMPILERS["gcc"], *flags, "-", input=program)
    library, rng, count = ctypes.CDLL(tmp_path / "all.so"), np.random.default_rng(14), 100_000

    given = np.concatenate([np.frombuffer(rng.bytes(4 * count), "f4"), rng.normal(0, 3, count).astype("f4")])
    found = np.zeros((count, len(calls)), "f4")
    library.all(found.ctypes, given.ctypes, count)
    with np.errstate(all="ignore"):
        x, y = given.astype("f8").reshape(-1, 2).T
        for (name, known), actual in zip(_FUNCTIONS.items(), found.T):
            function = getattr(np, known)
            np.testing.assert_array_equal(actual, function(*[x, y][: function.nin]).astype("f4"), name)
        doubles = np.frombuffer(rng.bytes(8 * count), "f8").copy()
        expected = np.sqrt(doubles)
    library.roots(doubles.ctypes, count)
    np.testing.assert_array_equal(doubles, expected)
