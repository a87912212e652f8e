// The size of the picture, and what the mouse and the keys do on it.

import { clamp, find } from "./dom.js";

const DEGREES_A_PIXEL = 0.35;
const DEGREES_A_KEY = 5;
const ZOOM_A_KEY = 1.1;
/** A press that moves less than this many pixels is a click. */
const STILL = 4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Viewport {
    /** Where the inspected pixel is, from 0 to 1 across the picture. */
    #picked;
    orbits = false;

    /** `start` is the server's answer. */
    constructor(start, onChange, onSpace) {
        Object.assign(this, {
            start,
            onChange,
            onSpace,
            camera: start.camera,
            canvas: find("canvas"),
            stage: find("#stage"),
        });
        this.stage.classList.toggle("sized", Boolean(start.size));
        new ResizeObserver(onChange).observe(this.stage);
        this.canvas.onpointerdown = (event) => event.button === 0 && this.#drag(event);
        this.canvas.onkeydown = (event) => this.#press(event);
        this.canvas.addEventListener("wheel", (event) => this.#scroll(event), { passive: false });
        find("#home").onclick = () => this.#home();
        find("#inspector button").onclick = () => {
            this.#pick(undefined);
            this.canvas.focus();
        };
    }

    get size() {
        const { clientWidth, clientHeight } = this.stage;
        const scale = Math.min(
            devicePixelRatio,
            this.start.conventions.longestSide / Math.max(clientWidth, clientHeight),
        );
        return this.start.size ?? [clientWidth, clientHeight].map((side) => Math.max(Math.round(side * scale), 1));
    }

    get pixel() {
        const { size } = this;
        return this.#picked?.map((share, axis) => clamp(Math.floor(share * size[axis]), 0, size[axis] - 1));
    }

    get isMoved() {
        return Object.entries(this.start.usualCamera).some(([key, usual]) => this.camera[key] !== usual);
    }

    allowOrbit(orbits) {
        this.orbits = orbits;
        document.body.classList.toggle("flat", !orbits);
    }

    #move(right, down, zoom = 1) {
        if (!this.orbits) return;
        const { steepest, nearest, farthest } = this.start.conventions;
        const { turn, rise, distance } = this.camera;
        // Few digits, so that a command can give the very same camera.
        const short = (number) => Number(number.toFixed(3));
        this.camera = {
            turn: short((turn - right) % 360),
            rise: short(clamp(rise + down, -steepest, steepest)),
            distance: short(clamp(distance * zoom, nearest, farthest)),
        };
        this.onChange();
    }

    #home() {
        this.camera = this.start.usualCamera;
        this.onChange();
    }

    #pick(shares) {
        this.#picked = shares;
        const marker = find("#marker");
        marker.hidden = !shares;
        if (shares) [marker.style.left, marker.style.top] = shares.map((share) => `${100 * share}%`);
        // The card keeps out of the marker's way.
        find("#inspector").classList.toggle("above", shares?.[1] > 0.5);
        this.onChange();
    }

    #drag(first) {
        const { canvas } = this;
        let last = first;
        canvas.setPointerCapture(first.pointerId);
        canvas.onpointermove = (event) => {
            const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
            if (last === first && Math.hypot(right, down) < STILL) return;
            this.#move(right * DEGREES_A_PIXEL, down * DEGREES_A_PIXEL);
            last = event;
        };
        canvas.onpointerup = canvas.onpointercancel = ({ type }) => {
            canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
            const { left, top, width, height } = canvas.getBoundingClientRect();
            if (last === first && type === "pointerup")
                this.#pick([(first.clientX - left) / width, (first.clientY - top) / height]);
        };
    }

    #scroll(event) {
        if (!this.orbits) return;
        event.preventDefault();
        this.#move(0, 0, ZOOM_A_KEY ** clamp(event.deltaY / 100, -2, 2));
    }

    #press(event) {
        const arrow = ARROWS[event.key];
        const step = (by) =>
            this.pixel.map((each, axis) => (clamp(each + by[axis], 0, this.size[axis] - 1) + 0.5) / this.size[axis]);
        const actions = {
            "+": () => this.#move(0, 0, 1 / ZOOM_A_KEY),
            "=": () => this.#move(0, 0, 1 / ZOOM_A_KEY),
            "-": () => this.#move(0, 0, ZOOM_A_KEY),
            " ": this.onSpace,
            Home: () => this.#home(),
            Enter: () => this.#pick(this.#picked ?? [0.5, 0.5]),
            Escape: () => this.#pick(undefined),
        };
        if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || actions[event.key])) return;
        event.preventDefault();
        if (!arrow) actions[event.key]();
        else if (this.#picked) this.#pick(step(arrow.map((each) => each * (event.shiftKey ? 10 : 1))));
        else this.#move(...arrow.map((each) => each * DEGREES_A_KEY));
    }
}
