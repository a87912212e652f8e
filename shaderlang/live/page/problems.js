// Errors and warnings, over the last good picture, and the status in the header.

import { element, fill, find, styled } from "./dom.js";

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** What is between backticks is code. */
export function sentence(text) {
    return text.split("`").map((piece, index) => (index % 2 ? element("code", {}, piece) : piece));
}

export function problemCard({ severity, code, message, excerpt }) {
    const title = element(
        "summary",
        {},
        element("b", {}, severity),
        element("span", {}, sentence(message)),
        code && element("small", {}, code),
    );
    return element(
        "details",
        { className: `problem ${severity}`, open: severity === "error" },
        title,
        excerpt && styled(excerpt),
    );
}

export function showStatus(state, text) {
    Object.assign(find("#status"), { textContent: text }).dataset.state = state;
}

export function showProblems(problems) {
    const errors = problems.filter((each) => each.severity === "error");
    const shown = errors.length ? errors : problems;
    fill(find("#problems"), shown.map(problemCard));
    find("#problems").hidden = !shown.length;
    if (shown.length) showStatus(shown[0].severity, count(shown.length, shown[0].severity));
    else showStatus("good", "Up to date");
}
