"""What every host must draw of samples/game/sprites/sprite.sl, worked out with numpy alone."""

import numpy as np

SIZE = 64
#: Origin, extent, depth and tint, in the order of drawing. The sample's fourth sprite shows its back, and is culled.
SPRITES = [
    ((4, 4), (32, 32), 0.5, (255, 0, 0, 255)),
    ((20, 20), (32, 32), 0.25, (0, 255, 0, 128)),
    ((0, 8), (16, 8), 0.75, (0, 0, 255, 255)),
]


def picture(additive=False, textured=True, light=1.0):
    """RGB bytes, with row 0 on top. A device may round each blend by 1 the other way."""
    color, depths = np.full((SIZE, SIZE, 3), (0, 0, 51), float), np.ones((SIZE, SIZE))
    for (x, y), (width, height), depth, (*tint, alpha) in SPRITES:
        area = np.s_[y : y + height, x : x + width]
        shade = np.where(np.arange(width) < width / 2, 1, 128 / 255 if textured else 1)
        source = shade[:, None] * tint * light * alpha / 255
        blended = np.round(np.minimum(source + color[area] * (1 if additive else 1 - alpha / 255), 255))
        passes = depth <= depths[area]
        color[area][passes] = blended[passes]
        if not additive:
            depths[area][passes] = depth
    return color.astype(np.uint8)
