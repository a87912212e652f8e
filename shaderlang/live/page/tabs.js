// The tabs of the side panel: the controls, the code for each target, and the layouts.

import { element, fill, find, styled } from "./dom.js";
import { problemCard } from "./problems.js";

const CONTROLS = "controls";

export class Tabs {
    #chosen;
    #asked = 0;

    /** `askFor` gives the server's listing of a tab. */
    constructor(titles, askFor) {
        this.askFor = askFor;
        const tab = ([value, title]) =>
            element("button", { role: "tab", value, onclick: () => this.#choose(value) }, title);
        this.buttons = Object.entries({ [CONTROLS]: "Controls", ...titles }).map(tab);
        fill(find("#tabs"), this.buttons);
        find("#tabs").onkeydown = (event) => {
            const at = this.buttons.indexOf(event.target);
            const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
            if (next === undefined) return;
            event.preventDefault();
            const button = this.buttons.at(next % this.buttons.length);
            button.focus();
            button.click();
        };
        this.#choose(CONTROLS);
    }

    #choose(tab) {
        this.#chosen = tab;
        for (const each of this.buttons)
            Object.assign(each, { ariaSelected: each.value === tab, tabIndex: each.value === tab ? 0 : -1 });
        find("#controls").hidden = tab !== CONTROLS;
        find("#listing").hidden = tab === CONTROLS;
        find("#listing").replaceChildren();
        this.refresh();
    }

    async refresh() {
        const turn = ++this.#asked;
        if (this.#chosen === CONTROLS) return;
        const failed = ({ message }) => ({ problems: [{ severity: "error", message }] });
        const { listings, problems } = await this.askFor(this.#chosen).catch(failed);
        if (turn !== this.#asked) return;
        const listed = listings?.flatMap(({ title, runs }) => [title && element("h2", {}, title), styled(runs)]);
        const panel = find("#listing");
        const { scrollTop } = panel;
        fill(panel, listed ?? problems.map(problemCard));
        panel.scrollTop = scrollTop;
    }
}
