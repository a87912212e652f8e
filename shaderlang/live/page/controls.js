// The panel of options, values, images and the mesh.

import { element, fill, find } from "./dom.js";
import { sentence } from "./problems.js";
import { upload } from "./server.js";
import { menu, toggle, widgetOf } from "./widgets.js";

/** `coatRoughness` and `coat_roughness` give "Coat roughness". */
function titled(name) {
    const words = name
        .replace(/(?<=[a-z\d])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`)
        .replaceAll("_", " ")
        .trim();
    return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Without `reset` it has nothing to go back to. */
function row(path, name, doc, inputs, reset) {
    // The button hides once it has been pressed, and would take the focus with it.
    const onclick = () => {
        [inputs].flat()[0].focus();
        reset();
    };
    const about = { className: "quiet reset", ariaLabel: `Reset ${path}`, title: "Back to the default" };
    const back = reset && element("button", { ...about, onclick }, "↺");
    const label = element("span", { className: "name", title: path }, titled(name));
    return element(
        "div",
        { className: "row" },
        label,
        element("div", { className: "inputs" }, inputs),
        back,
        doc && element("p", {}, sentence(doc)),
    );
}

/** Calls `take` with a file that is dropped on the element. */
function acceptDrops(target, take) {
    const hover = (isOver) => (event) => {
        event.preventDefault();
        event.stopPropagation();
        target.classList.toggle("dropping", isOver);
        if (event.type === "drop" && event.dataTransfer.files.length) take(event.dataTransfer.files[0]);
    };
    Object.assign(target, { ondragover: hover(true), ondragleave: hover(false), ondrop: hover(false) });
}

export class Controls {
    /** The titles of the groups that the user has opened or closed. */
    #opened = new Map();

    /** It changes `wishes`, and then calls `on.value` or, if the server must be asked, `on.choice`. */
    constructor(wishes, shapes, on) {
        Object.assign(this, { wishes, shapes, on });
        acceptDrops(document.body, (file) => {
            const image = this.plan?.images.find((each) => each.takesFile);
            if (file.type.startsWith("image/") && image) this.#takeImage(image.name, file);
            else if (this.plan?.takesMesh && !file.type.startsWith("image/")) this.#takeMesh(file);
            else on.failure(new Error(`this shader has no use for \`${file.name}\``));
        });
    }

    /** `scene` is the server's answer, whose plan this is. */
    show(plan, scene) {
        const key = JSON.stringify([
            scene.staging,
            scene.entries,
            scene.entry,
            this.wishes.mesh,
            [...this.wishes.textures],
        ]);
        if (key === this.key) return;
        Object.assign(this, { plan, key });
        const panel = find("#controls");
        const [focused, { scrollTop }] = [
            panel.contains(document.activeElement) && document.activeElement.ariaLabel,
            panel,
        ];
        const images = plan.images.filter((each) => each.takesFile);
        const drawn = [
            scene.entries.length > 1 && this.#entry(scene),
            plan.takesMesh && this.#mesh(),
            ...images.map((each) => this.#image(each)),
        ];
        fill(panel, [
            plan.options.length > 0 &&
                this.#group("Options", true, () => plan.options.map((each) => this.#option(each))),
            ...this.#valueGroups(plan.leaves),
            drawn.some(Boolean) && this.#group("Inputs", true, () => drawn),
        ]);
        panel.scrollTop = scrollTop;
        if (focused)
            [...panel.querySelectorAll("[aria-label]")]
                .find((each) => each.ariaLabel === focused)
                ?.focus({ preventScroll: true });
    }

    /** Its rows are made when it is first open, since an array may have a thousand. */
    #group(title, isOpen, rows, key = title) {
        const group = element("details", { open: this.#opened.get(key) ?? isOpen }, element("summary", {}, title));
        const complete = () => group.open && group.children.length === 1 && group.append(element("div", {}, rows()));
        group.ontoggle = () => {
            this.#opened.set(key, group.open);
            complete();
        };
        complete();
        return group;
    }

    /** One for each struct or array. Those with the most defaults of their own, which an artist tunes, come first. */
    #valueGroups(leaves) {
        const groups = Map.groupBy(leaves, (leaf) => leaf.path.replace(/\[\d+\]$|\.[^.]*$|^[^.[]*$/, ""));
        const tuned = (leaves) => leaves.filter((leaf) => !leaf.role && leaf.columns === 1).length;
        const [first, later] = [
            [...groups].filter(([path]) => !/\[[1-9]/.test(path)),
            [...groups].filter(([path]) => /\[[1-9]/.test(path)),
        ];
        const group = ([path, own], isOpen) =>
            this.#group(path || "Values", isOpen, () => own.map((leaf) => this.#value(leaf, path)), `.${path}`);
        const isWorthShowing = (own) => own.length <= 32 && own.some((leaf) => leaf.columns === 1 && !leaf.supplier);
        return [
            ...first.sort(([, a], [, b]) => tuned(b) - tuned(a)).map((each) => group(each, isWorthShowing(each[1]))),
            later.length > 0 && this.#group("Further elements", false, () => later.map((each) => group(each, false))),
        ];
    }

    #value(leaf, owner) {
        const { overrides } = this.wishes;
        const name = leaf.path.slice(owner.length).replace(/^\./, "");
        if (leaf.supplier === "clock" || (leaf.supplier && !overrides.get(leaf))) {
            return row(
                leaf.path,
                name,
                leaf.doc,
                element("span", { className: "supplied" }, `from the ${leaf.supplier}`),
            );
        }
        const present = () => overrides.get(leaf) ?? leaf.initial;
        const show = () => {
            widget.show(present());
            made.classList.toggle("changed", Boolean(overrides.get(leaf)));
        };
        const set = (numbers) => {
            overrides.set(leaf, numbers);
            show();
            this.on.value();
        };
        const widget = widgetOf(leaf, (parts) => set(Object.assign([...present()], parts)));
        const made = row(leaf.path, name, leaf.doc, widget.inputs, () => set(undefined));
        if (leaf.columns > 1) made.querySelector(".inputs").classList.add(`rows-${leaf.rows}`);
        show();
        return made;
    }

    #option({ name, doc, value, values, scalar, default: usual }) {
        const { options } = this.wishes;
        const show = (text) => {
            input[scalar === "bool" ? "checked" : "value"] = scalar === "bool" ? text === "true" : text;
            made.classList.toggle("changed", options.has(name));
        };
        const set = (text) => {
            if (text === String(usual)) options.delete(name);
            else options.set(name, text);
            show(text);
            this.on.choice();
        };
        const input =
            scalar === "bool"
                ? toggle(name, (isOn) => set(String(isOn)))
                : values
                  ? menu(
                        name,
                        values.map((each) => [String(each), String(each)]),
                        set,
                    )
                  : element("input", {
                        type: "text",
                        ariaLabel: name,
                        spellcheck: false,
                        onchange: () => set(input.value),
                    });
        const made = row(name, name, doc, input, usual !== undefined && (() => set(String(usual))));
        show(String(value));
        return made;
    }

    #entry({ entries, entry }) {
        const select = menu(
            "Entry point",
            entries.map((each) => [each, each]),
            (name) => this.#wish(() => (this.wishes.entries = [name])),
        );
        select.value = entry;
        return row("--entry", "Entry point", undefined, select);
    }

    #mesh() {
        const { mesh } = this.wishes;
        const shapes = [["", "automatic"], ...this.shapes.map((each) => [each, each])];
        const file = mesh && !this.shapes.includes(mesh.key) ? [[mesh.key, mesh.name]] : [];
        const choose = (key) =>
            this.#wish(() => (this.wishes.mesh = key === mesh?.key ? mesh : key ? { key, name: key } : null));
        const select = menu("Mesh", [...shapes, ...file], choose);
        select.value = mesh?.key ?? "";
        const take = (file) => this.#takeMesh(file);
        const made = row("--mesh", "Mesh", undefined, [select, this.#fileButton("Mesh file", "Drop or choose", take)]);
        acceptDrops(made, take);
        return made;
    }

    #image({ name, doc }) {
        const given = this.wishes.textures.get(name);
        const take = (file) => this.#takeImage(name, file);
        const button = this.#fileButton(name, given?.name ?? "Drop or choose an image", take);
        const made = row(name, name, doc, button, () => this.#wish(() => this.wishes.textures.delete(name)));
        made.classList.toggle("changed", Boolean(given));
        acceptDrops(made, take);
        return made;
    }

    #fileButton(name, text, take) {
        const chooser = element("input", {
            type: "file",
            onchange: () => chooser.files.length && take(chooser.files[0]),
        });
        return element(
            "button",
            { className: "file", ariaLabel: name, title: text, onclick: () => chooser.click() },
            text,
        );
    }

    #takeMesh(file) {
        upload("mesh", file).then((kept) => this.#wish(() => (this.wishes.mesh = kept)), this.on.failure);
    }

    #takeImage(name, file) {
        upload("image", file).then((kept) => this.#wish(() => this.wishes.textures.set(name, kept)), this.on.failure);
    }

    #wish(change) {
        change();
        this.on.choice();
    }
}
