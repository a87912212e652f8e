#ifndef SHC_PACK_1
#define SHC_PACK_1

typedef enum ShcPackStatus {
    SHC_PACK_OK,
    SHC_PACK_NOT_A_PACK,
    SHC_PACK_OTHER_VERSION,
    SHC_PACK_DAMAGED,
    /** Its bytes must start at a multiple of 4, since SPIR-V is used in place. */
    SHC_PACK_MISALIGNED,
    SHC_PACK_NO_SUCH_SHADER,
    SHC_PACK_NO_SUCH_VARIANT,
    /** The variant needs a greater SHC_PACK_ROOM. */
    SHC_PACK_NO_ROOM
} ShcPackStatus;

/** Refers to the bytes that it was opened from. They must stay, unchanged, while it or a variant of it is in use. */
typedef struct ShcPack {
    const unsigned char *bytes;
    uint32_t size;
    uint32_t shader_count;
} ShcPack;

/** Holds the structures of one variant. They point at each other, so it cannot be moved. */
typedef struct ShcPackRoom {
    /** Why `shc_pack_find` gave NULL. */
    ShcPackStatus status;
    size_t used;
    union {
        unsigned char bytes[SHC_PACK_ROOM];
        uint64_t aligned_for_numbers;
        void *aligned_for_pointers;
    } memory;
} ShcPackRoom;

SHC_FUNCTION const char *shc_pack_message(ShcPackStatus status)
{
    switch (status) {
    case SHC_PACK_OK: return "no error";
    case SHC_PACK_NOT_A_PACK: return "it is not a pack";
    case SHC_PACK_OTHER_VERSION: return "the pack has another version of the format";
    case SHC_PACK_DAMAGED: return "the pack is damaged";
    case SHC_PACK_MISALIGNED: return "the pack's bytes are not aligned for words";
    case SHC_PACK_NO_SUCH_SHADER: return "the pack has no such shader";
    case SHC_PACK_NO_SUCH_VARIANT: return "the pack has no such variant";
    case SHC_PACK_NO_ROOM: return "the variant needs a greater SHC_PACK_ROOM";
    }
    return "an unknown error";
}

$constants

/* The part of a pack for one shader. */
typedef struct ShcSection {
    const unsigned char *pack;
    const unsigned char *rows[SHC_TABLE_COUNT];
    uint32_t counts[SHC_TABLE_COUNT];
    const char *strings;
    uint32_t string_bytes;
} ShcSection;

