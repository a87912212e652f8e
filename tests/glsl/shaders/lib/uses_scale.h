// Its locals hide what its includer has included before it.
float AfterALoop()
{
    float sum = 0.0;
    for (float scale = 0.0; scale < 2.0; scale += 0.5) sum += scale;
    return sum + scale;
}

float WithAHiddenStep()
{
    float sum = 0.0;
    for (float x = 0.0; x < 2.0; x = next(x)) { float next = 2.0; sum += next; }
    return sum;
}

float AfterASwitch(int key)
{
    float sum = 1.0;
    switch (key) { case 9: float scale = 1.0; case 8: scale = 2.0; sum = scale; }
    return sum + scale;
}
