// All that the device holds for one plan: buffers, images and the mesh. An edit of a function's body keeps it.

import { ATTRIBUTES } from "./scene.js";
import { bindingsAt, bytesAt, dataAt } from "./server.js";
import { Contents } from "./values.js";

export class Stage {
    #followed;

    static async load(device, address) {
        const plan = await dataAt(address);
        const each = (addresses) => Promise.all(addresses.map(bytesAt));
        const [bindings, buffers, images, vertices, [indices, positions]] = await Promise.all([
            bindingsAt(plan.bindings),
            each(plan.buffers.map((buffer) => buffer.content)),
            Promise.all(plan.images.map((image) => each(image.levels.map((level) => level.content)))),
            each(plan.vertexBuffers),
            each([plan.indices, plan.positions]),
        ]);
        return new Stage(device, address, plan, { bindings, buffers, images, vertices, indices, positions });
    }

    constructor(device, address, plan, { bindings, buffers, images, vertices, indices, positions }) {
        Object.assign(this, { address, plan, vertices, positions: new Float32Array(positions.buffer) });
        this.contents = new Contents(
            bindings,
            plan.leaves,
            new Map(plan.buffers.map(({ name }, index) => [name, buffers[index]])),
        );
        this.resources = new Map([
            ...plan.buffers.map(({ name, isStorage }, index) => [
                name,
                device.buffer(buffers[index], isStorage ? "STORAGE" : "UNIFORM"),
            ]),
            ...plan.images.map((image, index) => [image.name, device.texture(image, images[index])]),
        ]);
        const numbers = new Uint32Array(indices.buffer);
        for (let first = 0; device.provokesLast && plan.hasTriangleList && first + 2 < numbers.length; first += 3) {
            numbers.set([numbers[first + 1], numbers[first + 2], numbers[first]], first);
        }
        this.geometry = {
            buffers: vertices.map((bytes) => device.buffer(bytes, "VERTEX")),
            indices: device.buffer(indices, "INDEX"),
            count: numbers.length,
            instances: plan.instances,
        };
    }

    get orbits() {
        return this.plan.following.length > 0 || this.plan.leaves.some((leaf) => leaf.supplier === "camera");
    }

    /** The first value that the clock supplies. */
    get timeLeaf() {
        return this.plan.leaves.find((leaf) => leaf.supplier === "clock");
    }

    update(overrides, moving) {
        this.contents.update(overrides, moving);
        for (const [name, bytes] of this.contents.bytes) this.resources.get(name).write(bytes);
        if (this.#followed !== String(moving.viewProjection)) this.#follow(moving);
        this.#followed = String(moving.viewProjection);
    }

    #follow(moving) {
        for (const { slot, stride, offset, role, components } of this.plan.following) {
            const view = new DataView(this.vertices[slot].buffer);
            for (let vertex = 0; 3 * vertex < this.positions.length; vertex++) {
                const value = ATTRIBUTES[role]([...this.positions.subarray(3 * vertex, 3 * vertex + 3)], moving);
                for (let index = 0; index < components; index++)
                    view.setFloat32(vertex * stride + offset + 4 * index, value[index], true);
            }
            this.geometry.buffers[slot].write(this.vertices[slot]);
        }
    }

    destroy() {
        for (const each of [...this.resources.values(), ...this.geometry.buffers, this.geometry.indices])
            each.destroy();
    }
}
