import { ShcWebGl } from "./webgl.js";
import { ShcWebGpu } from "./webgpu.js";
export class ShcVariant {
    constructor(files, description) {
        this.files = files;
        this.description = description;
    }
    file(entryPoint, target) {
        return this.files.find((each) => [each.entryPoint, each.stage].includes(entryPoint) && each.target === target);
    }
    async load(target, read) {
        const codes = new Map();
        const files = this.files.map(async (file) => {
            if (file.target !== target || file.code !== undefined)
                return file;
            const code = codes.get(file.path ?? file) ?? read(file);
            codes.set(file.path ?? file, code);
            return { ...file, code: await code };
        });
        return new ShcVariant(await Promise.all(files), this.description);
    }
    get webgpu() {
        if (!this.description.webgpu)
            throw new Error("the shader was not built for the target `wgsl`");
        return new ShcWebGpu(this.description.webgpu, this.files);
    }
    get webgl() {
        if (!this.description.webgl)
            throw new Error("the shader was not built for the target `glsl-es`");
        return new ShcWebGl(this.description.webgl, this.files);
    }
}
