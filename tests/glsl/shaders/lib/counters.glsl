#pragma once
layout(binding = 0) buffer Counters { uint bins[4]; };
shared uint seen;

float points(uint lane) { return float(lane + gl_WorkGroupID.x * 0u) * 0.5; }

void Count(uint lane)
{
    atomicAdd(seen, 1);
    atomicAdd(bins[lane & 1u], lane);
}
