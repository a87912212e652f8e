#if defined(SHC_TYPES_1) && !defined(SHC_TYPES_2)
#error "a header from an earlier shc has defined smaller types: make it again, or include it after this one"
#endif

/* Version 2 only adds to the ends of version 1's structs, so it serves a header of either. */
#ifndef SHC_TYPES_2
#define SHC_TYPES_1
#define SHC_TYPES_2

#ifdef __cplusplus
#define SHC_ASSERT(condition) static_assert(condition, #condition)
#else
#define SHC_ASSERT(condition) _Static_assert(condition, #condition)
#endif

#ifdef __GNUC__
#define SHC_FUNCTION static inline __attribute__((unused))
#else
#define SHC_FUNCTION static inline
#endif

/** Stands for no number. */
#define SHC_NONE 0xFFFFFFFFu

/** The code of one entry point for one target. */
typedef struct ShcFile {
    const char *entry_point;
    const char *stage;
    const char *target;
    /** What the code calls the entry point. */
    const char *emitted_name;
    /** Relative to the folder of the build's outputs. NULL from a pack. */
    const char *path;
    /** NULL unless it is embedded or from a pack. SPIR-V is aligned for words; text has a 0 after its `size` bytes. */
    const void *code;
    size_t size;
    /** From a pack, a digest of the code; else 0. */
    uint64_t digest;
} ShcFile;

typedef struct ShcBinding {
    const char *name;
    uint32_t set;
    uint32_t binding;
} ShcBinding;

/* In these, enums and flags have Vulkan's numbers. */

$records

typedef struct ShcVariant {
    size_t file_count;
    const ShcFile *files;
    size_t binding_count;
    const ShcBinding *bindings;
    /** NULL unless vulkan.h was included before this header. */
    const struct ShcVulkanVariant *vulkan;
    size_t resource_count;
    const ShcResource *resources;
    size_t entry_point_count;
    const ShcEntryPoint *entry_points;
} ShcVariant;

/** The first file for this target of the entry point of this name, or of this stage ("vert"); else NULL. */
SHC_FUNCTION const ShcFile *shc_file(const ShcVariant *variant, const char *entry_point, const char *target)
{
    for (size_t i = 0; i < variant->file_count; i++) {
        const ShcFile *file = &variant->files[i];
        bool is_wanted = !strcmp(file->entry_point, entry_point) || !strcmp(file->stage, entry_point);
        if (is_wanted && !strcmp(file->target, target))
            return file;
    }
    return NULL;
}

/** NULL if this variant has no such resource. */
SHC_FUNCTION const ShcBinding *shc_binding(const ShcVariant *variant, const char *name)
{
    for (size_t i = 0; i < variant->binding_count; i++)
        if (!strcmp(variant->bindings[i].name, name))
            return &variant->bindings[i];
    return NULL;
}

/** The first entry point of this name, or of this stage ("vert"); else NULL. */
SHC_FUNCTION const ShcEntryPoint *shc_entry_point(const ShcVariant *variant, const char *name)
{
    for (size_t i = 0; i < variant->entry_point_count; i++)
        if (!strcmp(variant->entry_points[i].name, name) || !strcmp(variant->entry_points[i].stage, name))
            return &variant->entry_points[i];
    return NULL;
}

/** Where a target has a resource, by a key of the reflection such as "slot" or "sampler_slot"; else NULL. */
SHC_FUNCTION const ShcSlot *shc_slot(const ShcVariant *variant, const char *name, const char *target, const char *key)
{
    for (size_t i = 0; i < variant->resource_count; i++) {
        const ShcResource *resource = &variant->resources[i];
        for (uint32_t n = 0; n < resource->target_slot_count && !strcmp(resource->name, name); n++) {
            const ShcSlot *slot = &resource->target_slots[n];
            if (!strcmp(slot->target, target) && !strcmp(slot->key, key))
                return slot;
        }
    }
    return NULL;
}

#endif
