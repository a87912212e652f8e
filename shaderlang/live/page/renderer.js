// Draws the last good shader, and asks it about a pixel. One call must end before the next starts.

import { movingValues } from "./scene.js";
import { variantOf } from "./server.js";
import { Stage } from "./stage.js";

/** The windows of probe.py. Each is four words. */
const [COLOR_WINDOW, COUNT_WINDOW, FIRST_PRINT_WINDOW] = [0, 1, 2];
const MOST_WINDOWS = 256;
/** The picture by which the way of the light is judged. */
const TRIAL_SIDE = 32;

const bytesOf = (...words) => new Uint8Array(Uint32Array.from({ length: 4 }, (_, index) => words[index] ?? 0).buffer);

export class Renderer {
    stage;
    #pipeline;
    #probe;
    /** By their purposes. */
    #surfaces = new Map();

    static async open(device, canvas, presenter) {
        return new Renderer(device, canvas, await device.pipeline(await variantOf(presenter, device.target)));
    }

    constructor(device, canvas, presenter) {
        Object.assign(this, { device, canvas, presenter });
        this.flags = device.buffer(bytesOf(), "UNIFORM");
        this.window = device.buffer(bytesOf(), "UNIFORM");
        this.triangle = { buffers: [], indices: device.buffer(bytesOf(0, 1, 2), "INDEX"), count: 3, instances: 1 };
    }

    /** Takes the server's answer to "scene". If it throws, the shader before stays. */
    async load({ staging, code }) {
        const { device } = this;
        const stage = staging === this.stage?.address ? this.stage : await Stage.load(device, staging);
        let pipeline;
        try {
            const variant = await variantOf({ bindings: stage.plan.bindings, code }, device.target);
            performance.mark("arrived");
            pipeline = await device.pipeline(variant, this.#pictureForm(stage));
        } catch (error) {
            if (stage !== this.stage) stage.destroy();
            throw error;
        }
        for (const old of [this.#pipeline, this.#probe?.pipeline, stage === this.stage ? undefined : this.stage])
            old?.destroy();
        [this.stage, this.#pipeline, this.#probe] = [stage, pipeline, undefined];
    }

    get hasProbe() {
        return Boolean(this.#probe);
    }

    /** Takes the server's answer to "probe". */
    async loadProbe(answer) {
        const pipeline = await this.device.pipeline(await variantOf(answer, this.device.target), this.#probeForm());
        this.#probe = { ...answer, pipeline };
    }

    /** `view` has the `size`, the `camera`, the `time` and the `overrides`. `marks` paints NaN and infinity. */
    async draw(view, marks) {
        this.#update(view);
        const picture = this.#drawPicture("picture", view.size, this.#pictureForm(this.stage), this.#pipeline);
        const bits = marks
            ? this.#drawWindow(view.size, COLOR_WINDOW)
            : this.#surface("unused", [1, 1], this.#probeForm());
        const [width, height] = view.size;
        if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
        this.flags.write(bytesOf(this.stage.plan.components === 1, marks));
        const resources = new Map(Object.entries({ flags: this.flags, picture, bits }));
        this.device.draw(this.presenter, { resources, geometry: this.triangle, color: [0, 0, 0, 1] });
        await this.device.finish();
    }

    /** Of the last `draw`: the bits of the `color`, the `words` that were printed, and the `prints` that they tell of. */
    async inspect(size, pixel) {
        const read = (window) => this.device.read(this.#drawWindow(size, window, pixel), pixel, 1);
        const [color, [end]] = await Promise.all([read(COLOR_WINDOW), read(COUNT_WINDOW)]);
        if (!end) return undefined;
        const count = end - 4 * FIRST_PRINT_WINDOW;
        const length = Math.min(Math.ceil(count / 4), MOST_WINDOWS);
        const words = (await Promise.all(Array.from({ length }, (_, index) => read(FIRST_PRINT_WINDOW + index))))
            .flat()
            .slice(0, count);
        return {
            color: color.slice(0, this.stage.plan.components),
            words,
            isCut: words.length < count,
            prints: this.#probe.prints,
        };
    }

    /** The sum of the colours of a small picture. */
    async brightness(view) {
        const size = [TRIAL_SIDE, TRIAL_SIDE];
        this.#update({ ...view, size });
        const picture = this.#drawPicture("trial", size, this.#pictureForm(this.stage), this.#pipeline);
        const rows = await Promise.all(
            Array.from({ length: TRIAL_SIDE }, (_, row) => this.device.read(picture, [0, row], TRIAL_SIDE)),
        );
        return rows.flat().reduce((sum, each, index) => sum + (index % 4 < 3 ? each : 0), 0);
    }

    #update({ size, camera, time, overrides }) {
        const moving = movingValues(camera, size, this.stage.plan.reversesDepth, this.device.conventions);
        this.stage.update(overrides, { ...moving, time: [[time]] });
    }

    #pictureForm({ plan }) {
        return {
            format: plan.format,
            location: plan.location,
            samples: this.device.conventions.samples,
            hasStencil: plan.hasStencil,
        };
    }

    #probeForm() {
        return { format: "rgba32uint", location: 0, samples: 1, hasStencil: this.stage.plan.hasStencil };
    }

    #drawWindow(size, window, pixel) {
        this.window.write(bytesOf(window));
        const resources = new Map([...this.stage.resources, [this.#probe.window, this.window]]);
        return this.#drawPicture("probe", size, this.#probeForm(), this.#probe.pipeline, {
            resources,
            color: [0, 0, 0, 0],
            pixel,
        });
    }

    #drawPicture(purpose, size, form, pipeline, more = {}) {
        const { resources, geometry, plan } = this.stage;
        const surface = this.#surface(purpose, size, form);
        const clearing = { color: this.device.conventions.background, depth: plan.reversesDepth ? 0 : 1 };
        this.device.draw(pipeline, { resources, geometry, surface, repeats: plan.hasCamera, ...clearing, ...more });
        return surface;
    }

    #surface(purpose, size, form) {
        const [key, known] = [JSON.stringify([size, form]), this.#surfaces.get(purpose)];
        if (known?.key !== key) {
            known?.destroy();
            this.#surfaces.set(purpose, { ...this.device.surface(size, form), key });
        }
        return this.#surfaces.get(purpose);
    }
}
