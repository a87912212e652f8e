// Writers and readers of buffers. Values are plain data: only these know of offsets and padding.

/** What may be given for a `T`. Fields and the last elements of arrays may be left out, and typed arrays serve. */
export type ShcPartial<T> = T extends readonly (infer Element)[]
    ? ArrayLike<ShcPartial<Element>>
    : T extends object
      ? { readonly [Key in keyof T]?: ShcPartial<T[Key]> | undefined }
      : T;

export type ShcBytes = ArrayBufferLike | ArrayBufferView;

/** How a type lies in memory. `put` touches only what its value has, and `preset` turns zeros into the defaults. */
export interface ShcCodec {
    readonly size: number;
    put(view: DataView, at: number, value: unknown): void;
    get(view: DataView, at: number): unknown;
    readonly preset?: ((view: DataView, at: number) => void) | undefined;
}

export function shcView(bytes: ShcBytes): DataView {
    if (bytes instanceof DataView) return bytes;
    return ArrayBuffer.isView(bytes)
        ? new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
        : new DataView(bytes);
}

/** A struct in a buffer, or an element of an array whose length the host chooses. Offsets are in bytes. */
export class ShcType<T> {
    readonly size: number;
    readonly codec: ShcCodec;
    private defaults: Uint8Array | undefined;

    constructor(codec: ShcCodec) {
        this.size = codec.size;
        this.codec = codec;
    }

    /** The bytes of a value, with defaults for what it leaves out. */
    bytes(value?: ShcPartial<T>): ArrayBuffer {
        const bytes = new ArrayBuffer(this.size);
        this.write(bytes, 0, value);
        return bytes;
    }

    /** The bytes of values that follow each other, as in a vertex buffer. */
    array(values: ArrayLike<ShcPartial<T>>): ArrayBuffer {
        const bytes = new ArrayBuffer(this.size * values.length);
        const view = new DataView(bytes);
        for (let i = 0; i < values.length; i++) this.write(view, i * this.size, values[i]);
        return bytes;
    }

    /** Sets all `size` bytes: to the value, to defaults for what it leaves out, and to zero for padding. */
    write(target: ShcBytes, offset: number, value?: ShcPartial<T>): void {
        const view = this.within(target, offset);
        if (!this.defaults) {
            this.defaults = new Uint8Array(this.size);
            this.codec.preset?.(shcView(this.defaults), 0);
        }
        new Uint8Array(view.buffer, view.byteOffset + offset, this.size).set(this.defaults);
        if (value !== undefined) this.codec.put(view, offset, value);
    }

    /** Sets only the bytes of what the value has. */
    update(target: ShcBytes, offset: number, value: ShcPartial<T>): void {
        this.codec.put(this.within(target, offset), offset, value);
    }

    read(source: ShcBytes, offset = 0): T {
        return this.codec.get(this.within(source, offset), offset) as T;
    }

    /** A whole value, as a shader would read it: with defaults, and with numbers rounded to their types. */
    create(value?: ShcPartial<T>): T {
        return this.read(this.bytes(value));
    }

    private within(bytes: ShcBytes, offset: number): DataView {
        if (!Number.isInteger(offset) || offset < 0 || offset + this.size > bytes.byteLength) {
            throw new RangeError(`${this.size} bytes at offset ${offset} do not lie within ${bytes.byteLength}`);
        }
        return shcView(bytes);
    }
}

/** The bits of the nearest `f16`; of two, the even one. Not every engine has `setFloat16`. */
export function shcToHalf(value: number): number {
    if (Number.isNaN(value)) return 0x7e00;
    const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
    const magnitude = Math.abs(value);
    if (magnitude >= 65520) return sign | 0x7c00;
    const exponent = Math.max(Math.floor(Math.log2(magnitude)), -14);
    const steps = magnitude / 2 ** (exponent - 10);
    const rounded = steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
    // The leading one of a normal number carries into the exponent.
    return sign | (((exponent + 14) << 10) + rounded);
}

export function shcFromHalf(bits: number): number {
    const exponent = (bits >> 10) & 31;
    const fraction = bits & 1023;
    const sign = bits & 0x8000 ? -1 : 1;
    if (exponent === 31) return fraction ? NaN : sign * Infinity;
    return sign * (exponent ? 1024 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 25);
}

function shcScalar<T>(
    size: number,
    put: (view: DataView, at: number, value: T) => void,
    get: (view: DataView, at: number) => T,
): ShcCodec {
    return { size, put, get };
}

