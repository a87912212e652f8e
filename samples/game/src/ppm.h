/* The simplest format of a picture that viewers open. */
#ifndef PPM_H
#define PPM_H

#include <stdbool.h>
#include <stdio.h>

/* Saves a square of RGBA bytes, without their alpha. */
static bool ppm_save(const char *path, int side, const unsigned char *pixels)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fprintf(file, "P6\n%d %d\n255\n", side, side);
    for (int i = 0; i < side * side; i++)
        fwrite(&pixels[4 * i], 1, 3, file);
    return fclose(file) == 0;
}

#endif
