refused: 36:5: HLSL has no 8-bit integers
refused: 65:5: HLSL has no pointers
