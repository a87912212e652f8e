#include "gpu.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void gpu_check(VkResult result, const char *call)
{
    if (result < 0) {
        fprintf(stderr, "%s failed with %d\n", call, result);
        exit(EXIT_FAILURE);
    }
}

static uint32_t graphics_family(VkPhysicalDevice physical)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            return i;
    gpu_check(VK_ERROR_FEATURE_NOT_PRESENT, "finding a graphics queue");
    return 0;
}

static void start_recording(Gpu *gpu)
{
    CHECK(vkResetCommandPool(gpu->device, gpu->pool, 0));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(gpu->commands, &begin));
}

Gpu gpu_open(void)
{
    Gpu gpu = {0};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    CHECK(vkCreateInstance(&instance, NULL, &gpu.instance));
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(gpu.instance, &count, &gpu.physical));
    gpu_check(count ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED, "finding a device");

    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = graphics_family(gpu.physical),
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(gpu.physical, &features);
    VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .pEnabledFeatures = &features,
    };
    CHECK(vkCreateDevice(gpu.physical, &device, NULL, &gpu.device));
    vkGetDeviceQueue(gpu.device, queue.queueFamilyIndex, 0, &gpu.queue);

    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = queue.queueFamilyIndex};
    CHECK(vkCreateCommandPool(gpu.device, &pool, NULL, &gpu.pool));
    VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = gpu.pool, .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(gpu.device, &commands, &gpu.commands));
    start_recording(&gpu);
    return gpu;
}

/* Makes every write so far visible to all that follows, the host included. `image` may be NULL. */
static void barrier(Gpu *gpu, const Image *image, VkImageLayout from, VkImageLayout to)
{
    VkMemoryBarrier writes = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
    };
    VkImageMemoryBarrier change = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = writes.srcAccessMask,
        .dstAccessMask = writes.dstAccessMask,
        .oldLayout = from,
        .newLayout = to,
        .image = image ? image->handle : VK_NULL_HANDLE,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(
        gpu->commands, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &writes, 0, NULL, image != NULL, &change);
}

void gpu_run(Gpu *gpu)
{
    barrier(gpu, NULL, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_UNDEFINED);
    CHECK(vkEndCommandBuffer(gpu->commands));
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &gpu->commands};
    CHECK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(gpu->queue));
    start_recording(gpu);
}

void gpu_close(Gpu *gpu)
{
    vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
    for (int i = 0; i < gpu->buffer_count; i++) {
        vkDestroyBuffer(gpu->device, gpu->buffers[i].handle, NULL);
        vkFreeMemory(gpu->device, gpu->buffers[i].memory, NULL);
    }
    for (int i = 0; i < gpu->image_count; i++) {
        vkDestroyImageView(gpu->device, gpu->images[i].view, NULL);
        vkDestroyImage(gpu->device, gpu->images[i].handle, NULL);
        vkFreeMemory(gpu->device, gpu->images[i].memory, NULL);
    }
    vkDestroyDevice(gpu->device, NULL);
    vkDestroyInstance(gpu->instance, NULL);
}

static VkDeviceMemory allocate(Gpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags wanted)
{
    VkPhysicalDeviceMemoryProperties offer;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &offer);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    /* Vulkan promises a type for each of the two kinds that this file asks for. */
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1)
           || (offer.memoryTypes[info.memoryTypeIndex].propertyFlags & wanted) != wanted)
        info.memoryTypeIndex++;
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
    return memory;
}

Buffer gpu_buffer(Gpu *gpu, VkBufferUsageFlags usage, const void *data, size_t size)
{
    assert(gpu->buffer_count < GPU_MOST_OBJECTS);
    Buffer buffer;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &needs);
    buffer.memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(gpu->device, buffer.handle, buffer.memory, 0));
    CHECK(vkMapMemory(gpu->device, buffer.memory, 0, size, 0, &buffer.bytes));
    if (data)
        memcpy(buffer.bytes, data, size);
    return gpu->buffers[gpu->buffer_count++] = buffer;
}

Image gpu_image(Gpu *gpu, VkFormat format, VkImageUsageFlags usage, VkExtent2D extent)
{
    assert(gpu->image_count < GPU_MOST_OBJECTS);
    Image image = {.extent = extent};
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {extent.width, extent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage,
    };
    CHECK(vkCreateImage(gpu->device, &info, NULL, &image.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image.handle, &needs);
    image.memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CHECK(vkBindImageMemory(gpu->device, image.handle, image.memory, 0));

    int is_depth = usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image.handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    CHECK(vkCreateImageView(gpu->device, &view, NULL, &image.view));
    return gpu->images[gpu->image_count++] = image;
}

static VkBufferImageCopy whole(Image image)
{
    return (VkBufferImageCopy){
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {image.extent.width, image.extent.height, 1},
    };
}

Image gpu_texture(Gpu *gpu, const void *texels, VkExtent2D extent)
{
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    Image image = gpu_image(gpu, VK_FORMAT_R8G8B8A8_UNORM, usage, extent);
    Buffer staging = gpu_buffer(gpu, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, texels, 4 * extent.width * extent.height);
    VkBufferImageCopy region = whole(image);
    barrier(gpu, &image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(
        gpu->commands, staging.handle, image.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
    barrier(gpu, &image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return image;
}

void gpu_copy(Gpu *gpu, Image image, Buffer copy)
{
    VkBufferImageCopy region = whole(image);
    barrier(gpu, NULL, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_UNDEFINED);
    vkCmdCopyImageToBuffer(gpu->commands, image.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, copy.handle, 1, &region);
}

const unsigned char *gpu_read(Gpu *gpu, Image image)
{
    Buffer copy = gpu_buffer(gpu, VK_BUFFER_USAGE_TRANSFER_DST_BIT, NULL, 4 * image.extent.width * image.extent.height);
    gpu_copy(gpu, image, copy);
    return copy.bytes;
}
