import pytest

from shaderlang.cli import main
from tests.support import projects


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder, which holds the small project."""
    folder = tmp_path / "project"
    projects.write(folder, projects.FILES)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def shc(capsys):
    """Runs a command line in this process, and gives what it printed."""

    def run(*arguments, status=0):
        found = main(["--debug", *map(str, arguments)])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return run
