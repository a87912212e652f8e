refused: 93:2: MSL has no ray stages
