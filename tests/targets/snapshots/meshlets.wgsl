refused: 36:5: WGSL has no 8-bit integers
refused: 65:5: WGSL has no pointers
refused: 87:2: WGSL has no task or mesh stages
