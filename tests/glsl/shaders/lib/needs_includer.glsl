float Fogged(float x) { return x * Density(); }
