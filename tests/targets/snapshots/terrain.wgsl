refused: 77:2: WGSL has no tessellation stages
