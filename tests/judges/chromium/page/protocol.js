// The other end of protocol.py. These are classic scripts, since a `file:` page may not import modules.
"use strict";

// A judge takes a request and a reply. It adds errors and warnings to the reply, and sets its `results`, or `lost` to
// the reason why the device has gone.
const judges = {};

async function answer(judge, text) {
    const request = JSON.parse(text, (_, value) => (value?.base64 === undefined ? value : fromBase64(value.base64)));
    const reply = { errors: [], warnings: [] };
    await judge(request, reply);
    return JSON.stringify(reply, (_, value) => (ArrayBuffer.isView(value) ? { base64: toBase64(value) } : value));
}

function fromBase64(text) {
    return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}

function toBase64(view) {
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

// A message with the line that it is about.
function quoting(message, source, line) {
    return line ? `${message}\n    ${source.split("\n")[line - 1]?.trim()}` : message;
}
