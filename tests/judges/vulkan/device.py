"""The device, and the lifetime of the objects made on it.

The `vulkan` package keeps what a struct points to alive only as long as that Python struct, and putting a struct in
a list argument copies it. So a struct that holds pointers needs a name until the call that reads it has returned.
"""

import functools
from contextlib import ExitStack
from typing import NamedTuple

import vulkan as vk

from . import validation
from .features import Features

# The package gives this struct another structure type than vulkan_core.h does, and the driver would skip it.
DivisorState = functools.partial(vk.VkPipelineVertexInputDivisorStateCreateInfoKHR, sType=1000190001)

# The package has no value for these constants, or a wrong one.
CORRECTIONS = {
    "VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT": 0x20000,
    "VK_INDEX_TYPE_NONE_KHR": 1000165000,
    "VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT": 0x2,
    "VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR": 1000165000,
}

# Lavapipe has one queue family and one memory type, which the host sees coherently.
QUEUE_FAMILY = 0
MEMORY_TYPE = 0


class Device(NamedTuple):
    handle: object
    queue: object


def constant(group, word):
    """Vulkan's constant for a lower-case word: `constant("BLEND_OP", "add")` is VK_BLEND_OP_ADD."""
    name = f"VK_{group}_{word.upper()}"
    return CORRECTIONS.get(name) or getattr(vk, name)


@functools.cache
def device(validate):
    """The CPU device, with every feature that it offers. With the validation layer, it is a second one."""
    physical = _find_cpu_device(validate)
    features = Features(physical)
    queues = [vk.VkDeviceQueueCreateInfo(queueFamilyIndex=QUEUE_FAMILY, pQueuePriorities=[1.0])]
    info = vk.VkDeviceCreateInfo(
        pNext=features.chain, pQueueCreateInfos=queues, ppEnabledExtensionNames=features.extensions
    )
    handle = vk.vkCreateDevice(physical, info, None)
    return Device(handle, vk.vkGetDeviceQueue(handle, QUEUE_FAMILY, 0))


def _find_cpu_device(validate):
    missing = "no Vulkan device runs on the CPU: VK_ICD_FILENAMES must be unset, or name a build of lavapipe"
    application = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 4, 0))
    try:
        if validate:
            instance = validation.create_instance(application)
        else:
            instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(pApplicationInfo=application), None)
        candidates = vk.vkEnumeratePhysicalDevices(instance)
    except vk.VkError as error:
        raise RuntimeError(missing) from error
    for physical in candidates:
        if vk.vkGetPhysicalDeviceProperties(physical).deviceType == vk.VK_PHYSICAL_DEVICE_TYPE_CPU:
            return physical
    raise RuntimeError(missing)


def _by_address(value):
    is_struct = isinstance(value, vk.ffi.CData) and vk.ffi.typeof(value).kind == "struct"
    return vk.ffi.addressof(value) if is_struct else value


class Job(ExitStack):
    """One command buffer and the objects that it uses, all freed when the `with` block ends."""

    def __init__(self, validate=False):
        super().__init__()
        self.device, self._queue = device(bool(validate))
        self.callback(validation.check)
        self._made = {}
        self._readers = []
        pool = self.create("CommandPool", queueFamilyIndex=QUEUE_FAMILY)
        info = vk.VkCommandBufferAllocateInfo(commandPool=pool, commandBufferCount=1)
        self.commands = vk.vkAllocateCommandBuffers(self.device, info)[0]
        vk.vkBeginCommandBuffer(self.commands, vk.VkCommandBufferBeginInfo())

    def create(self, kind, **fields):
        """Make a Vk<kind> from the fields of its create info."""
        handle = getattr(vk, f"vkCreate{kind}")(self.device, getattr(vk, f"Vk{kind}CreateInfo")(**fields), None)
        self.callback(getattr(vk, f"vkDestroy{kind}"), self.device, handle, None)
        return handle

    def call(self, name, *arguments):
        """Call a function of the device as C would, with structs by address. The package's wrappers lose results."""
        function = vk.ffi.cast(f"PFN_{name}", vk.lib.vkGetDeviceProcAddr(self.device, name.encode()))
        assert function, f"the driver has no {name}"
        return function(*map(_by_address, arguments))

    def check(self, result):
        assert result == vk.VK_SUCCESS, f"the driver answers with VkResult {result}"

    def has_made(self, resource):
        return id(resource) in self._made

    def once(self, resource, make):
        """What `make(job)` gave when it was first called for this resource."""
        if not self.has_made(resource):
            self._made[id(resource)] = resource, make(self)  # keeps the id taken
        return self._made[id(resource)][1]

    def bind_pipeline(self, kind, **fields):
        """Make and bind a "Compute" or "Graphics" pipeline."""
        info = getattr(vk, f"Vk{kind}PipelineCreateInfo")(**fields)
        pipeline = getattr(vk, f"vkCreate{kind}Pipelines")(self.device, None, 1, [info], None)[0]
        self.callback(vk.vkDestroyPipeline, self.device, pipeline, None)
        vk.vkCmdBindPipeline(self.commands, constant("PIPELINE_BIND_POINT", kind), pipeline)

    def allocate(self, kind, handle):
        """Give a "Buffer" or an "Image" its own memory."""
        size = getattr(vk, f"vkGet{kind}MemoryRequirements")(self.device, handle).size
        flags = vk.VkMemoryAllocateFlagsInfo(flags=constant("MEMORY_ALLOCATE", "device_address_bit"))
        info = vk.VkMemoryAllocateInfo(pNext=flags, allocationSize=size, memoryTypeIndex=MEMORY_TYPE)
        memory = vk.vkAllocateMemory(self.device, info, None)
        self.callback(vk.vkFreeMemory, self.device, memory, None)
        getattr(vk, f"vkBind{kind}Memory")(self.device, handle, memory, 0)
        return memory

    def buffer(self, data, usage):
        """Make a buffer that holds `data`; return it and its mapped memory."""
        data = data or bytes(4)  # Vulkan has no empty buffers
        buffer = self.create(
            "Buffer", size=len(data), usage=usage | constant("BUFFER_USAGE", "shader_device_address_bit")
        )
        mapped = vk.vkMapMemory(self.device, self.allocate("Buffer", buffer), 0, len(data), 0)
        mapped[:] = data
        return buffer, mapped

    def address(self, buffer):
        return self.call("vkGetBufferDeviceAddress", self.device, vk.VkBufferDeviceAddressInfo(buffer=buffer))

    def barrier(self, *image_barriers):
        """Make every write so far visible to every later command, and to the host."""
        everything = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | vk.VK_PIPELINE_STAGE_HOST_BIT
        writes = vk.VkMemoryBarrier(
            srcAccessMask=vk.VK_ACCESS_MEMORY_WRITE_BIT,
            dstAccessMask=vk.VK_ACCESS_MEMORY_READ_BIT | vk.VK_ACCESS_MEMORY_WRITE_BIT,
        )
        images = (len(image_barriers), list(image_barriers) or None)
        vk.vkCmdPipelineBarrier(self.commands, everything, everything, 0, 1, [writes], 0, None, *images)

    def when_done(self, reader):
        """Call `reader` once the commands have run, while the memory is still mapped."""
        self._readers.append(reader)

    def run(self):
        validation.check()
        self.barrier()
        vk.vkEndCommandBuffer(self.commands)
        submit = vk.VkSubmitInfo(pCommandBuffers=[self.commands])
        vk.vkQueueSubmit(self._queue, 1, [submit], None)
        vk.vkQueueWaitIdle(self._queue)
        for reader in self._readers:
            reader()
