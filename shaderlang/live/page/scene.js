// The values of the roles that move with the camera and the window, as in gpu/scene.py. Matrices go by column.

const radians = (degrees) => (degrees * Math.PI) / 180;
const dot = (a, b) => a.reduce((sum, each, index) => sum + each * b[index], 0);

export function transformed(matrix, vector) {
    return [0, 1, 2, 3].map((row) =>
        dot(
            vector,
            matrix.map((column) => column[row]),
        ),
    );
}

const product = (left, right) => right.map((column) => transformed(left, column));

/** Each value is a list of columns. */
export function movingValues(camera, [width, height], reversesDepth, conventions) {
    const [turn, rise] = [radians(camera.turn), radians(camera.rise)];
    const { sin, cos } = Math;
    const right = [cos(turn), 0, -sin(turn)];
    const up = [-sin(turn) * sin(rise), cos(rise), -cos(turn) * sin(rise)];
    const back = [sin(turn) * cos(rise), sin(rise), cos(turn) * cos(rise)];
    const eye = [...back.map((each) => each * camera.distance), 1];
    const inverseView = [[...right, 0], [...up, 0], [...back, 0], eye];
    const view = [...[0, 1, 2].map((axis) => [right[axis], up[axis], back[axis], 0]), [0, 0, -camera.distance, 1]];

    const focal = Math.min(width, height) / Math.tan(radians(conventions.viewAngle) / 2);
    const [near, far] = reversesDepth ? [conventions.far, conventions.near] : [conventions.near, conventions.far];
    const [x, y, slope] = [focal / width, -focal / height, far / (near - far)];
    const projection = [
        [x, 0, 0, 0],
        [0, y, 0, 0],
        [0, 0, slope, -1],
        [0, 0, slope * near, 0],
    ];
    const inverseProjection = [
        [1 / x, 0, 0, 0],
        [0, 1 / y, 0, 0],
        [0, 0, 0, 1 / (slope * near)],
        [0, 0, -1, 1 / near],
    ];
    const viewProjection = product(projection, view);
    return {
        view,
        projection,
        modelView: view,
        viewProjection,
        modelViewProjection: viewProjection,
        inverseView,
        inverseProjection,
        inverseViewProjection: product(inverseView, inverseProjection),
        cameraPosition: [eye],
        resolution: [[width, height, 1 / width, 1 / height]],
        texelSize: [[1 / width, 1 / height, width, height]],
        aspect: [[width / height]],
    };
}

/** What supplies the value of a role in the page, if anything does. */
export function supplierOf(role) {
    if (role === "time") return "clock";
    if (["resolution", "texelSize", "aspect"].includes(role)) return "window";
    return /view|projection|camera/i.test(role ?? "") ? "camera" : undefined;
}

/** The attributes that follow the camera, for the position of a vertex. */
export const ATTRIBUTES = {
    clip: (position, moving) => transformed(moving.viewProjection, [...position, 1]),
    toView(position, moving) {
        const way = position.map((each, axis) => moving.cameraPosition[0][axis] - each);
        const length = Math.hypot(...way) || 1;
        return [...way.map((each) => each / length), 0];
    },
};
