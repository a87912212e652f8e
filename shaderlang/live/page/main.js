// Joins the parts of the page, and does what is due: load the shader, draw it, inspect a pixel.

import { Clock } from "./clock.js";
import { commandOf, copy } from "./command.js";
import { Controls } from "./controls.js";
import { find } from "./dom.js";
import { showPixel } from "./inspector.js";
import { showProblems, showStatus } from "./problems.js";
import { Renderer } from "./renderer.js";
import { ask, follow } from "./server.js";
import { Tabs } from "./tabs.js";
import { Overrides } from "./values.js";
import { Viewport } from "./viewport.js";
import { openWebGl } from "./webgl.js";
import { openWebGpu } from "./webgpu.js";

const fail = ({ message }) => showProblems([{ severity: "error", message }]);

class Preview {
    #due = { scene: false, picture: false };
    #isWorking = false;
    /** Whether the files on disk give the shader that is drawn, so that the server can make its probe. */
    #isCurrent = false;
    #hasTime = false;
    /** The entry points that were asked for, and are drawn. */
    #named = [];
    /** By the paths of the light directions: whether they point the other way. */
    #reversals = new Map();

    constructor(start, renderer) {
        Object.assign(this, { start, renderer });
        const { entries, mesh, options, textures } = start;
        const asMap = (object) => new Map(Object.entries(object));
        this.wishes = { entries, mesh, options: asMap(options), textures: asMap(textures), overrides: new Overrides() };
        const [redraw, reload] = [() => this.#need("picture"), () => this.#need("scene")];
        this.clock = new Clock(redraw);
        this.viewport = new Viewport(start, redraw, () => this.clock.toggle());
        this.controls = new Controls(this.wishes, start.shapes, { value: redraw, choice: reload, failure: fail });
        this.tabs = new Tabs(start.tabs, (tab) => ask("listing", { ...this.#choice, tab }));
        this.marks = find("#marks");
        this.marks.onclick = () => {
            this.marks.ariaPressed = this.marks.ariaPressed !== "true";
            redraw();
        };
        find("#copy").onclick = () =>
            renderer.stage &&
            copy(commandOf(start, this.wishes, this.#named, renderer.stage, this.viewport, this.clock.seconds));
        follow(reload, () => showStatus("error", "Disconnected"));
    }

    get #choice() {
        const { entries, mesh, options, textures } = this.wishes;
        const keys = Object.fromEntries([...textures].map(([name, file]) => [name, file.key]));
        return {
            target: this.renderer.device.target,
            entries,
            mesh: mesh?.key,
            options: Object.fromEntries(options),
            textures: keys,
        };
    }

    get #view() {
        return {
            size: this.viewport.size,
            camera: this.viewport.camera,
            time: this.clock.seconds,
            overrides: this.wishes.overrides,
        };
    }

    #need(what) {
        this.#due[what] = true;
        if (!this.#isWorking) this.#work();
    }

    /** One thing at a time, so that nothing is drawn with what a load has destroyed. */
    async #work() {
        const due = this.#due;
        find("#stage").ariaBusy = this.#isWorking = true;
        while (due.scene || due.picture) {
            const what = due.scene ? "scene" : "picture";
            // A hidden window gets no frames, and needs none.
            if (what === "picture") await new Promise(requestAnimationFrame);
            due[what] = false;
            await (what === "scene" ? this.#load() : this.#draw()).catch(fail);
        }
        find("#stage").ariaBusy = this.#isWorking = false;
    }

    async #load() {
        this.#isCurrent = false;
        const scene = await ask("scene", this.#choice);
        if (scene.staging) {
            await this.renderer.load(scene);
            const { stage } = this.renderer;
            this.#isCurrent = this.#due.picture = true;
            this.#named = scene.named;
            this.#startClock(stage.timeLeaf);
            await this.#turnLight(stage.plan.leaves.filter((leaf) => leaf.reversed));
            this.viewport.allowOrbit(stage.orbits);
            this.controls.show(stage.plan, scene);
        }
        showProblems(scene.problems);
        this.tabs.refresh();
    }

    #startClock(leaf) {
        this.clock.enable(Boolean(leaf));
        if (!leaf || this.#hasTime) return;
        this.#hasTime = true;
        this.clock.seek(Number((leaf.given ?? leaf.initial)[0]) || 0);
        this.clock.run(!leaf.given && !matchMedia("(prefers-reduced-motion)").matches);
    }

    /** As the still preview does, but once, so that the light stays while the shader is edited. */
    async #turnLight(leaves) {
        const key = leaves.map((leaf) => leaf.path).join();
        const turn = () => leaves.forEach((leaf) => (leaf.initial = leaf.reversed.map(Number)));
        if (leaves.length && !this.#reversals.has(key)) {
            const [view, usual] = [{ ...this.#view, camera: this.start.camera }, leaves.map((leaf) => leaf.initial)];
            const before = await this.renderer.brightness(view);
            turn();
            this.#reversals.set(
                key,
                (await this.renderer.brightness(view)) > this.start.conventions.clearlyBrighter * before,
            );
            leaves.forEach((leaf, index) => (leaf.initial = usual[index]));
        }
        if (this.#reversals.get(key)) turn();
    }

    async #draw() {
        const { renderer } = this;
        if (!renderer.stage) return;
        const marks = this.marks.ariaPressed === "true";
        if ((marks || this.viewport.pixel) && !renderer.hasProbe && this.#isCurrent)
            await this.#loadProbe().catch(fail);
        const [view, { pixel }] = [this.#view, this.viewport];
        await renderer.draw(view, marks && renderer.hasProbe);
        if (!pixel || !renderer.hasProbe) showPixel(undefined);
        else showPixel(pixel, await renderer.inspect(view.size, pixel));
        if (this.clock.isRunning) {
            this.clock.show();
            this.#due.picture = true;
        }
    }

    async #loadProbe() {
        this.#isCurrent = false;
        const answer = await ask("probe", this.#choice);
        // Another plan means that a save has come between, and a load will follow.
        if (answer.staging === this.renderer.stage.address) await this.renderer.loadProbe(answer);
        else if (!answer.staging) showProblems(answer.problems);
    }
}

async function open() {
    const canvas = find("canvas");
    const start = await ask("start", {});
    document.title = `${(find("#file").textContent = start.path.split(/[\\/]/).at(-1))} – shc preview`;
    find("#file").title = start.path;
    const onLoss = () => fail(new Error("the browser has lost its graphics device; reload this page"));
    const wantsWebGl = new URLSearchParams(location.search).get("api") === "webgl";
    const device =
        (!wantsWebGl && (await openWebGpu(canvas, start.conventions, onLoss))) ||
        openWebGl(canvas, start.conventions, onLoss);
    if (!device) throw new Error("this browser has neither WebGPU nor WebGL 2");
    const api = Object.assign(find("#api"), {
        value: device.api,
        onchange: () => (location.search = `api=${api.value}`),
    });
    api.disabled = device.api === "webgl" && !wantsWebGl;
    new Preview(start, await Renderer.open(device, canvas, await ask("presenter", { target: device.target })));
}

open().catch(fail);
