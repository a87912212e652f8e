"""A quick slice of each hunt for crashes."""

import random
import shutil
from collections import Counter

import pytest

import shaderlang
from benchmarks.processes import UBER
from shaderlang.compiler import Driver
from tests.robustness import mutation, readers


@pytest.mark.parametrize("first", [0, 15])
def test_mutants_end_in_valid_output_or_a_located_error(first):
    driver, validated, counts = Driver(), set(), Counter()

    def attempt(content):
        kind = mutation.outcome(driver, content, validated)
        counts[kind] += 1
        return kind

    for seed in range(first, first + 15):
        mutation.walk(seed, attempt)
    assert counts["compiled"] > 20
    assert counts["refused"] > 200


def test_the_hunt_notices_invalid_output(monkeypatch):
    monkeypatch.setattr("shaderlang.targets.spirv.module.MemoryModel.GLSL450", 2)
    with pytest.raises(AssertionError):
        mutation.outcome(Driver(), b"[entry(comp), workgroup(1)] fn Main() { }", set())


def test_a_damaged_project_file_is_read_or_refused_at_its_place(tmp_path):
    rng = random.Random(1)
    for _ in range(500):
        readers.read_settings(
            rng.choice([mutation.mutate_bytes, mutation.mutate_tokens])(readers.PROJECT.decode(), rng), tmp_path
        )


def result(compiler, path, arguments):
    try:
        shader = compiler.compile_file(path, **arguments)
    except shaderlang.CompileError as error:
        return str(error)
    return shader.code, shader.reflection, list(map(str, shader.warnings))


def compare_with_fresh(folder, seed, steps):
    """Edit files and options at random, and give how often the shader compiled."""
    rng, compiler, compiled = random.Random(seed), shaderlang.Compiler(), 0
    shutil.copytree(UBER / "sl", folder)
    originals = {path: path.read_text() for path in sorted(folder.rglob("*.sl"))}
    variants = list(compiler.variants(folder / "uber.sl"))
    for step in range(steps):
        path = rng.choice(list(originals))
        if rng.random() < 0.5:
            path.write_bytes(rng.choice([mutation.mutate_tokens, mutation.mutate_lines])(originals[path], rng))
        arguments = {"options": rng.choice(variants), "target": rng.choice(["spv", "spv", "hlsl", "wgsl"])}
        arguments |= {"link": rng.random() < 0.3, "debug": rng.random() < 0.3}
        kept = result(compiler, folder / "uber.sl", arguments)
        assert kept == result(shaderlang.Compiler(), folder / "uber.sl", arguments), f"seed {seed}, step {step}"
        compiled += not isinstance(kept, str)
        if isinstance(kept, str):
            for path, text in originals.items():
                path.write_text(text)
    return compiled


def test_a_long_lived_compiler_gives_what_a_fresh_one_does(tmp_path):
    assert 10 < compare_with_fresh(tmp_path / "shaders", seed=1, steps=40) < 40
