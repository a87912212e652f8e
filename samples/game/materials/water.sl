// A flat grid, raised into a rolling wave.
import * from Game.Passes;

option Surface = Water;

struct Water { color: vec3 = vec3(0.05, 0.3, 0.4), height: f32 = 0.2 }
external { [set(1)] water: uniform[Water] }

impl Material for Water
{
    fn Displace(point: Point) -> Point
    {
        let phase = point.position.x + view.time;
        point.position.y += water.height * sin(phase);
        return Point(point.position, normalize(vec3(-water.height * cos(phase), 1, 0)), point.tangent, point.uv);
    }

    fn Describe(_point: Point) -> Look { return Look(albedo: water.color, roughness: 0.1); }
}
