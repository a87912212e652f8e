refused: 36:5: GLSL 450 has no 8-bit integers
refused: 65:5: GLSL 450 has no pointers
refused: 87:2: GLSL 450 has no task or mesh stages

refused: 36:5: GLSL 450 has no 8-bit integers
refused: 65:5: GLSL 450 has no pointers
refused: 125:2: GLSL 450 has no task or mesh stages

refused: 65:5: GLSL 450 has no pointers
refused: 161:25: GLSL 450 has no task or mesh stages
