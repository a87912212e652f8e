"""Images on the device. They stay in the general layout, which serves every use."""

from typing import NamedTuple

import numpy as np
import vulkan as vk

LAYOUT = vk.VK_IMAGE_LAYOUT_GENERAL


class Shape(NamedTuple):
    view_type: int
    dimensions: int
    layered: bool = False
    flags: int = 0


SHAPES = {
    "1D": Shape(vk.VK_IMAGE_VIEW_TYPE_1D, 1),
    "1D_array": Shape(vk.VK_IMAGE_VIEW_TYPE_1D_ARRAY, 1, True),
    "2D": Shape(vk.VK_IMAGE_VIEW_TYPE_2D, 2),
    "2D_array": Shape(vk.VK_IMAGE_VIEW_TYPE_2D_ARRAY, 2, True),
    "3D": Shape(vk.VK_IMAGE_VIEW_TYPE_3D, 3),
    "cube": Shape(vk.VK_IMAGE_VIEW_TYPE_CUBE, 2, True, vk.VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT),
    "cube_array": Shape(vk.VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, 2, True, vk.VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT),
}


class DeviceImage:
    """An image and its view. `axes` is the size in numpy's order: layers, depth, height, width, as the shape has."""

    def __init__(self, job, format, shape, axes, usage, levels=1, samples=1):
        self.job, self.format, self.shape, self.axes = job, format, shape, tuple(axes)
        self.samples = samples
        self.layers = axes[0] if shape.layered else 1
        self.handle = job.create(
            "Image",
            flags=shape.flags,
            imageType=(vk.VK_IMAGE_TYPE_1D, vk.VK_IMAGE_TYPE_2D, vk.VK_IMAGE_TYPE_3D)[shape.dimensions - 1],
            format=format.vulkan,
            extent=self._extent(0),
            mipLevels=levels,
            arrayLayers=self.layers,
            samples=samples,
            usage=usage | vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        )
        job.allocate("Image", self.handle)
        self._whole = vk.VkImageSubresourceRange(format.aspect, 0, levels, 0, self.layers)
        self.view = job.create(
            "ImageView", image=self.handle, viewType=shape.view_type, format=format.vulkan, subresourceRange=self._whole
        )
        job.barrier(vk.VkImageMemoryBarrier(newLayout=LAYOUT, image=self.handle, subresourceRange=self._whole))

    def upload(self, level, texels):
        needed = (*self._level_axes(level), self.format.channels)
        if needed not in (texels.shape, (*texels.shape, 1)):
            raise ValueError(f"level {level} needs the shape {needed}, not {texels.shape}")
        buffer, _ = self.job.buffer(texels.tobytes(), vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT)
        vk.vkCmdCopyBufferToImage(self.job.commands, buffer, self.handle, LAYOUT, 1, [self._region(level)])

    def clear(self, value, stencil=0):
        """Set every sample to `value`: up to four channels, or one number for all of them."""
        if self.format.is_depth:
            depth = vk.VkClearDepthStencilValue(depth=float(value), stencil=stencil)
            vk.vkCmdClearDepthStencilImage(self.job.commands, self.handle, LAYOUT, depth, 1, [self._whole])
        else:
            channels = np.resize(value, 4).astype(self.format.clear_as).tolist()
            color = vk.VkClearColorValue(**{self.format.clear_as: channels})
            vk.vkCmdClearColorImage(self.job.commands, self.handle, LAYOUT, color, 1, [self._whole])

    def resolved(self):
        """A new image with the mean of each texel's samples."""
        single = DeviceImage(self.job, self.format, self.shape, self.axes, vk.VK_IMAGE_USAGE_SAMPLED_BIT)
        layers = self._subresource(0)
        region = vk.VkImageResolve(srcSubresource=layers, dstSubresource=layers, extent=self._extent(0))
        vk.vkCmdResolveImage(self.job.commands, self.handle, LAYOUT, single.handle, LAYOUT, 1, [region])
        return single

    def download(self, stencil=False):
        """An array, channels last, that holds level 0 once the job has run; or its stencil values."""
        texels = np.zeros((*self.axes, self.format.channels), np.uint8 if stencil else self.format.dtype)
        region = self._region(0)
        region.imageSubresource.aspectMask &= (
            vk.VK_IMAGE_ASPECT_STENCIL_BIT if stencil else ~vk.VK_IMAGE_ASPECT_STENCIL_BIT
        )
        buffer, mapped = self.job.buffer(texels.tobytes(), vk.VK_BUFFER_USAGE_TRANSFER_DST_BIT)
        self.job.barrier()
        vk.vkCmdCopyImageToBuffer(self.job.commands, self.handle, LAYOUT, buffer, 1, [region])
        self.job.when_done(lambda: np.copyto(texels, np.frombuffer(mapped[:], texels.dtype).reshape(texels.shape)))
        return texels

    def _level_axes(self, level):
        split = int(self.shape.layered)
        return (*self.axes[:split], *(max(1, size >> level) for size in self.axes[split:]))

    def _extent(self, level):
        sizes = self._level_axes(level)[::-1][: self.shape.dimensions]
        return vk.VkExtent3D(*(*sizes, 1, 1)[:3])

    def _subresource(self, level):
        return vk.VkImageSubresourceLayers(self.format.aspect, level, 0, self.layers)

    def _region(self, level):
        return vk.VkBufferImageCopy(imageSubresource=self._subresource(level), imageExtent=self._extent(level))
