// The time, and the bar that plays and scrubs it.

import { find } from "./dom.js";

/** The scrubber's range doubles from this, to hold the time. */
const SHORTEST_RANGE = 10;

export class Clock {
    #seconds = 0;
    /** When it had `#seconds`, while it runs. */
    #since;
    /** Whether it ran when an edit took the time from the shader. */
    #resumes = false;

    constructor(onChange) {
        this.onChange = onChange;
        [this.button, this.scrubber, this.box] = ["#play", "#scrub", "#time"].map(find);
        this.button.onclick = () => this.toggle();
        this.box.onfocus = this.scrubber.onpointerdown = () => this.run(false);
        for (const input of [this.scrubber, this.box]) {
            input.oninput = () => Number.isFinite(input.valueAsNumber) && this.seek(input.valueAsNumber);
        }
        this.enable(false);
    }

    get isRunning() {
        return this.#since !== undefined;
    }

    get seconds() {
        return this.#seconds + (this.isRunning ? Math.round(performance.now() - this.#since) / 1000 : 0);
    }

    enable(isEnabled) {
        for (const each of [this.button, this.scrubber, this.box]) each.disabled = !isEnabled;
        find("#bar").classList.toggle("timeless", !isEnabled);
        const shouldRun = this.isRunning || this.#resumes;
        this.#resumes = shouldRun && !isEnabled;
        this.run(shouldRun && isEnabled);
    }

    toggle() {
        this.run(!this.isRunning && !this.button.disabled);
    }

    run(isRunning) {
        if (isRunning === this.isRunning) return;
        [this.#seconds, this.#since] = [Number(this.seconds.toFixed(2)), isRunning ? performance.now() : undefined];
        this.button.ariaLabel = isRunning ? "Pause" : "Play";
        this.show();
        this.onChange();
    }

    seek(seconds) {
        this.run(false);
        this.#seconds = seconds;
        this.show();
        this.onChange();
    }

    show() {
        const { seconds } = this;
        this.scrubber.max = Math.max(
            this.scrubber.max,
            SHORTEST_RANGE * 2 ** Math.ceil(Math.log2(Math.abs(seconds) / SHORTEST_RANGE)),
        );
        this.scrubber.value = seconds;
        if (this.box.valueAsNumber !== seconds) this.box.value = this.isRunning ? seconds.toFixed(2) : seconds;
    }
}
