refused: 77:2: MSL has no tessellation stages
