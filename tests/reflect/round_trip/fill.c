/* Prints a line for each buffer of probe.sl: its set, its binding and its bytes. It is C and C++. */
#include <stdio.h>

#include "probe.h"

#define CHANGE(m) \
    ((m).at[2] = 11, (m).turn[1][0] = 12, (m).frame[2][1] = 13, (m).lights[1].kind = PROBE_KIND_SUN, (m).wide = 14)

static void print(unsigned set, unsigned binding, const void *data, size_t size)
{
    printf("%u %u ", set, binding);
    for (size_t i = 0; i < size; i++)
        printf("%02x", ((const unsigned char *)data)[i]);
    printf("\n");
}

int main(void)
{
    probe_Mixed_std140 a;
    probe_Mixed_std140_init(&a);
    CHANGE(a);
    a.weights[1].value = 15;
    a.grid[2][0].value[1] = 16;
    print(PROBE_A_SET, PROBE_A_BINDING, &a, sizeof a);

    probe_Mixed_std430 b;
    probe_Mixed_std430_init(&b);
    CHANGE(b);
    b.weights[1] = 15;
    b.grid[2][0][1] = 16;
    print(PROBE_B_SET, PROBE_B_BINDING, &b, sizeof b);

    probe_Tight c;
    probe_Tight_init(&c);
    print(PROBE_C_SET, PROBE_C_BINDING, &c, sizeof c);

    probe_List head = {17, 18};
    probe_List_items_Element items[] = {19, 20};
    unsigned char list[PROBE_LIST_ITEMS_OFFSET + sizeof items];
    memcpy(list + PROBE_LIST_ITEMS_OFFSET, items, sizeof items);
    memcpy(list, &head, sizeof head);
    print(PROBE_LIST_SET, PROBE_LIST_BINDING, list, sizeof list);

    probe_lights_Element lights[2];
    probe_Light_std430_init(&lights[0]);
    lights[1] = lights[0];
    lights[1].range = 21;
    print(PROBE_LIGHTS_SET, PROBE_LIGHTS_BINDING, lights, sizeof lights);

    probe_bare_Buffer bare;
    probe_bare_Buffer_init(&bare);
    bare.value[1].value[0] = 22;
    print(PROBE_BARE_SET, PROBE_BARE_BINDING, &bare, sizeof bare);
    return 0;
}
