"""The three readers refuse the same damaged packs, and read no byte outside those that they take.

PACK_FUZZ_CASES=200000 pytest tests/reflect/pack/test_damage.py      # a long run
"""

import os
import random
import subprocess
import zlib
from pathlib import Path

import pytest

from shaderlang.reflect.pack.reader import ShcPackError, shc_pack_find, shc_pack_open
from tests.reflect import hosts
from tests.reflect.pack import project

HOSTS = Path(__file__).parent / "hosts"
CASES = int(os.environ.get("PACK_FUZZ_CASES", 2000))
BATCH = 2000
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Few variants, with little code, so that most damage is to the index."""
    shaders = """
        [[shader]]
        source = "lit.sl"
        targets = ["glsl"]
        variants = { Fog = [false, true] }
        [[shader]]
        source = "exotic.sl"
        target_env = "vulkan1.3"
    """
    return project.built(tmp_path_factory.mktemp("small"), project.PACKED, shaders)


@pytest.fixture(scope="module")
def verdicts(small):
    """From packs to what all the readers say of each: `-` if it is refused, or how many variants it still has."""
    listed = project.manifest(small)["shaders"]
    wanted = [(shader["name"], variant["key"]) for shader in listed for variant in shader["variants"]]
    hosts.run("gcc", "-std=c11", *SANITIZERS, "-I", small, "-o", small / "c", HOSTS / "fuzz.c")
    environment = os.environ | {"BINDINGS": str(small / "shaders.rs")}
    flags = ["--edition=2021", "-Copt-level=1", "-Coverflow-checks=on"]
    hosts.run("rustc", *flags, "-o", small / "rust", HOSTS / "fuzz.rs", env=environment)

    def of_python(content):
        try:
            pack = shc_pack_open(content)
        except ShcPackError:
            return "-"
        return str(sum(shc_pack_find(pack, *each) is not None for each in wanted))

    def of_all(packs):
        found = list(map(of_python, packs))
        stream = b"".join(len(pack).to_bytes(4, "little") + pack for pack in packs)
        for reader in ("c", "rust"):
            command = [small / reader, *(str(part) for each in wanted for part in each)]
            # LeakSanitizer needs ptrace, which containers often forbid.
            done = subprocess.run(command, input=stream, capture_output=True, env={"ASAN_OPTIONS": "detect_leaks=0"})
            assert done.returncode == 0, done.stderr.decode()
            assert done.stdout.decode().split() == found, reader
        return found

    return of_all


def sealed(content):
    """With its size and checksum made right."""
    rest = len(content).to_bytes(4, "little") + content[20:]
    return bytes(content[:12] + zlib.crc32(rest).to_bytes(4, "little") + rest)


def test_any_flipped_bit_or_lost_end_is_refused(small, verdicts):
    good, chance = (small / "shaders.pak").read_bytes(), random.Random(1)
    places = [*range(64), *chance.sample(range(len(good)), 300), len(good) - 1]
    flipped = [good[:at] + bytes([good[at] ^ 1 << chance.randrange(8)]) + good[at + 1 :] for at in places]
    assert verdicts([good, sealed(good)]) == ["3", "3"]
    assert set(verdicts([*flipped, *(good[:at] for at in places), good + bytes(4)])) == {"-"}


def test_damage_under_a_right_checksum_is_refused_or_harmless(small, verdicts):
    good, chance = (small / "shaders.pak").read_bytes(), random.Random(2)
    index_words = good.index(b"#version") // 4

    def damaged():
        content = bytearray(good)
        for _ in range(chance.choice([1, 1, 1, 2, 4])):
            at = 4 * chance.randrange(5, chance.choice([32, index_words, index_words, index_words]))
            old = int.from_bytes(content[at : at + 4], "little")
            near = [old + 1, old - 1, old + 4, old + 16, old ^ 1 << chance.randrange(32), len(good) - old]
            new = chance.choice([*near, 0, 1, 2**30, 2**31, -1, -4, len(good), chance.randrange(len(good))])
            content[at : at + 4] = (new % 2**32).to_bytes(4, "little")
        return sealed(content if chance.random() < 0.95 else content[: chance.randrange(24, len(good))])

    found = [each for _ in range(0, CASES, BATCH) for each in verdicts([damaged() for _ in range(BATCH)])]
    assert min(found.count("-"), found.count("3")) > CASES / 5 and "2" in found
