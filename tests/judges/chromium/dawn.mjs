// Serves the page's WebGPU judge on Dawn's null back end: a request on each line of input, a reply on each of output.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";

const { create, globals } = await import(pathToFileURL(`${process.argv[2]}/index.js`));
Object.assign(globalThis, globals);
Object.defineProperty(globalThis, "navigator", { value: { gpu: create(["backend=null"]) } });
for (const filename of ["page/protocol.js", "page/webgpu.js"]) {
    runInThisContext(readFileSync(new URL(filename, import.meta.url), "utf8"), { filename });
}

for await (const line of createInterface({ input: process.stdin })) {
    console.log(await answer(judges.webgpu, line));
}
// Dawn would keep the process alive.
process.exit();
