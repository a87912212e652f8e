refused: 34:5: MSL has no ray queries
