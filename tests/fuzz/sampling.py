"""Random uses of images. A point lies in the middle of a texel, and a level is a whole number."""

from .expressions import ANY, Expressions
from .fragments import F32, I32, U32, statement, text, vector
from .images import LAYERS, LEVELS, PICTURES, SAMPLER, SIDE
from .traits import Trait

FILTERED = ["colors", "colors", "apart", "layers", "volume"]


class Sampling(Expressions):
    #: Whether it may read what it has written to a storage image.
    reads_its_stores = True

    def more_ways(self, type):
        # To Tint, a texel is never uniform.
        has_texels = Trait.IMAGES in self.traits and self.varies == ANY and type.scalar in (F32, I32, U32)
        return [self.texel] * 2 * has_texels

    def texel(self, type, depth):
        has_storage = Trait.STORAGE in self.traits
        if type == F32 and self.chance(0.15):
            return self.comparison("SampleDepthCompLevelZero", self._point("depths", depth), depth)
        if type.scalar == F32:
            ways = [self._at_level, self._at_level, self._by_gradients, *[self._gather] * (Trait.GATHER in self.traits)]
            whole = self.pick(*ways)(depth) if self.chance(0.7) else self._fetch(self.pick(*FILTERED), depth)
        elif type.scalar == I32:
            is_read = has_storage and self.chance(0.4)
            texel = is_read and self.formula(None, depth, f"given.Read($ % {SIDE})", vector(self.pick(I32, U32), 2))
            whole = texel or self._fetch("integers", depth)
        elif self.chance(0.3):
            return self._measure(type, depth)
        elif has_storage and self.reads_its_stores and self.chance(0.6):
            return text(type, f"canvas.Read($).{'x' * type.size}", self._own_texel(depth))
        else:
            whole = self._fetch("naturals", depth)
        return self.components(type, whole)

    def components(self, type, whole, size=4):
        return text(type, f"$.{''.join(self.rng.choices('xyzw'[:size], k=type.size))}", whole)

    def _fetch(self, name, depth):
        picture, level = PICTURES[name], self.rng.randrange(LEVELS - 1)
        size = picture.size(level)
        type = vector(self.pick(I32, U32), len(size))
        index = self.formula(None, depth - 1, f"$ % {level + 1}", I32) if self.chance(0.5) else level
        return self.formula(None, depth, f"{name}.Fetch($ % {type}{size}, $)", type, index)

    def _measure(self, type, depth):
        name = self.pick(*FILTERED, "integers", *["given", "sink"] * (Trait.STORAGE in self.traits))
        picture = PICTURES[name]
        if picture.levels > 1 and Trait.LEVELS in self.traits and self.chance(0.3):
            return text(type, f"{type}({name}.Levels())")
        # lavapipe gives every invocation the size of the level that the first asks for.
        levels = [self.rng.randrange(LEVELS), f"args.{self.prefix}.f0 % {LEVELS}", ""]
        level = self.pick(*levels) if picture.levels > 1 else ""
        return self.components(type, text(None, f"{name}.Size($)", level), len(picture.size()))

    def _point(self, name, depth, shift=0.5):
        picture = PICTURES[name]
        template = f"({vector(F32, picture.axes)}($ % {SIDE}) + {shift}) / {SIDE}"
        point = self.formula(None, depth, template, vector(I32, picture.axes))
        return self.formula(None, depth - 1, f"vec3($, f32($ % {LAYERS}))", point, I32) if picture.is_arrayed else point

    def sample(self, name, method, *arguments):
        picture = PICTURES[name]
        offset = f", offset: ivec{picture.axes}{tuple(self.rng.randint(-2, 2) for _ in range(picture.axes))}"
        sampler = f"{SAMPLER}, " * (picture.kind == "sampled")
        template = f"{name}.{method}({sampler}{', '.join('$' * len(arguments))}{offset * self.chance(0.25)})"
        return text(None, template, *arguments)

    def comparison(self, method, point, depth):
        reference = self.formula(None, depth - 1, "(f32($ % 8) + 0.5) / 8", I32)
        return text(F32, "$", self.sample("depths", method, point, reference))

    def _at_level(self, depth):
        name = self.pick(*FILTERED)
        point = self._point(name, depth)
        return self.sample(name, "SampleLevel", point, text(None, "f32($)", self.index(LEVELS, depth)))

    def _by_gradients(self, depth):
        name = self.pick(*FILTERED)
        axes, point = PICTURES[name].axes, self._point(name, depth)
        gradients = [
            text(None, f"vec{axes}{tuple(int(axis == along) for axis in range(axes))} * f32(1 << $) / {SIDE}", level)
            for along, level in enumerate(text(None, "($)", self.index(LEVELS, depth)) for _ in "xy")
        ]
        return self.sample(name, "SampleGrad", point, *gradients)

    def _gather(self, depth):
        name = self.pick("colors", "apart", "layers")
        return self.sample(name, "Gather", self._point(name, depth, shift=1), self.rng.randrange(4))

    def _own_texel(self, depth):
        return self.formula(None, depth, "uvec2($ % 2, lane)", U32)

    def image_store(self):
        name = self.pick("canvas", "canvas", "sink")
        return statement(f"{name}.Write($, $);", self._own_texel(1), self.value(vector(PICTURES[name].scalar, 4), 2))