SHC_FUNCTION uint32_t shc_word(const unsigned char *words, size_t index)
{
    const unsigned char *at = words + 4 * index;
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

SHC_FUNCTION uint64_t shc_long_word(const unsigned char *words, size_t index)
{
    return (uint64_t)shc_word(words, index + 1) << 32 | shc_word(words, index);
}

SHC_FUNCTION float shc_float(const unsigned char *words, size_t index)
{
    uint32_t bits = shc_word(words, index);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A letter for each word of a table's rows: `n` a number, `t` a string, `c` code, and for the start of a run the
 * letter of its table, from `A`. */
SHC_FUNCTION const char *shc_shape(int table)
{
    static const char *const shapes[SHC_TABLE_COUNT] = {
$shapes
    };
    return shapes[table];
}

SHC_FUNCTION const unsigned char *shc_row(const ShcSection *section, int table, uint32_t index)
{
    return section->rows[table] + 4 * strlen(shc_shape(table)) * index;
}

SHC_FUNCTION uint64_t shc_key_of_row(const ShcSection *section, uint32_t index)
{
    return shc_long_word(shc_row(section, SHC_TABLE_VARIANT, index), 0);
}

SHC_FUNCTION const unsigned char *shc_directory_row(const ShcPack *pack, uint32_t shader)
{
    return pack->bytes + SHC_HEADER_BYTES + (size_t)SHC_DIRECTORY_ROW_BYTES * shader;
}

/* False unless the section is within the pack, and its tables and strings fill it. */
SHC_FUNCTION bool shc_section(const ShcPack *pack, uint32_t shader, ShcSection *section)
{
    const unsigned char *row = shc_directory_row(pack, shader);
    uint64_t start = shc_word(row, 0), end = start + shc_word(row, 1), at = start + 4 * (SHC_TABLE_COUNT + 1);
    if (at > end || end > pack->size)
        return false;
    section->pack = pack->bytes;
    for (int table = 0; table < SHC_TABLE_COUNT; table++) {
        section->rows[table] = pack->bytes + at;
        section->counts[table] = shc_word(pack->bytes + start, (size_t)table);
        at += (uint64_t)section->counts[table] * 4 * strlen(shc_shape(table));
        if (at >= end)
            return false;
    }
    section->strings = (const char *)pack->bytes + at;
    section->string_bytes = shc_word(pack->bytes + start, SHC_TABLE_COUNT);
    return at + section->string_bytes == end && pack->bytes[end - 1] == 0;
}

SHC_FUNCTION bool shc_word_is_sound(const ShcSection *section, const unsigned char *row, size_t index, char letter)
{
    uint64_t word = shc_word(row, index);
    switch (letter) {
    case 'n': return true;
    case 't': return word < section->string_bytes;
    case 'c': return word < section->counts[SHC_TABLE_OUTPUT];
    default: return word + shc_word(row, index + 1) <= section->counts[letter - 'A'];
    }
}

/* Whether all that its rows refer to is there, and its keys rise. */
SHC_FUNCTION bool shc_section_is_sound(const ShcSection *section, uint32_t pack_size)
{
    for (int table = 0; table < SHC_TABLE_COUNT; table++) {
        const char *shape = shc_shape(table);
        for (uint32_t i = 0; i < section->counts[table]; i++) {
            const unsigned char *row = shc_row(section, table, i);
            for (size_t index = 0; shape[index]; index++)
                if (!shc_word_is_sound(section, row, index, shape[index]))
                    return false;
        }
    }
    for (uint32_t i = 0; i < section->counts[SHC_TABLE_OUTPUT]; i++) {
        const unsigned char *row = shc_row(section, SHC_TABLE_OUTPUT, i);
        uint64_t start = shc_word(row, 0), end = start + shc_word(row, 1);
        if (start % 16 || end >= pack_size || section->pack[end])
            return false;
    }
    for (uint32_t i = 1; i < section->counts[SHC_TABLE_VARIANT]; i++)
        if (shc_key_of_row(section, i - 1) >= shc_key_of_row(section, i))
            return false;
    return true;
}

/* zlib's CRC-32, four bytes at a time. */
SHC_FUNCTION uint32_t shc_checksum(const unsigned char *bytes, size_t size)
{
    uint32_t tables[4][256], sum = 0xFFFFFFFFu;
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t rest = byte;
        for (int table = 0; table < 4; table++) {
            for (int bit = 0; bit < 8; bit++)
                rest = rest >> 1 ^ (rest & 1 ? 0xEDB88320u : 0);
            tables[table][byte] = rest;
        }
    }
    for (; size >= 4; bytes += 4, size -= 4) {
        sum ^= shc_word(bytes, 0);
        sum = tables[3][sum & 255] ^ tables[2][sum >> 8 & 255] ^ tables[1][sum >> 16 & 255] ^ tables[0][sum >> 24];
    }
    for (; size; bytes++, size--)
        sum = sum >> 8 ^ tables[0][(sum ^ *bytes) & 255];
    return ~sum;
}

/** Checks all of a pack. If it is refused, `pack` stays as it was, so a game goes on with the one that it has. */
SHC_FUNCTION ShcPackStatus shc_pack_open(ShcPack *pack, const void *data, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)data;
    if (size < SHC_HEADER_BYTES || memcmp(bytes, "SHCPACK", 8))
        return SHC_PACK_NOT_A_PACK;
    if (shc_word(bytes, 2) != SHC_PACK_VERSION)
        return SHC_PACK_OTHER_VERSION;
    if ((uintptr_t)bytes % 4)
        return SHC_PACK_MISALIGNED;
    ShcPack opened = {bytes, shc_word(bytes, 4), shc_word(bytes, 5)};
    uint64_t end = SHC_HEADER_BYTES + (uint64_t)SHC_DIRECTORY_ROW_BYTES * opened.shader_count;
    if (opened.size != size || end > size || shc_checksum(bytes + 16, size - 16) != shc_word(bytes, 3))
        return SHC_PACK_DAMAGED;
    const char *name = NULL;
    for (uint32_t shader = 0; shader < opened.shader_count; shader++) {
        const unsigned char *row = shc_directory_row(&opened, shader);
        uint64_t start = shc_word(row, 0);
        ShcSection section;
        if (start < end || start % 4 || !shc_section(&opened, shader, &section)
            || !shc_section_is_sound(&section, opened.size) || (name && strcmp(name, section.strings) >= 0))
            return SHC_PACK_DAMAGED;
        end = start + shc_word(row, 1);
        name = section.strings;
    }
    *pack = opened;
    return SHC_PACK_OK;
}

