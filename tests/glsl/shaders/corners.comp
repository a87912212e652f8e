#version 460
// Where glslc does what one would not guess, or SL's way differs.
// variants: STEP=-5
#include "lib/scale.h"
#include "lib/uses_scale.h"

layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { float reals[8]; int numbers[16]; };
// `align` counts only in a block that names its packing; a default will not do.
layout(std140) uniform;
layout(binding = 1) uniform Loose { float seed; layout(align = 16) float unmoved; };
layout(binding = 2, std140) uniform Strict { float first; layout(align = 16) float moved; };

#ifndef STEP
#define STEP -7
#endif
#define HERE __LINE__
#define HERE_PLUS(x) (HERE + (x))

void main()
{
    uint count = uint(fract(seed) * 3.0) + 5u;
    reals[0] = abs(count) / 2 + sign(count) / 4;
    reals[1] = unmoved + moved;
    reals[2] = AfterALoop() + WithAHiddenStep() + AfterASwitch(int(count));

    numbers[0] = -7 % 4 + 10 * (7 % -4);
#if STEP % 4 == -3 && 0xFFFFFFFF < 0
    numbers[1] = 1;
#else
    numbers[1] = 2;
#endif
    numbers[2] = HERE;
    numbers[3] = HERE_PLUS(1000);
#line 200 3
    numbers[4] = HERE + __FILE__;

    int total = 0;
    for (int i = 0, j = 1; i++ < 12; j = (j * 3 + i) % 7 + (j * 5 + i) % 11 + (j * 7 + i) % 13 + int(count))
    {
        if (i == 2) continue;
        if (j == 9) continue;
        switch (i) { case 4: continue; case 5: total += 100; continue; }
        int count = j * 2;
        total += count;
    }
    numbers[5] = total;
}
