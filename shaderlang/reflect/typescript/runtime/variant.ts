// A variant of a shader: its files, and what each API needs to draw with them.
import { type ShcFile } from "./stages.js";
import { ShcWebGl } from "./webgl.js";
import { type ShcGlDescription } from "./webgl_types.js";
import { ShcWebGpu } from "./webgpu.js";
import { type ShcGpuDescription } from "./webgpu_types.js";

export interface ShcDescription {
    readonly webgpu?: ShcGpuDescription;
    readonly webgl?: ShcGlDescription;
}

export class ShcVariant {
    readonly files: readonly ShcFile[];
    readonly description: ShcDescription;

    constructor(files: readonly ShcFile[], description: ShcDescription) {
        this.files = files;
        this.description = description;
    }

    /** The first file for this target of the entry point of this name, or of this stage (`"vert"`). */
    file(entryPoint: string, target: string): ShcFile | undefined {
        return this.files.find((each) => [each.entryPoint, each.stage].includes(entryPoint) && each.target === target);
    }

    /** A variant that has its code for this target, if that is neither embedded nor packed. A path is read once. */
    async load(target: string, read: (file: ShcFile) => Promise<string | Uint8Array>): Promise<ShcVariant> {
        const codes = new Map<string | ShcFile, Promise<string | Uint8Array>>();
        const files = this.files.map(async (file) => {
            if (file.target !== target || file.code !== undefined) return file;
            const code = codes.get(file.path ?? file) ?? read(file);
            codes.set(file.path ?? file, code);
            return { ...file, code: await code };
        });
        return new ShcVariant(await Promise.all(files), this.description);
    }

    get webgpu(): ShcWebGpu {
        if (!this.description.webgpu) throw new Error("the shader was not built for the target `wgsl`");
        return new ShcWebGpu(this.description.webgpu, this.files);
    }

    get webgl(): ShcWebGl {
        if (!this.description.webgl) throw new Error("the shader was not built for the target `glsl-es`");
        return new ShcWebGl(this.description.webgl, this.files);
    }
}
