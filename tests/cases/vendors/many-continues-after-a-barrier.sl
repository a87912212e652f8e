// Each `continue` skips the rest of its turn, however many there are, and variables stay in scope between them.
// input: 1u 3u 30u
// output: 2u 4u 120u

external
{
    [set(0), binding(0)] stops: storage[array[u32, 3], readonly],
    [set(0), binding(1)] result: storage[array[u32, 3]],
}

[entry(comp), workgroup(1)]
fn Main()
{
    for turn in 0 -> 3
    {
        workgroup_barrier();
        let stop = stops[turn];
        let v0 = 1u; result[turn] = v0; if (stop == 0) continue;
        let v1 = v0 + 1; result[turn] = v1; if (stop == 1) continue;
        let v2 = v1 + 1; result[turn] = v2; if (stop == 2) continue;
        let v3 = v2 + 1; result[turn] = v3; if (stop == 3) continue;
        let v4 = v3 + 1; result[turn] = v4; if (stop == 4) continue;
        let v5 = v4 + 1; result[turn] = v5; if (stop == 5) continue;
        let v6 = v5 + 1; result[turn] = v6; if (stop == 6) continue;
        let v7 = v6 + 1; result[turn] = v7; if (stop == 7) continue;
        let v8 = v7 + 1; result[turn] = v8; if (stop == 8) continue;
        let v9 = v8 + 1; result[turn] = v9; if (stop == 9) continue;
        let v10 = v9 + 1; result[turn] = v10; if (stop == 10) continue;
        let v11 = v10 + 1; result[turn] = v11; if (stop == 11) continue;
        let v12 = v11 + 1; result[turn] = v12; if (stop == 12) continue;
        let v13 = v12 + 1; result[turn] = v13; if (stop == 13) continue;
        let v14 = v13 + 1; result[turn] = v14; if (stop == 14) continue;
        let v15 = v14 + 1; result[turn] = v15; if (stop == 15) continue;
        let v16 = v15 + 1; result[turn] = v16; if (stop == 16) continue;
        let v17 = v16 + 1; result[turn] = v17; if (stop == 17) continue;
        let v18 = v17 + 1; result[turn] = v18; if (stop == 18) continue;
        let v19 = v18 + 1; result[turn] = v19; if (stop == 19) continue;
        result[turn] = v19 + 50 * v1;
    }
}
