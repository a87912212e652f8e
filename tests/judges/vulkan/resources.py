"""What a shader can be given: buffers, texel buffers, images and samplers."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np
import vulkan as vk

from .device import constant
from .formats import FORMATS, format_for
from .images import LAYOUT, SHAPES, DeviceImage
from .worker import Writable


class Descriptor(NamedTuple):
    """A resource on the device, as its `describe` method returns it."""

    type: int
    info: object
    read_back: object = None  # called after the shader's commands, to fetch what they wrote
    attachment: tuple | None = None  # of an input attachment: its index and its `DeviceImage`


def to_bytes(data):
    """The bytes of a bytes-like object or a numpy array."""
    return memoryview(data).tobytes()


class Address(NamedTuple):
    """The device address of a byte of a `Buffer`, by default the one that holds the address; or that of a `Scene`."""

    target: object = None
    offset: int = 0


@attrs.define(eq=False)
class Buffer(Writable):
    """A "storage" or "uniform" buffer. After a run, `data` holds the bytes that the shader left.

    `addresses` maps an offset in `data` to the `Address` whose 8 bytes are put there before each run. A buffer that is
    pointed to need not be bound, and is read back too. `address` is where this buffer lay in the last run.
    """

    data: bytes = attrs.field(converter=to_bytes)
    kind: str = "storage"
    addresses: dict[int, Address] = attrs.field(factory=dict, repr=False)
    address: int | None = attrs.field(default=None, init=False)
    RESULTS = ("data", "address")

    @property
    def wants_validation(self):
        return bool(self.addresses)

    def describe(self, job):
        buffer, mapped = self._place(job)
        info = vk.VkDescriptorBufferInfo(buffer, 0, len(mapped))
        return Descriptor(constant("DESCRIPTOR_TYPE", f"{self.kind}_buffer"), info)

    def device_address(self, job):
        buffer, _ = self._place(job)
        return job.address(buffer)

    def _place(self, job):
        is_new = not job.has_made(self)
        buffer, mapped = job.once(self, self._allocate)
        if is_new and self.addresses:  # only now, since buffers may point to each other
            mapped[:] = inline_bytes(job, self)
        return buffer, mapped

    def _allocate(self, job):
        usage = constant("BUFFER_USAGE", f"{self.kind}_buffer_bit") | vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
        buffer, mapped = job.buffer(self.data, usage)
        self.address = job.address(buffer)
        job.when_done(lambda: setattr(self, "data", mapped[: len(self.data)]))
        return buffer, mapped


def inline_bytes(job, source):
    """The bytes for push constants or a shader record, which are given as a `Buffer` if they hold addresses."""
    if not isinstance(source, Buffer):
        return to_bytes(source)
    data = bytearray(source.data)
    for at, (target, offset) in source.addresses.items():
        struct.pack_into("<Q", data, at, (target or source).device_address(job) + offset)
    return bytes(data)


@attrs.define(eq=False)
class TexelBuffer(Writable):
    """A "uniform" texel buffer, or a "storage" one, whose `data` a run updates. Texels are given as for `Image`."""

    data: np.ndarray = attrs.field(converter=np.asarray)
    format: str | None = None
    kind: str = "uniform"
    wants_validation = True

    def describe(self, job):
        format = FORMATS[self.format or format_for(self.data.dtype, self.data[0].size)]
        if self.data[0].size != format.channels:
            raise ValueError(f"{self.format} has {format.channels} channels, not {self.data[0].size}")
        stored = _as_stored(self.data, format)
        buffer, mapped = job.buffer(stored.tobytes(), constant("BUFFER_USAGE", f"{self.kind}_texel_buffer_bit"))
        view = job.create("BufferView", buffer=buffer, format=format.vulkan, range=stored.nbytes)
        if self.kind == "storage":
            job.when_done(lambda: setattr(self, "data", np.frombuffer(mapped[:], stored.dtype).reshape(stored.shape)))
        return Descriptor(constant("DESCRIPTOR_TYPE", f"{self.kind}_texel_buffer"), view)


@attrs.frozen
class Sampler:
    """`filter` is "nearest" or "linear", between mip levels too. `compare` and `address` take Vulkan's words."""

    filter: str = "nearest"
    compare: str | None = None
    address: str = "clamp_to_edge"

    def create(self, job):
        return job.create(
            "Sampler",
            magFilter=constant("FILTER", self.filter),
            minFilter=constant("FILTER", self.filter),
            mipmapMode=constant("SAMPLER_MIPMAP_MODE", self.filter),
            compareEnable=self.compare is not None,
            compareOp=compare_op(self.compare or "never"),
            maxLod=vk.VK_LOD_CLAMP_NONE,
            **{f"addressMode{axis}": constant("SAMPLER_ADDRESS_MODE", self.address) for axis in "UVW"},
        )

    def describe(self, job):
        return Descriptor(vk.VK_DESCRIPTOR_TYPE_SAMPLER, vk.VkDescriptorImageInfo(sampler=self.create(job)))


