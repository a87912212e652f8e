"""Scenes whose light can be worked out by hand, or by a quadrature."""

import numpy as np
from PIL import Image

from tests.samples.path_tracing import (
    GLASS,
    METAL,
    PICTURE,
    Camera,
    Material,
    Mesh,
    Sky,
    Sphere,
    block,
    render,
    still_life,
    tiles,
)

WHITE_SKY = Sky((1, 1, 1), (1, 1, 1))


def test_white_things_vanish_in_a_white_furnace():
    shapes = [
        Sphere((-1, 0, 0), 0.8, Material()),
        Sphere((0.9, 0.3, 1), 0.7, Material(finish=GLASS)),
        Sphere((0.2, 1.4, -1), 0.6, Material(finish=METAL)),
        block((0.5, -1.2, 0), (1, 0.3, 0.6), 0.4, Material()),
    ]
    mean, _ = render(shapes, Camera((0, 0.5, 6), (0, 0, 0), 0.6), WHITE_SKY, (16, 16), [16])
    # Only the rare path that runs out of bounces is lost.
    assert mean.max() < 1 + 1e-3 and mean.mean() > 0.998


def test_a_floor_in_the_sun_under_a_lamp():
    """The lamp is a black sphere that glows red, the sun is green, and the sky blue."""
    albedo, center, radius, to_sun, size = 0.5, np.array([1.5, 2, 0]), 0.5, np.array([0.6, 0.8, 0]), 0.05
    shapes = [
        block((0, -9, 0), (1, 1, 1), 0, Material()),  # The floor's vertices are not the first.
        Mesh(tiles([(-0.5, -0.5)], 50), Material((albedo,) * 3)),
        Sphere(center, radius, Material((0, 0, 0), emission=(8, 0, 0))),
    ]
    sky = Sky((0, 0, 1), (0, 0, 1), (0, 100, 0), to_sun, size)
    # From far away and 45 degrees up, this sees x from -2 to 2 along a narrow strip of z = 0.
    camera = Camera((0, 100, 100), (0, 0, 0), 2 * np.arctan(0.125 / np.hypot(100, 100)))
    (mean,), _ = render(shapes, camera, sky, (16, 1), [3000, 1000])

    x = (np.arange(16) - 7.5) / 4
    distances = np.hypot(center[0] - x, center[1])
    lamp = (radius / distances) ** 2 * center[1] / distances  # Its share of the light that falls on the floor.
    np.testing.assert_allclose(mean[:, 0].reshape(2, 8).mean(1), (albedo * 8 * lamp).reshape(2, 8).mean(1), rtol=0.1)
    np.testing.assert_allclose(mean[:, 2], albedo * (1 - lamp), atol=0.006)
    np.testing.assert_allclose(mean[abs(x) > 1, 1], albedo * 100 * size**2 * to_sun[1], rtol=0.002)
    assert not mean[abs(x) < 0.25, 1].any()


def test_rough_metal_mirrors_the_integral_of_its_brdf():
    color, roughness, view = np.array([1, 0.6, 0.1]), 0.6, np.array([0, 0.6, 0.8])
    floor = Mesh(tiles([(-0.5, -0.5)], 50), Material(color, METAL, roughness=roughness))
    mean, _ = render([floor], Camera(10 * view, (0, 0, 0), 0.001), WHITE_SKY, (8, 8), [512])

    up, turn = (np.indices((300, 300)).reshape(2, -1) + 0.5) / 300 * [[1], [2 * np.pi]]
    light = np.column_stack([np.sqrt(1 - up**2) * np.cos(turn), up, np.sqrt(1 - up**2) * np.sin(turn)])
    half = (light + view) / np.linalg.norm(light + view, axis=1, keepdims=True)
    squared = roughness**4
    facets = squared / (np.pi * (half[:, 1] ** 2 * (squared - 1) + 1) ** 2)
    masking = 2 / (np.sqrt(1 + squared * (1 / up**2 - 1)) + np.sqrt(1 + squared * (1 / view[1] ** 2 - 1)))
    fresnel = color + np.outer((1 - half @ view) ** 5, 1 - color)
    expected = 2 * np.pi * (fresnel * (facets * masking / (4 * view[1]))[:, None]).mean(0)
    np.testing.assert_allclose(mean.mean((0, 1)), expected, rtol=0.015)


def test_a_glass_ball_turns_the_sky_upside_down():
    ball = Sphere((0, 0, 0), 1, Material((1, 1, 0.5), GLASS))
    # The rays are nearly parallel, and the column of pixels spans heights from 0.8 down to -0.8.
    camera = Camera((0, 0, 1000), (0, 0, 0), 2 * np.arctan(0.8 / 1000))
    mean, display = render([ball], camera, Sky(zenith=(1, 1, 1)), (1, 32), [2048])

    incidence = np.arcsin((15.5 - np.arange(32)) / 20)
    inside = np.arcsin(np.sin(incidence) / 1.5)
    mirrored = 0.04 + 0.96 * (1 - np.cos(incidence)) ** 5
    first = mirrored * np.sin(2 * incidence).clip(0)
    # Each crossing of the ball turns the ray by the same angle.
    later = sum(
        (1 - mirrored) ** 2 * mirrored**k * np.sin(2 * (inside - incidence) - k * (np.pi - 2 * inside)).clip(0)
        for k in range(4)
    )
    np.testing.assert_allclose(mean[:, 0], first[:, None] + np.outer(later, ball.material.color), atol=0.015)
    assert display[0, 0, 0] < 64 and display[-1, 0, 0] > 160


def test_the_manual_shows_what_the_sample_renders():
    def blocks(picture):
        return picture.reshape(3, len(picture) // 3, 4, -1, 3).mean((1, 3))

    errors = blocks(still_life((48, 27), [32])) - blocks(np.asarray(Image.open(PICTURE)))
    # A large pixel is averaged before its tone is mapped, which brightens it a little.
    assert abs(errors).max() < 10
