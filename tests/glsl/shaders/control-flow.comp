// Loops and switches of every shape.
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Given { vec4 a, b; ivec4 n; uvec4 u; mat4 m; };
layout(binding = 1) buffer Found { vec4 f[48]; ivec4 i[48]; };
int total = n.x & 7;
float scaled = a.x * total;
int Bump() { return total += 3; }
int Sign(int x) { if (x > 0) return 1; else if (x <= 0) return -1; }
void Leave(int x) { if (x > 2) return; i[20].x = x + 1; }

void main()
{
    int count = (n.x & 3) + 2;
    uint limit = (u.x & 3u) + 1u;
    for (int k = 0; k <= count; k++) i[0].x += k;
    for (int k = count; k >= 0; k--) i[0].y = i[0].y * 2 + k;
    for (int k = count; k > 0; k -= 2) i[0].z += k;
    for (uint k = limit; k > 0; --k) i[0].w += int(k);
    for (int k = 0; k < limit; k++) i[1].x += k - 1;
    for (int k = -1; k < limit; k++) i[1].y += 1;
    for (uint k = 9; k > 0 && k < 10; k -= 2) i[1].z += 1;
    for (uint k = 0; k <= limit - 1; k++) { if (k == 2) break; i[1].w += 1; }
    for (uint k = 0; k <= 0xFFFFFFFFu; k++) { if (k == 3) break; i[2].x += 1; }
    for (int k = 0; count > k; k += 2) { k++; i[2].y += k; }
    for (int k = 0; k != count; ++k) i[2].z += k;
    for (uint k = 0; k < 4; k++) i[2].w += int((k - 1u) >> 30);
    for (int k = 0; k < 2.5; k++) i[3].x++;
    for (;;) { if (++i[3].y > 2) break; }
    for (uint k = 7; k >= 2; k--) i[3].z += int(k);
    for (int k = 0; k < 4; k++) ;
    while (bool more = i[3].w < count) i[3].w += more ? 2 : 9;
    int k = 0;
    do { k++; if (k == 2) continue; i[4].x += k; } while (k < count);
    do { switch (k--) { case 3: continue; case 2: break; default: i[4].y += 10; } i[4].y++; } while (k > 0);
    do { i[4].z = 1; if (count > 3) break; i[4].z = 2; } while (false);
    do i[4].w += 2; while (i[4].w < count);
    k = 0;
    do { int k = 9; i[5].x += k; } while (++k < 2);
    switch (limit) { case 1: case 2u: { i[6].x = 1; break; } default: case 4: i[6].x = 2; }
    switch (count) { case 2: if (limit > 1) { i[6].y = 5; break; } case 3: i[6].y += 1; }
    switch (count) { }
    if (count > 2) if (limit > 2) i[7].x = 1; else i[7].x = 2;
    if (count > 3) { if (limit > 2) i[7].y = 1; } else i[7].y = 2;
    if (count > 3) for (int j = 0; j < 2; j++) if (j > 0) i[7].z = 1; else i[7].z += 4; else i[7].z = 3;
    total += Bump();
    i[8] = ivec4(total, total + Bump(), Bump() + total, Sign(n.y));
    count > 2 ? Leave(1) : Leave(2);
    count > 2 && Bump() > 0;
    i[9] = ivec4((k = 1, k + 1), total, i[9].w++, k++ + k++);
    i[10][k & 3] = k--;
    i[11][Bump() & 3] += Bump();
    i[12].x = i[12].y = i[12].z += 2;
    vec2 v = a.xy;
    f[0] = vec4(v++, --v) + scaled;
    if (k++ > 100) i[13].x = 1; else if (k++ > 100) i[13].x = 2; else i[13].x = k;
    float fresh = total++;
    f[1].x = fresh + total;
}
