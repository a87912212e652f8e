// The part of <metal_stdlib> that is precompiled.
#ifndef JUDGE_LIBRARY
#define JUDGE_LIBRARY
#include <types.h>
#include <functions.h>
#include <resources.h>
#endif
