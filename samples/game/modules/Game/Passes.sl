// All that a material imports: the standard passes, and the game's own. A pass that is added here reaches every
// material, on every kind of mesh.

[export]
import * from Std.Surface;

import Game.Cameras;
import Lamplit from Game.Lamps;

/// The forward pass for indoors, where lamps stand in for the sun.
[export]
pipeline Indoors = Draw[Surface, Lamplit];
