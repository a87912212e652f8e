export function shcView(bytes) {
    if (bytes instanceof DataView)
        return bytes;
    return ArrayBuffer.isView(bytes)
        ? new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
        : new DataView(bytes);
}
export class ShcType {
    constructor(codec) {
        this.size = codec.size;
        this.codec = codec;
    }
    bytes(value) {
        const bytes = new ArrayBuffer(this.size);
        this.write(bytes, 0, value);
        return bytes;
    }
    array(values) {
        const bytes = new ArrayBuffer(this.size * values.length);
        const view = new DataView(bytes);
        for (let i = 0; i < values.length; i++)
            this.write(view, i * this.size, values[i]);
        return bytes;
    }
    write(target, offset, value) {
        const view = this.within(target, offset);
        if (!this.defaults) {
            this.defaults = new Uint8Array(this.size);
            this.codec.preset?.(shcView(this.defaults), 0);
        }
        new Uint8Array(view.buffer, view.byteOffset + offset, this.size).set(this.defaults);
        if (value !== undefined)
            this.codec.put(view, offset, value);
    }
    update(target, offset, value) {
        this.codec.put(this.within(target, offset), offset, value);
    }
    read(source, offset = 0) {
        return this.codec.get(this.within(source, offset), offset);
    }
    create(value) {
        return this.read(this.bytes(value));
    }
    within(bytes, offset) {
        if (!Number.isInteger(offset) || offset < 0 || offset + this.size > bytes.byteLength) {
            throw new RangeError(`${this.size} bytes at offset ${offset} do not lie within ${bytes.byteLength}`);
        }
        return shcView(bytes);
    }
}
export function shcToHalf(value) {
    if (Number.isNaN(value))
        return 0x7e00;
    const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
    const magnitude = Math.abs(value);
    if (magnitude >= 65520)
        return sign | 0x7c00;
    const exponent = Math.max(Math.floor(Math.log2(magnitude)), -14);
    const steps = magnitude / 2 ** (exponent - 10);
    const rounded = steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
    return sign | (((exponent + 14) << 10) + rounded);
}
export function shcFromHalf(bits) {
    const exponent = (bits >> 10) & 31;
    const fraction = bits & 1023;
    const sign = bits & 0x8000 ? -1 : 1;
    if (exponent === 31)
        return fraction ? NaN : sign * Infinity;
    return sign * (exponent ? 1024 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 25);
}
function shcScalar(size, put, get) {
    return { size, put, get };
}
export const shcScalars = {
    bool: shcScalar(4, (v, at, x) => v.setUint32(at, x ? 1 : 0, true), (v, at) => v.getUint32(at, true) !== 0),
    i8: shcScalar(1, (v, at, x) => v.setInt8(at, x), (v, at) => v.getInt8(at)),
    u8: shcScalar(1, (v, at, x) => v.setUint8(at, x), (v, at) => v.getUint8(at)),
    i16: shcScalar(2, (v, at, x) => v.setInt16(at, x, true), (v, at) => v.getInt16(at, true)),
    u16: shcScalar(2, (v, at, x) => v.setUint16(at, x, true), (v, at) => v.getUint16(at, true)),
    i32: shcScalar(4, (v, at, x) => v.setInt32(at, x, true), (v, at) => v.getInt32(at, true)),
    u32: shcScalar(4, (v, at, x) => v.setUint32(at, x, true), (v, at) => v.getUint32(at, true)),
    i64: shcScalar(8, (v, at, x) => v.setBigInt64(at, x, true), (v, at) => v.getBigInt64(at, true)),
    u64: shcScalar(8, (v, at, x) => v.setBigUint64(at, x, true), (v, at) => v.getBigUint64(at, true)),
    f16: shcScalar(2, (v, at, x) => v.setUint16(at, shcToHalf(x), true), (v, at) => shcFromHalf(v.getUint16(at, true))),
    f32: shcScalar(4, (v, at, x) => v.setFloat32(at, x, true), (v, at) => v.getFloat32(at, true)),
    f64: shcScalar(8, (v, at, x) => v.setFloat64(at, x, true), (v, at) => v.getFloat64(at, true)),
};
export function shcPadded(element, size) {
    return { ...element, size };
}
export function shcArray(element, length) {
    const { size: stride, preset } = element;
    return {
        size: stride * length,
        put(view, at, values) {
            if (!(values.length <= length))
                throw new RangeError(`expected at most ${length} elements, found ${values.length}`);
            for (let i = 0; i < values.length; i++) {
                if (values[i] !== undefined)
                    element.put(view, at + i * stride, values[i]);
            }
        },
        get: (view, at) => Array.from({ length }, (_, i) => element.get(view, at + i * stride)),
        preset: preset &&
            ((view, at) => {
                for (let i = 0; i < length; i++)
                    preset(view, at + i * stride);
            }),
    };
}
export function shcMatrix(scalar, columns, rows, stride, isRowMajor = false) {
    const [across, down] = isRowMajor ? [scalar.size, stride] : [stride, scalar.size];
    const offsets = Array.from({ length: columns * rows }, (_, i) => Math.floor(i / rows) * across + (i % rows) * down);
    return {
        size: stride * (isRowMajor ? rows : columns),
        put(view, at, values) {
            if (values.length !== offsets.length) {
                throw new RangeError(`expected the ${offsets.length} numbers of a matrix, found ${values.length}`);
            }
            offsets.forEach((offset, i) => scalar.put(view, at + offset, values[i]));
        },
        get: (view, at) => offsets.map((offset) => scalar.get(view, at + offset)),
    };
}
export function shcStruct(size, fields) {
    return {
        size,
        put(view, at, values) {
            for (const [name, offset, codec] of fields) {
                if (values[name] !== undefined)
                    codec.put(view, at + offset, values[name]);
            }
        },
        get: (view, at) => Object.fromEntries(fields.map(([name, offset, codec]) => [name, codec.get(view, at + offset)])),
        preset(view, at) {
            for (const [, offset, codec, initial] of fields) {
                if (initial === undefined)
                    codec.preset?.(view, at + offset);
                else
                    codec.put(view, at + offset, initial);
            }
        },
    };
}
