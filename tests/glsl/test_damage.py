import random

from tests.glsl import damage


def test_damaged_shaders_are_converted_or_refused(tmp_path):
    rng = random.Random(15)
    shaders = [(name, text) for name, text in damage.shaders().items() if len(text) < 1500]
    outcomes = [damage.convert(damage.damaged(text, rng).encode(), tmp_path, name) for name, text in shaders * 4]
    assert 0 < sum(outcomes) < len(outcomes)
