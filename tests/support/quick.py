"""The pytest plugin behind `scripts/test --quick`, which runs only fast tests that need nothing but Python.

A test is quick if it lies in one of `QUICK_PATHS` and is not marked `full`. One that starts any program but Python
fails, in a full run too, and under `--quick` so does the import of a judge's library.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
QUICK_PATHS = [
    TESTS / path
    for path in [
        "check/test_marked.py",
        "check/test_matching.py",
        "cli",
        "diagnostics",
        "editor/test_navigation.py",
        "editor/test_reading.py",
        "editor/test_typing.py",
        "ir",
        "link/test_marked.py",
        "link/test_numbers.py",
        "passes",
        "project/test_config.py",
        "reflect/test_model.py",
        "syntax",
        "targets/test_snapshots.py",
        "targets/text/test_lines.py",
        "test_architecture.py",
        "test_completeness.py",
        "testing/test_selection.py",
    ]
]
#: These load a driver or a compiler into the process.
JUDGE_LIBRARIES = ("moderngl", "slangpy", "vulkan", "wgpu")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the fast tests that need nothing but Python")


def pytest_configure(config):
    config.addinivalue_line("markers", "full: needs a judge or takes long, and so is left out of `--quick`")
    if config.getoption("quick"):
        sys.meta_path.insert(0, _JudgeRefuser())


def pytest_ignore_collect(collection_path, config):
    """Other modules are not even imported, since many load a driver as they are."""
    leads_to_quick = any(path.is_relative_to(collection_path) for path in QUICK_PATHS)
    return True if config.getoption("quick") and not leads_to_quick and not _is_quick_path(collection_path) else None


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if not _is_quick(item)])
        items[:] = filter(_is_quick, items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    start = subprocess.Popen.__init__

    def start_only_python(process, args, *arguments, **options):
        program = os.fspath(args if isinstance(args, (str, os.PathLike)) else args[0])
        if program != sys.executable:
            pytest.fail(f"a quick test starts `{program}`; mark it `@pytest.mark.full`")
        start(process, args, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        if _is_quick(item):
            patch.setattr(subprocess.Popen, "__init__", start_only_python)
        return (yield)


def _is_quick_path(path):
    return any(path.is_relative_to(each) for each in QUICK_PATHS)


def _is_quick(item):
    return _is_quick_path(item.path) and not item.get_closest_marker("full")


class _JudgeRefuser:
    def find_spec(self, name, path, target=None):
        if name in JUDGE_LIBRARIES:
            pytest.fail(f"a quick test imports `{name}`; import the judge inside a test marked `@pytest.mark.full`")
