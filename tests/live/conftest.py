import pytest

from tests.support.live import HEIGHT, WIDTH, serving
from tests.support.long import long


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    (folder / "shader.sl").write_text("")
    with serving(folder, "--size", f"{WIDTH}x{HEIGHT}") as server:
        yield server


@pytest.fixture
def server(running, monkeypatch):
    """One for all tests, which save their shaders over each other's."""
    monkeypatch.chdir(running.folder)
    return running


@pytest.fixture(params=["webgpu", "webgl"])
def api(request):
    return request.param


@pytest.fixture(params=["webgl", long("webgpu")])
def either_api(request):
    """For a test of the part of the page that both share."""
    return request.param
