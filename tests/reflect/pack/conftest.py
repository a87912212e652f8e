import pytest

from tests.reflect.pack import project


@pytest.fixture(scope="session")
def packed(tmp_path_factory):
    return project.built(tmp_path_factory.mktemp("packed"), project.PACKED)


@pytest.fixture(scope="session")
def loose(tmp_path_factory):
    """The same project without a pack."""
    return project.built(tmp_path_factory.mktemp("loose"), "embed = true")
