float scale = 3.0;
float next(float x) { return x + 1.0; }
