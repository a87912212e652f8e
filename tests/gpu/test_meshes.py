import numpy as np
import pytest
import trimesh

from shaderlang.gpu import meshes, vertices
from shaderlang.ir.vertex_formats import VERTEX_FORMATS


@pytest.mark.parametrize("name", meshes.SHAPES)
def test_frames_follow_the_surface_and_the_texture(name):
    mesh = meshes.named(name)
    values = mesh.values()
    first, second, third = mesh.triangles.T
    edge = mesh.positions[second] - mesh.positions[first]
    faces = np.cross(edge, mesh.positions[third] - mesh.positions[first])
    real = np.linalg.norm(faces, axis=1) > 1e-9

    def along(role, vectors):
        return np.sum(values[role][first, :3] * vectors, 1)[real]

    assert (along("normal", faces) > 0).all()
    assert np.allclose(along("tangent", mesh.normals[first]), 0)
    # The first edge of a triangle runs down the texture, and the bitangent points up it.
    assert (along("bitangent", edge) < 0).all()
    assert (values["tangent"][first, 3][real] == 1).all()


def test_a_file_keeps_its_normals_uvs_and_colors(folder):
    (folder / "a.obj").write_text("v 0 0 0\nv 2 0 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 0 1\nvn 0 3 4\nf 1/1/1 2/2/1 3/3/1\n")
    mesh = meshes.named("a.obj")
    assert np.allclose(mesh.normals, [0, 0.6, 0.8])
    assert np.allclose(mesh.uvs, [[0, 1], [1, 1], [0, 0]])
    trimesh.Trimesh(np.eye(3), [[0, 1, 2]], vertex_colors=[[255, 0, 51, 255]] * 3).export("b.ply")
    assert np.allclose(meshes.named("b.ply").colors, [1, 0, 0.2, 1])


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("unorm8x4", "ff 33 00 ff"),
        ("unorm8x4_bgra", "00 33 ff ff"),
        ("snorm16x2", "ff 7f 99 19"),
        ("float16x2", "00 3c 66 32"),
        ("sint8x4", "01 00 ff 01"),
        ("unorm10_10_10_2", "ff 37 03 c0"),
    ],
)
def test_vertex_formats(format, expected):
    buffer = {"rate": "vertex", "stride": VERTEX_FORMATS[format].size}
    buffer["attributes"] = [{"location": 0, "offset": 0, "format": format}]
    entry = {"inputs": [{"name": "position", "location": 0}]}
    assert vertices.packed(buffer, entry, {"position": np.array([[1, 0.2, -1, 1]])}) == bytes.fromhex(expected)
