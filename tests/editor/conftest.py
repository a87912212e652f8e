import pytest

from tests.editor.client import Connection, Editor


@pytest.fixture(scope="session")
def connection():
    connection = Connection()
    yield connection
    connection.close()


@pytest.fixture
def editor(connection, tmp_path):
    editor = Editor(connection, tmp_path.resolve() / "my shäders")
    editor.folder.mkdir()
    yield editor
    editor.leave()