export const shcScalars = {
    bool: shcScalar<boolean>(
        4,
        (v, at, x) => v.setUint32(at, x ? 1 : 0, true),
        (v, at) => v.getUint32(at, true) !== 0,
    ),
    i8: shcScalar<number>(
        1,
        (v, at, x) => v.setInt8(at, x),
        (v, at) => v.getInt8(at),
    ),
    u8: shcScalar<number>(
        1,
        (v, at, x) => v.setUint8(at, x),
        (v, at) => v.getUint8(at),
    ),
    i16: shcScalar<number>(
        2,
        (v, at, x) => v.setInt16(at, x, true),
        (v, at) => v.getInt16(at, true),
    ),
    u16: shcScalar<number>(
        2,
        (v, at, x) => v.setUint16(at, x, true),
        (v, at) => v.getUint16(at, true),
    ),
    i32: shcScalar<number>(
        4,
        (v, at, x) => v.setInt32(at, x, true),
        (v, at) => v.getInt32(at, true),
    ),
    u32: shcScalar<number>(
        4,
        (v, at, x) => v.setUint32(at, x, true),
        (v, at) => v.getUint32(at, true),
    ),
    i64: shcScalar<bigint>(
        8,
        (v, at, x) => v.setBigInt64(at, x, true),
        (v, at) => v.getBigInt64(at, true),
    ),
    u64: shcScalar<bigint>(
        8,
        (v, at, x) => v.setBigUint64(at, x, true),
        (v, at) => v.getBigUint64(at, true),
    ),
    f16: shcScalar<number>(
        2,
        (v, at, x) => v.setUint16(at, shcToHalf(x), true),
        (v, at) => shcFromHalf(v.getUint16(at, true)),
    ),
    f32: shcScalar<number>(
        4,
        (v, at, x) => v.setFloat32(at, x, true),
        (v, at) => v.getFloat32(at, true),
    ),
    f64: shcScalar<number>(
        8,
        (v, at, x) => v.setFloat64(at, x, true),
        (v, at) => v.getFloat64(at, true),
    ),
};

/** An element of an array, and the padding up to the next. */
export function shcPadded(element: ShcCodec, size: number): ShcCodec {
    return { ...element, size };
}

/** An array or a vector. */
export function shcArray(element: ShcCodec, length: number): ShcCodec {
    const { size: stride, preset } = element;
    return {
        size: stride * length,
        put(view, at, values: ArrayLike<unknown>) {
            if (!(values.length <= length))
                throw new RangeError(`expected at most ${length} elements, found ${values.length}`);
            for (let i = 0; i < values.length; i++) {
                if (values[i] !== undefined) element.put(view, at + i * stride, values[i]);
            }
        },
        get: (view, at) => Array.from({ length }, (_, i) => element.get(view, at + i * stride)),
        preset:
            preset &&
            ((view, at) => {
                for (let i = 0; i < length; i++) preset(view, at + i * stride);
            }),
    };
}

/** Its value is its columns, one after the other. `stride` is between columns in memory, or else between rows. */
export function shcMatrix(
    scalar: ShcCodec,
    columns: number,
    rows: number,
    stride: number,
    isRowMajor = false,
): ShcCodec {
    const [across, down] = isRowMajor ? [scalar.size, stride] : [stride, scalar.size];
    const offsets = Array.from({ length: columns * rows }, (_, i) => Math.floor(i / rows) * across + (i % rows) * down);
    return {
        size: stride * (isRowMajor ? rows : columns),
        put(view, at, values: ArrayLike<number>) {
            if (values.length !== offsets.length) {
                throw new RangeError(`expected the ${offsets.length} numbers of a matrix, found ${values.length}`);
            }
            offsets.forEach((offset, i) => scalar.put(view, at + offset, values[i]));
        },
        get: (view, at) => offsets.map((offset) => scalar.get(view, at + offset)),
    };
}

export type ShcField = readonly [name: string, offset: number, codec: ShcCodec, initial?: unknown];

export function shcStruct(size: number, fields: readonly ShcField[]): ShcCodec {
    return {
        size,
        put(view, at, values: Record<string, unknown>) {
            for (const [name, offset, codec] of fields) {
                if (values[name] !== undefined) codec.put(view, at + offset, values[name]);
            }
        },
        get: (view, at) =>
            Object.fromEntries(fields.map(([name, offset, codec]) => [name, codec.get(view, at + offset)])),
        preset(view, at) {
            for (const [, offset, codec, initial] of fields) {
                if (initial === undefined) codec.preset?.(view, at + offset);
                else codec.put(view, at + offset, initial);
            }
        },
    };
}
