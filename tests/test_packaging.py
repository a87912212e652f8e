"""The package as users install it, away from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import shaderlang

ROOT = Path(__file__).parents[1]
PACKAGED = ["pyproject.toml", "README.md", ".gitignore", "grammar", "scripts", "shaderlang", "stdlib"]


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    clone = tmp_path / "clone"
    clone.mkdir()
    for name in PACKAGED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__", "*.tables"))
        else:
            shutil.copy(ROOT / name, clone)
    return clone


def wheel(clone):
    # By way of the source archive, so that this is complete too.
    run(sys.executable, "-m", "build", "--no-isolation", cwd=clone)
    return next((clone / "dist").glob("*.whl"))


def git_url(clone):
    run("git", "init", cwd=clone)
    run("git", "add", ".", cwd=clone)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "All", cwd=clone)
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_compiles_the_sample(package, clone, tmp_path):
    site = tmp_path / "site"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        package(clone),
        cwd=tmp_path,
    )
    shutil.rmtree(clone)
    shutil.copy(ROOT / "samples" / "material.sl", tmp_path)
    script = f"""
import sys
sys.path[:0] = [{str(site)!r}, {sysconfig.get_path("purelib")!r}]
from shaderlang.cli import main
assert main(["compile", "material.sl", "--depfile", "material.d"]) == main(["explain", "syntax"]) == 0
assert "lark" not in sys.modules
from shaderlang import frozen
from shaderlang.project.inputs import compiler_digest
of_sources = compiler_digest()
frozen.import_from_it()
assert frozen.compiler_digest() == of_sources, "`shc` and the API would not share a cache"
"""
    # Without `site`, Python does not find the checkout.
    run(sys.executable, "-S", "-c", script, cwd=tmp_path)
    assert str(site / "shaderlang" / "stdlib") in (tmp_path / "material.d").read_text()
    assert (tmp_path / "material.spv").read_bytes() == shaderlang.compile_file(ROOT / "samples" / "material.sl").code
    # `shc` imports from the frozen bytecode, and so does not miss a source.
    (site / "shaderlang" / "compiler.py").unlink()
    program = str(site / "bin" / "shc")
    shc = f"import runpy, sys; sys.path.insert(0, {str(site)!r}); runpy.run_path({program!r}, None, '__main__')"
    run(sys.executable, "-S", "-c", shc, "compile", "material.sl", cwd=tmp_path)
    assert run(sys.executable, "-S", "-c", shc, "--version", cwd=tmp_path).endswith("(pure Python)\n")
    live = [path.relative_to(ROOT) for path in (ROOT / "shaderlang" / "live").rglob("*.*") if path.suffix != ".pyc"]
    assert len(live) > 20 and all((site / path).is_file() for path in live)


def test_the_compiled_build_says_at_once_that_it_has_no_c_compiler(tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    environment = os.environ | {"SHADERLANG_NATIVE": "1", "CC": "no-such-cc"}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "needs a C compiler" in done.stderr and "`no-such-cc`" in done.stderr
