// The reader of a pack, and the arithmetic of keys. docs/pack.md defines both.
import { type ShcBytes, shcView } from "./buffers.js";
import { type ShcFile } from "./stages.js";
import { type ShcDescription, ShcVariant } from "./variant.js";
declare const SHC_PACK_TABLES: readonly ShcPackTable[];

/** The name of a table, the bytes of a row, and each field's name, offset and mark. */
export type ShcPackTable = readonly [string, number, readonly (readonly [string, number, string])[]];

export class ShcPackError extends Error {
    override readonly name = "ShcPackError";
}

const SHC_PACK_MAGIC = "SHCPACK\0";
const SHC_PACK_VERSION = 1;
const SHC_PACK_HEADER = 24;
const SHC_CRC_STEPS = Int32Array.from({ length: 256 }, (_, byte) => {
    for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
    return byte;
});

function shcCrc32(bytes: Uint8Array): number {
    let crc = -1;
    for (let i = 0; i < bytes.length; i++) crc = SHC_CRC_STEPS[(crc ^ bytes[i]!) & 0xff]! ^ (crc >>> 8);
    return ~crc >>> 0;
}

function shcExpect(condition: boolean, fault: string): void {
    if (!condition) throw new ShcPackError(fault);
}

/** The tables of one shader. A row is known by its offset in the pack. */
export class ShcSection {
    readonly interfaceDigest: number;
    private readonly bytes: Uint8Array;
    private readonly view: DataView;
    private readonly tables = new Map<
        string,
        { start: number; count: number; size: number; fields: ShcPackTable[2] }
    >();
    private readonly strings: Uint8Array;

    constructor(bytes: Uint8Array, start: number, size: number, interfaceDigest: number) {
        this.bytes = bytes;
        this.view = shcView(bytes);
        this.interfaceDigest = interfaceDigest;
        let at = start + 4 * (SHC_PACK_TABLES.length + 1);
        shcExpect(at <= start + size, "a section is cut short");
        SHC_PACK_TABLES.forEach(([name, rowSize, fields], index) => {
            const count = this.word(start + 4 * index);
            this.tables.set(name, { start: at, count, size: rowSize, fields });
            at += count * rowSize;
        });
        const end = at + this.word(start + 4 * SHC_PACK_TABLES.length);
        shcExpect(end === start + size, "a section's tables do not fill it");
        this.strings = bytes.subarray(at, end);
        shcExpect(this.strings[this.strings.length - 1] === 0, "a section's strings do not end");
        this.checkRows();
        const keys = Array.from({ length: this.count("variant") }, (_, row) => this.wholeKey(row));
        const rise = keys.every((key, row) => !row || keys[row - 1]! < key);
        shcExpect(rise, "the keys are out of order");
    }

    /** The variant of this key. They are in the order of their keys. */
    find(key: number): ShcVariant | undefined {
        let [low, high] = [0, this.count("variant")];
        while (low < high) {
            const middle = (low + high) >>> 1;
            const found = this.key(middle);
            if (found === key) return this.variant(middle);
            [low, high] = found < key ? [middle + 1, high] : [low, middle];
        }
        return undefined;
    }

    keys(): number[] {
        return Array.from({ length: this.count("variant") }, (_, row) => this.key(row));
    }

    string(offset: number): string {
        return new TextDecoder("utf-8", { ignoreBOM: true }).decode(
            this.strings.slice(offset, this.strings.indexOf(0, offset)),
        );
    }

    /** Whether its name comes after that of `other`, byte by byte. */
    follows(other: ShcSection): boolean {
        const at = this.strings.findIndex((byte, index) => !byte || byte !== other.strings[index]);
        return this.strings[at]! > other.strings[at]!;
    }

    private checkRows(): void {
        for (const { start, count, size, fields } of this.tables.values()) {
            for (const [, offset, mark] of fields) {
                const run = mark.endsWith("[]") ? this.count(mark.slice(0, -2)) : undefined;
                const limit =
                    mark === "text" ? this.strings.length : mark === "code" ? this.count("output") : undefined;
                for (let at = start + offset; at < start + count * size; at += size) {
                    if (run !== undefined)
                        shcExpect(this.word(at) + this.word(at + 4) <= run, "a run lies outside its table");
                    if (limit !== undefined)
                        shcExpect(this.word(at) < limit, "a string or an output lies outside its table");
                }
            }
        }
        for (let row = 0; row < this.count("output"); row++) {
            const [start, end] = this.span(row);
            shcExpect(start % 16 === 0 && this.bytes[end] === 0, "an output lies outside the pack");
        }
    }

