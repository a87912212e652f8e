/* Prints all that a variant points at, Vulkan's structures too. Include it after shaders.h. */
#include <stdio.h>

static FILE *out;

/* The words of a struct from one of its fields to its end, or to another field. They hold no pointer and no padding. */
#define WORDS(item, first, last) words(&(item)->first, (const char *)(&(item)->last + 1) - (const char *)&(item)->first)
#define EACH(count) for (size_t i = 0; i < (count); i++)

static void words(const void *start, size_t bytes)
{
    EACH(bytes / 4) {
        uint32_t word;
        memcpy(&word, (const char *)start + 4 * i, 4);
        fprintf(out, "%x ", word);
    }
}

static void walk_code(const void *code, size_t size)
{
    uint32_t sum = 0;
    EACH(size) sum = sum * 31 + ((const unsigned char *)code)[i];
    fprintf(out, "code %zu %x\n", size, sum);
}

static void walk_resource(const ShcResource *resource)
{
    fprintf(out, "resource %s %s ", resource->name, resource->kind);
    WORDS(resource, set, used);
    EACH(resource->target_slot_count) {
        const ShcSlot *slot = &resource->target_slots[i];
        fprintf(out, "%s.%s=%u%s ", slot->target, slot->key, slot->number, slot->text);
    }
}

static void walk_entry_point(const ShcEntryPoint *entry)
{
    fprintf(out, "\nentry point %s %s %s ", entry->name, entry->stage, entry->vulkan_name);
    WORDS(entry, vulkan_stage, readwrite_storage_buffers);
    EACH(entry->vertex_buffer_count) {
        fputs(entry->vertex_buffers[i].name, out);
        WORDS(&entry->vertex_buffers[i], binding, divisor);
    }
    EACH(entry->attribute_count) {
        const ShcAttribute *attribute = &entry->attributes[i];
        fprintf(out, "%s %s %u %u ", attribute->name, attribute->format, attribute->vulkan_format, attribute->used);
        WORDS(attribute, location, offset);
    }
    words(entry->states, entry->state_count * sizeof *entry->states);
    words(entry->attachments, entry->attachment_count * sizeof *entry->attachments);
}

static void walk_vertex_input(const VkPipelineVertexInputStateCreateInfo *input)
{
    words(input->pVertexBindingDescriptions, input->vertexBindingDescriptionCount * 12);
    words(input->pVertexAttributeDescriptions, input->vertexAttributeDescriptionCount * 16);
    const VkPipelineVertexInputDivisorStateCreateInfoEXT *next =
        (const VkPipelineVertexInputDivisorStateCreateInfoEXT *)input->pNext;
    if (next) {
        fprintf(out, "divisors %u ", *(const uint32_t *)next);
        words(next->pVertexBindingDivisors, next->vertexBindingDivisorCount * 8);
    }
}

#define STATE(field, last)                                                                                             \
    if (entry->field) {                                                                                                \
        fprintf(out, "\n" #field " %u ", (unsigned)entry->field->sType);                                               \
        WORDS(entry->field, flags, last);                                                                              \
    }

static void walk_vulkan_entry_point(const ShcVulkanEntryPoint *entry)
{
    fprintf(out, "\nvulkan %s ", entry->name);
    words(&entry->stage, 4);
    walk_code(entry->code, entry->size);
    STATE(input_assembly, primitiveRestartEnable)
    STATE(rasterization, lineWidth)
    STATE(depth_stencil, maxDepthBounds)
    STATE(tessellation, patchControlPoints)
    STATE(multisample, minSampleShading)
    if (entry->multisample)
        WORDS(entry->multisample, alphaToCoverageEnable, alphaToOneEnable);
    STATE(vertex_input, vertexBindingDescriptionCount)
    if (entry->vertex_input)
        walk_vertex_input(entry->vertex_input);
    STATE(used_vertex_input, vertexBindingDescriptionCount)
    if (entry->used_vertex_input)
        walk_vertex_input(entry->used_vertex_input);
    STATE(color_blend, attachmentCount)
    if (entry->color_blend)
        words(entry->color_blend->pAttachments, entry->color_blend->attachmentCount * 32);
}

static void walk_set(const VkDescriptorSetLayoutCreateInfo *set)
{
    fprintf(out, "\nset %u %u ", (unsigned)set->sType, set->flags);
    EACH(set->bindingCount) WORDS(&set->pBindings[i], binding, stageFlags);
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *next =
        (const VkDescriptorSetLayoutBindingFlagsCreateInfo *)set->pNext;
    if (next) {
        fprintf(out, "flags %u ", (unsigned)next->sType);
        words(next->pBindingFlags, next->bindingCount * 4);
    }
}

static void walk(const ShcVariant *variant)
{
    EACH(variant->file_count) {
        const ShcFile *file = &variant->files[i];
        fprintf(out, "file %s %s %s %s ", file->entry_point, file->stage, file->target, file->emitted_name);
        walk_code(file->code, file->size);
        if (strcmp(file->target, "spv"))
            fprintf(out, "text %zu\n", strlen((const char *)file->code));
    }
    EACH(variant->binding_count)
        fprintf(out, "binding %s %u %u\n", variant->bindings[i].name, variant->bindings[i].set, variant->bindings[i].binding);
    EACH(variant->resource_count) walk_resource(&variant->resources[i]);
    EACH(variant->entry_point_count) walk_entry_point(&variant->entry_points[i]);
    const ShcVulkanVariant *vulkan = variant->vulkan;
    if (vulkan) {
        EACH(vulkan->entry_point_count) walk_vulkan_entry_point(&vulkan->entry_points[i]);
        EACH(vulkan->set_count) walk_set(&vulkan->sets[i]);
        fprintf(out, "\npush constants ");
        words(vulkan->push_constant_ranges, vulkan->push_constant_range_count * 12);
    }
    fprintf(out, "\n\n");
}
