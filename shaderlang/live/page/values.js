// The numbers in a shader's buffers. A leaf is a scalar, a vector or a matrix there, as staging.py describes it.

import { supplierOf } from "./scene.js";

/** What the user has set, by path. It outlives an edit, and waits while its leaf is gone or has another type. */
export class Overrides {
    #byPath = new Map();

    get(leaf) {
        const found = this.#byPath.get(leaf.path);
        return found?.type === leaf.type ? found.numbers : leaf.given?.map(Number);
    }

    /** `undefined` goes back to the default, past `--set` too. */
    set(leaf, numbers) {
        this.#byPath.set(leaf.path, { type: leaf.type, numbers });
    }
}

/** The bytes of the buffers, which the shader's bindings read and write. */
export class Contents {
    /** `bytes` is a map from names to what the server has planned. */
    constructor(bindings, leaves, bytes) {
        this.bindings = bindings;
        this.leaves = leaves;
        this.bytes = bytes;
        for (const leaf of leaves) {
            const scalar = bindings.shcScalars[leaf.scalar];
            const { columns, rows } = leaf;
            leaf.codec =
                columns > 1
                    ? bindings.shcMatrix(scalar, columns, rows, leaf.matrix_stride, leaf.row_major)
                    : bindings.shcArray(scalar, rows);
            leaf.view = bindings.shcView(bytes.get(leaf.buffer));
            leaf.initial = leaf.codec.get(leaf.view, leaf.offset).map(Number);
            leaf.supplier = supplierOf(leaf.role);
        }
    }

    /** `moving` has the values of scene.js, and the time. */
    update(overrides, moving) {
        for (const leaf of this.leaves) {
            // The clock starts at what `--set` gives it, and then runs on.
            const own = leaf.supplier === "clock" ? undefined : overrides.get(leaf);
            const supplied =
                leaf.supplier &&
                moving[leaf.role].slice(0, leaf.columns).flatMap((column) => column.slice(0, leaf.rows));
            const numbers = own ?? supplied ?? leaf.initial;
            leaf.codec.put(leaf.view, leaf.offset, /^[iu]64$/.test(leaf.scalar) ? numbers.map(BigInt) : numbers);
        }
        for (const { derive, inputs, result } of this.bindings.default.derivations) {
            const values = inputs.map(({ name, type }) => type.read(this.bytes.get(name)));
            result.type.write(this.bytes.get(result.name), 0, derive(...values));
        }
    }
}
