"""`--quick` picks its tests by path and marker, and a quick test that reaches for a judge fails."""

import shutil
import subprocess
import sys

import pytest

from tests.support import quick

JUDGED = """
import subprocess, sys
import pytest

def test_python(): subprocess.run([sys.executable, "-c", ""], check=True)
def test_program(): subprocess.run(["spirv-val", "--version"], check=True)
def test_library(): import vulkan

@pytest.mark.full
def test_marked(): subprocess.run(["spirv-val", "--version"], check=True)
"""


def run_pytest(folder, *arguments):
    return subprocess.run([sys.executable, "-m", "pytest", *arguments], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("flags", "passed", "failed"),
    [
        (["--quick"], {"python"}, {"program", "library"}),
        ([], {"python", "library", "marked", "elsewhere"}, {"program"}),
    ],
)
def test_a_quick_test_may_not_use_a_judge(tmp_path, flags, passed, failed):
    for name in ("support", "ir", "fuzz"):
        (tmp_path / name).mkdir()
    shutil.copy(quick.__file__, tmp_path / "support")
    (tmp_path / "ir" / "test_judged.py").write_text(JUDGED)
    (tmp_path / "fuzz" / "test_other.py").write_text("import vulkan\ndef test_elsewhere(): pass")
    lines = run_pytest(tmp_path, "-p", "support.quick", "-rA", *flags).stdout.splitlines()
    for word, names in {"PASSED": passed, "FAILED": failed, "ERROR": set()}.items():
        assert {line.split()[1].rpartition("::test_")[2] for line in lines if line.startswith(word)} == names
    assert any("a quick test starts `spirv-val`" in line for line in lines)


def test_every_quick_path_exists():
    assert [path for path in quick.QUICK_PATHS if not path.exists()] == []


def test_no_quick_module_imports_a_judge():
    result = run_pytest(quick.TESTS.parent, "--quick", "--collect-only", "-qq")
    assert result.returncode == 0, result.stdout
