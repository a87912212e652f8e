/* Reads packs from standard input, each after its size. For each it prints `-` if that is refused, or else how many of
 * the variants are found that the arguments name by shader and key. It reads all of those. */
#include <stdlib.h>
#include <vulkan/vulkan.h>

#include "shaders.h"
#include "walk.h"

int main(int argc, char **argv)
{
    out = tmpfile();
    ShcPackRoom *room = malloc(sizeof *room);
    for (uint32_t size; fread(&size, 4, 1, stdin) == 1;) {
        /* Of just its size, so that the sanitizer sees a read past its end. */
        void *bytes = malloc(size);
        ShcPack pack;
        if (fread(bytes, 1, size, stdin) == size && shc_pack_open(&pack, bytes, size) == SHC_PACK_OK) {
            int found = 0;
            for (int i = 1; i < argc; i += 2) {
                const ShcVariant *variant = shc_pack_find(&pack, argv[i], strtoull(argv[i + 1], NULL, 10), room);
                if (variant)
                    walk(variant);
                found += variant != NULL;
            }
            printf("%d\n", found);
        } else {
            puts("-");
        }
        rewind(out);
        free(bytes);
    }
    free(room);
    return 0;
}
