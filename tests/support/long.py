"""The pytest plugin that keeps the rest of each exhaustive sweep out of CI. `pytest --long -m long` runs just those."""

import pytest


def long(*values, id=None, when=True):
    """The arguments of a parametrized test, which only `--long` runs."""
    return pytest.param(*values, id=id, marks=[pytest.mark.long] if when else [])


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run the whole of each sweep, and not only a sample")


def pytest_configure(config):
    config.addinivalue_line("markers", "long: the rest of a sweep, which runs only under `--long`")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("long"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]
