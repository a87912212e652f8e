refused: 93:2: GLSL 450 has no ray stages

refused: 110:2: GLSL 450 has no ray stages

refused: 124:2: GLSL 450 has no ray stages

refused: 131:2: GLSL 450 has no ray stages

refused: 143:2: GLSL 450 has no ray stages

refused: 246:2: GLSL 450 has no ray stages
