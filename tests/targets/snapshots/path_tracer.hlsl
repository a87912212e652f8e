refused: 93:2: HLSL has no ray stages
