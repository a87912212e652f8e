/* Just enough Vulkan to record commands and run them. Nothing here knows of any shader. */
#ifndef GPU_H
#define GPU_H

#include <vulkan/vulkan.h>

/* Ends the program if a call fails. */
#define CHECK(call) gpu_check(call, #call)
void gpu_check(VkResult result, const char *call);

enum { GPU_MOST_OBJECTS = 32 };

typedef struct Buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *bytes;
} Buffer;

typedef struct Image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
    VkExtent2D extent;
} Image;

/* Owns its buffers and images. */
typedef struct Gpu {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    Buffer buffers[GPU_MOST_OBJECTS];
    Image images[GPU_MOST_OBJECTS];
    int buffer_count, image_count;
} Gpu;

/* Opens the first device with all its core features, and starts recording. */
Gpu gpu_open(void);
/* Runs what was recorded, waits, and starts recording again. */
void gpu_run(Gpu *gpu);
void gpu_close(Gpu *gpu);

/* One that the host sees. `data` may be NULL. */
Buffer gpu_buffer(Gpu *gpu, VkBufferUsageFlags usage, const void *data, size_t size);
Image gpu_image(Gpu *gpu, VkFormat format, VkImageUsageFlags usage, VkExtent2D extent);
/* From RGBA bytes, ready to be sampled. */
Image gpu_texture(Gpu *gpu, const void *texels, VkExtent2D extent);
/* Copies the RGBA bytes of an image that a render pass left as a transfer source. They are there after `gpu_run`. */
void gpu_copy(Gpu *gpu, Image image, Buffer copy);
/* The same, into a new buffer. */
const unsigned char *gpu_read(Gpu *gpu, Image image);

#endif
