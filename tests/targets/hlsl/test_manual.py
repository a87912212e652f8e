"""DXC takes the manual's examples of meshes and rays."""

import pytest

from tests.support.vendors import shader_for
from tests.test_docs import blocks

EXAMPLES = [each for each in blocks("sl") if each.id.startswith("language-meshes-and-rays.md")]


@pytest.mark.parametrize("source", EXAMPLES)
def test_an_example_is_valid(source):
    shader_for("dxc", source).validate()
