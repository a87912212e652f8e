refused: 58:24: HLSL has no atomics on images