/* The shader's row in the directory, or NULL. */
SHC_FUNCTION const unsigned char *shc_find_shader(const ShcPack *pack, const char *name, ShcSection *section)
{
    for (uint32_t low = 0, high = pack->shader_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (!shc_section(pack, middle, section))
            break;
        int order = strcmp(section->strings, name);
        if (order == 0)
            return shc_directory_row(pack, middle);
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/** Whether the pack has this shader, with the buffers, bindings and vertex inputs that `digest` stands for. */
SHC_FUNCTION bool shc_pack_has_interface(const ShcPack *pack, const char *shader, uint32_t digest)
{
    ShcSection section;
    const unsigned char *row = shc_find_shader(pack, shader, &section);
    return row && shc_word(row, 2) == digest;
}

/* Zeroed items. NULL for none, and from when the room is full. */
SHC_FUNCTION void *shc_take(ShcPackRoom *room, size_t count, size_t size)
{
    if (count > (sizeof room->memory.bytes - room->used) / size)
        room->status = SHC_PACK_NO_ROOM;
    if (!count || room->status != SHC_PACK_OK)
        return NULL;
    void *taken = memset(room->memory.bytes + room->used, 0, count * size);
    size_t end = (room->used + count * size + 7) / 8 * 8;
    room->used = end < sizeof room->memory.bytes ? end : sizeof room->memory.bytes;
    return taken;
}

#define SHC_TAKE(room, count, type) ((type *)shc_take(room, count, sizeof(type)))

$readers

#ifdef VK_VERSION_1_0
$vulkan
#endif

SHC_FUNCTION const ShcVariant *shc_variant_of(const ShcVariantRow *row, ShcPackRoom *room)
{
    ShcVariant *variant = SHC_TAKE(room, 1, ShcVariant);
    ShcBinding *bindings = SHC_TAKE(room, row->resource_count, ShcBinding);
    if (room->status != SHC_PACK_OK)
        return NULL;
    variant->file_count = row->file_count;
    variant->files = row->files;
    variant->resource_count = row->resource_count;
    variant->resources = row->resources;
    variant->entry_point_count = row->entry_point_count;
    variant->entry_points = row->entry_points;
    variant->bindings = bindings;
    for (uint32_t i = 0; i < row->resource_count; i++) {
        ShcBinding binding = {row->resources[i].name, row->resources[i].set, row->resources[i].binding};
        if (binding.set != SHC_NONE)
            bindings[variant->binding_count++] = binding;
    }
#ifdef VK_VERSION_1_0
    variant->vulkan = shc_vulkan_variant(row, room);
#endif
    return room->status == SHC_PACK_OK ? variant : NULL;
}

/** A variant, which lasts until `room` is used again; or NULL, and `room->status` says why. */
SHC_FUNCTION const ShcVariant *shc_pack_find(const ShcPack *pack, const char *shader, uint64_t key, ShcPackRoom *room)
{
    ShcSection section;
    room->used = 0;
    room->status = SHC_PACK_NO_SUCH_SHADER;
    if (!shc_find_shader(pack, shader, &section))
        return NULL;
    for (uint32_t low = 0, high = section.counts[SHC_TABLE_VARIANT]; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint64_t found = shc_key_of_row(&section, middle);
        if (found == key) {
            room->status = SHC_PACK_OK;
            const ShcVariantRow *row = shc_read_variant(&section, middle, 1, room);
            return room->status == SHC_PACK_OK ? shc_variant_of(row, room) : NULL;
        }
        if (found < key)
            low = middle + 1;
        else
            high = middle;
    }
    room->status = SHC_PACK_NO_SUCH_VARIANT;
    return NULL;
}

/* What the value of one option adds to a key. */
SHC_FUNCTION uint64_t shc_mix(uint64_t word)
{
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9ull;
    word = (word ^ word >> 27) * 0x94D049BB133111EBull;
    return word ^ word >> 31;
}

SHC_FUNCTION uint64_t shc_bits_of_f32(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

SHC_FUNCTION uint64_t shc_bits_of_f64(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
