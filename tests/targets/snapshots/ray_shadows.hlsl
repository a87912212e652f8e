refused: 34:5: HLSL has no ray queries
