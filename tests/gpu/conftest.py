import numpy as np
import pytest
from PIL import Image

from shaderlang.cli import main


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def preview(folder, capsys):
    """The pixels of a shader's preview, as rows of RGB."""

    def run(source, *flags, size="32x32"):
        (folder / "shader.sl").write_text(source)
        assert main(["preview", "shader.sl", "--debug", "--size", size, *flags]) == 0, capsys.readouterr().err
        return np.asarray(Image.open("shader.png")).astype(int)

    return run
