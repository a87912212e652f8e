// Runs in the game's C code, through the generated header.

import LookAt, Perspective from Std.Math;
import Camera from Std.Surface;

/// A camera for a square target, aimed at the origin.
[host]
fn CameraAt(eye: vec3, angle: f32) -> Camera
{
    return Camera(view: LookAt(eye, vec3(0), vec3(0, 1, 0)), projection: Perspective(angle, 1, 2, 40));
}