def compare_op(word):
    """Takes both `less_or_equal`, as Vulkan has it, and `less_equal`, as SL has it."""
    return constant("COMPARE_OP", {"less_equal": "less_or_equal", "greater_equal": "greater_or_equal"}.get(word, word))


IMAGE_KINDS = {
    "combined": (vk.VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, vk.VK_IMAGE_USAGE_SAMPLED_BIT),
    "sampled": (vk.VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, vk.VK_IMAGE_USAGE_SAMPLED_BIT),
    "storage": (vk.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, vk.VK_IMAGE_USAGE_STORAGE_BIT),
    "input": (vk.VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, vk.VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT),
}


@attrs.define(eq=False)
class Image(Writable):
    """A "combined" image and sampler, a "sampled" image, or a "storage" image, whose `data` a run updates.

    `shape` is a key of `SHAPES`. The axes of `data` are layer, z, y, x and channel, without those that the shape
    lacks; a single channel needs no axis, and each cube is six layers. `format` is a key of `FORMATS`, by default the
    32-bit one that fits `data`. Texels are given as stored, so `rgba8` takes 0 to 255. `mips` are levels 1 and up.

    An "input" image is the draw's input attachment of `attachment_index`, and has the size of its targets.
    """

    data: np.ndarray = attrs.field(converter=np.asarray)
    shape: str = "2D"
    format: str | None = None
    kind: str = "combined"
    sampler: Sampler = attrs.Factory(Sampler)
    mips: Sequence[np.ndarray] = ()
    _samples: int = 1
    attachment_index: int = 0

    @property
    def wants_validation(self):
        return self.kind == "input"

    @classmethod
    def multisample(cls, value, size=(4, 4), format=None, kind="combined"):
        """A 2D image of `size` (width, height) with four samples a texel, all equal to `value`."""
        width, height = size
        return cls(np.broadcast_to(value, (height, width, *np.shape(value))), "2D", format, kind, samples=4)

    def describe(self, job):
        shape = SHAPES[self.shape]
        rank = shape.layered + shape.dimensions
        if self.data.ndim not in (rank, rank + 1):
            raise ValueError(f"a {self.shape} image has {rank} axes before its channels, not {self.data.shape}")
        channels = self.data.shape[rank] if self.data.ndim > rank else 1
        format = FORMATS[self.format or format_for(self.data.dtype, channels)]
        descriptor_type, usage = IMAGE_KINDS[self.kind]

        image = DeviceImage(job, format, shape, self.data.shape[:rank], usage, 1 + len(self.mips), self._samples)
        if self._samples > 1:
            image.clear(self.data[0, 0])  # nothing can be copied into a multisample image
        else:
            for level, texels in enumerate([self.data, *self.mips]):
                image.upload(level, _as_stored(np.asarray(texels), format))

        def read_back():
            self.data = image.download().reshape(self.data.shape)

        sampler = self.sampler.create(job) if self.kind == "combined" else None
        info = vk.VkDescriptorImageInfo(sampler, image.view, LAYOUT)
        attachment = (self.attachment_index, image) if self.kind == "input" else None
        return Descriptor(descriptor_type, info, read_back if self.kind == "storage" else None, attachment)


def _as_stored(texels, format):
    stored = texels.astype(format.dtype)
    if stored.dtype.kind != "f" and not np.array_equal(stored, texels):
        raise ValueError(f"the texels do not fit the format, which stores {stored.dtype}")
    return stored
