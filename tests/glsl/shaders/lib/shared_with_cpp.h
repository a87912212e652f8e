#ifndef SHARED_WITH_CPP_H
#define SHARED_WITH_CPP_H
#ifdef __cplusplus
#include <cstdint>
namespace scene {
#define BEGIN(name) enum name {
#define END() }
#else
#define BEGIN(name) const uint
#define END()
#endif

BEGIN(Bindings)
    eScene = 0, // For all stages.
    eAlbedo = 1
END();

#define PI 3.14159265
struct Scene { mat4 clip; vec4 tint; };
#ifdef __cplusplus
}
#endif
#endif
