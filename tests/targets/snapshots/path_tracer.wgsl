refused: 93:2: WGSL has no ray stages
