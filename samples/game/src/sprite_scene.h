/* What sprites.c and sprites_sdl.c both draw, and how they read their flags and their pack. Include it after shaders.h.
 *
 *     PROGRAM IMAGE.ppm [--additive] [--untextured] [--reload]
 */
#ifndef SPRITE_SCENE_H
#define SPRITE_SCENE_H

#include <stdio.h>
#include <stdlib.h>

#include "ppm.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { SIZE = 64 };

static const shaders_sprite_Corner CORNERS[] = {
    {.at = {0, 0}}, {.at = {255, 0}}, {.at = {0, 255}}, {.at = {255, 255}}};

static const shaders_sprite_Sprite SPRITES[] = {
    {.origin = {4, 4}, .extent = {32, 32}, .depth = 0.5f, .tint = {255, 0, 0, 255}},
    {.origin = {20, 20}, .extent = {32, 32}, .depth = 0.25f, .tint = {0, 255, 0, 128}},
    /* Drawn last, but behind the others. */
    {.origin = {0, 8}, .extent = {16, 8}, .depth = 0.75f, .tint = {0, 0, 255, 255}},
    /* Mirrored, so that it shows its back. */
    {.origin = {62, 2}, .extent = {-8, 8}, .depth = 0.5f, .tint = {255, 255, 255, 255}},
};

/* The left half is white, the right half grey. */
static const unsigned char ATLAS[][4] = {{255, 255, 255, 255}, {128, 128, 128, 255}};

static shaders_sprite_Screen screen_of_scene(void)
{
    shaders_sprite_Screen screen;
    shaders_sprite_Screen_init(&screen);
    screen.extent[0] = screen.extent[1] = SIZE;
    return screen;
}

/* Draws a variant, and gives the RGBA bytes of the picture. */
typedef const unsigned char *Draw(void *renderer, const ShcVariant *variant);

typedef struct Flags {
    const char *image;
    shaders_sprite_Options options;
    bool reloads;
} Flags;

static Flags read_flags(int argc, char **argv)
{
    Flags flags = {.image = argv[argc > 1]};
    shaders_sprite_Options_init(&flags.options);
    bool is_understood = argc >= 2;
    for (int i = 2; i < argc; i++) {
        if (!strcmp(argv[i], "--additive"))
            flags.options.Additive = true;
        else if (!strcmp(argv[i], "--untextured"))
            flags.options.Textured = false;
        else if (!strcmp(argv[i], "--reload"))
            flags.reloads = true;
        else
            is_understood = false;
    }
    if (!is_understood) {
        fprintf(stderr, "usage: %s IMAGE.ppm [--additive] [--untextured] [--reload]\n", argv[0]);
        exit(2);
    }
    return flags;
}

/* The caller frees it. NULL if it cannot be read. */
static void *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    long length = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
    void *bytes = length < 0 ? NULL : malloc((size_t)length + 1);
    rewind(file);
    *size = bytes ? fread(bytes, 1, (size_t)length, file) : 0;
    fclose(file);
    return bytes;
}

/* Saves a picture with the shader that these bytes hold. Gives NULL, or what went wrong. */
static const char *draw_pack(const void *bytes, size_t size, Flags flags, Draw *draw, void *renderer)
{
    ShcPack pack;
    ShcPackStatus status = shc_pack_open(&pack, bytes, size);
    if (status != SHC_PACK_OK)
        return shc_pack_message(status);
    if (!shc_pack_has_interface(&pack, SHADERS_SPRITE_NAME, SHADERS_SPRITE_INTERFACE))
        return "the shader's buffers or inputs have changed, so this program must be built again";
    static ShcPackRoom room;
    const ShcVariant *variant = shaders_sprite_variant(&pack, flags.options, &room);
    if (!variant)
        return shc_pack_message(room.status);
    return ppm_save(flags.image, SIZE, draw(renderer, variant)) ? NULL : "the picture cannot be saved";
}

static bool skip_line(void)
{
    int character;
    while ((character = getchar()) != EOF && character != '\n') {
    }
    return character != EOF;
}

/* With --reload, draws again after each line of standard input, such as `shc build --watch` prints for each build.
 * The build defines PACK_PATH. Gives whether the last pack was drawn. */
static bool play(Flags flags, Draw *draw, void *renderer)
{
    const char *problem;
    do {
        size_t size;
        void *bytes = read_file(PACK_PATH, &size);
        problem = bytes ? draw_pack(bytes, size, flags, draw, renderer) : "the pack cannot be read";
        free(bytes);
        if (problem || flags.reloads)
            fprintf(flags.reloads ? stdout : stderr, "%s\n", problem ? problem : "drawn");
        fflush(stdout);
    } while (flags.reloads && skip_line());
    return !problem;
}

#endif
