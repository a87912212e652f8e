refused: 36:5: HLSL has no 8-bit integers
refused: 65:5: HLSL has no pointers
refused: 87:2: HLSL has no task or mesh stages