    private variant(row: number): ShcVariant {
        const run = this.place("variant", row, "files");
        const files = Array.from({ length: this.word(run + 4) }, (_, index) => this.file(this.word(run) + index));
        let description: ShcDescription;
        try {
            description = { ...JSON.parse(this.text("variant", row, "web") || "{}") };
        } catch {
            throw new ShcPackError("a variant's description is not JSON");
        }
        return new ShcVariant(files, description);
    }

    private file(row: number): ShcFile {
        const output = this.word(this.place("file", row, "code"));
        return {
            entryPoint: this.text("file", row, "entry_point"),
            stage: this.text("file", row, "stage"),
            target: this.text("file", row, "target"),
            emittedName: this.text("file", row, "emitted_name"),
            code: this.bytes.subarray(...this.span(output)),
            digest: this.view.getBigUint64(this.place("file", row, "digest"), true),
        };
    }

    private span(output: number): [number, number] {
        const start = this.word(this.place("output", output, "offset"));
        return [start, start + this.word(this.place("output", output, "size"))];
    }

    private key(row: number): number {
        return Number(this.wholeKey(row));
    }

    private wholeKey(row: number): bigint {
        return this.view.getBigUint64(this.place("variant", row, "key"), true);
    }

    private text(table: string, row: number, field: string): string {
        return this.string(this.word(this.place(table, row, field)));
    }

    private count(table: string): number {
        return this.tables.get(table)!.count;
    }

    private place(table: string, row: number, field: string): number {
        const { start, size, fields } = this.tables.get(table)!;
        return start + row * size + fields.find(([name]) => name === field)![1];
    }

    private word(at: number): number {
        return this.view.getUint32(at, true);
    }
}

export class ShcPack {
    readonly sections = new Map<string, ShcSection>();

    constructor(source: ShcBytes) {
        const view = shcView(source);
        const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
        const word = (at: number) => view.getUint32(at, true);
        const magic = String.fromCharCode(...bytes.subarray(0, SHC_PACK_MAGIC.length));
        shcExpect(bytes.length >= SHC_PACK_HEADER && magic === SHC_PACK_MAGIC, "this is not a pack");
        shcExpect(word(8) === SHC_PACK_VERSION, `the pack has version ${word(8)}, not ${SHC_PACK_VERSION}`);
        shcExpect(word(16) === bytes.length, `the pack has ${bytes.length} bytes of ${word(16)}`);
        shcExpect(word(12) === shcCrc32(bytes.subarray(16)), "the pack's checksum is wrong");

        const directoryEnd = SHC_PACK_HEADER + 12 * word(20);
        shcExpect(directoryEnd <= bytes.length, "the directory runs past the pack's end");
        let previous: ShcSection | undefined;
        for (let at = SHC_PACK_HEADER, end = directoryEnd; at < directoryEnd; at += 12) {
            const [start, size] = [word(at), word(at + 4)];
            shcExpect(start % 4 === 0 && start >= end && start + size <= bytes.length, "a section is out of place");
            const section = new ShcSection(bytes, start, size, word(at + 8));
            shcExpect(!previous || section.follows(previous), "the shaders are out of order");
            previous = section;
            this.sections.set(section.string(0), section);
            end = start + size;
        }
    }

    get shaders(): string[] {
        return [...this.sections.keys()];
    }

    /** Those of the variants that were built. */
    keys(shader: string): number[] {
        return this.sections.get(shader)?.keys() ?? [];
    }

    /** It changes with the types and constants of the shader's bindings. */
    interfaceOf(shader: string): number | undefined {
        return this.sections.get(shader)?.interfaceDigest;
    }
}

/** The code of its variants is a view of `bytes`. A damaged pack throws `ShcPackError`. */
export function shc_pack_open(bytes: ShcBytes): ShcPack {
    return new ShcPack(bytes);
}

export function shc_pack_find(pack: ShcPack, shader: string, key: number): ShcVariant | undefined {
    return pack.sections.get(shader)?.find(key);
}

/** What an option adds to a key. `seed` stands for its name, and `scalar` is its type. */
export function shcKeyTerm(seed: bigint, value: number | bigint | boolean, scalar: string): bigint {
    const bits = new DataView(new ArrayBuffer(8));
    if (scalar === "f32") bits.setFloat32(0, Number(value), true);
    else if (scalar === "f64") bits.setFloat64(0, Number(value), true);
    else bits.setBigUint64(0, BigInt(value), true);
    let word = BigInt.asUintN(64, seed + bits.getBigUint64(0, true));
    word = BigInt.asUintN(64, (word ^ (word >> 30n)) * 0xbf58476d1ce4e5b9n);
    word = BigInt.asUintN(64, (word ^ (word >> 27n)) * 0x94d049bb133111ebn);
    return word ^ (word >> 31n);
}
