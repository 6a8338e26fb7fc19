// Puts each of gnuplot's pictures into the page itself, where it can be pointed at and enlarged.

/**
 * @param {string} tag
 * @param {Record<string, string|number>} attributes
 * @returns {SVGElement}
 */
function makeShape(tag, attributes) {
    const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes))
        shape.setAttribute(name, String(value));
    return shape;
}

/**
 * @param {HTMLImageElement} image
 * @param {string} prefix for its ids, which every picture shares
 * @returns {SVGSVGElement}
 */
function parsePicture(image, prefix) {
    const text = decodeURIComponent(image.src.slice(image.src.indexOf(",") + 1));
    const parsed = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    const svg = /** @type {SVGSVGElement} */ (/** @type {unknown} */ (parsed));
    for (const unwanted of svg.querySelectorAll("title, desc"))
        unwanted.remove();
    for (const element of svg.querySelectorAll("[id]"))
        element.id = prefix + element.id;
    for (const use of svg.querySelectorAll("use"))
        use.setAttribute("href", `#${prefix}${use.href.baseVal.slice(1)}`);
    svg.setAttribute("role", "group");
    svg.setAttribute("aria-label", image.alt);
    return svg;
}

/**
 * A legend's entry shows its curves alone, and then all again. Guides stay.
 * @param {SVGSVGElement} svg
 * @param {Curve[]} curves
 */
function addLegend(svg, curves) {
    const groups = svg.querySelectorAll("g[id*='gnuplot_plot_']");
    /** @type {Map<SVGElement, ?string>} */
    const entries = new Map();
    /** @param {SVGElement} entry */
    const toggle = (entry) => {
        const chosen = entry.getAttribute("aria-pressed") === "true" ? null : entries.get(entry);
        for (const [other, label] of entries)
            other.setAttribute("aria-pressed", String(label === chosen));
        for (const [index, curve] of curves.entries()) {
            curve.dimmed = chosen !== null && curve.label !== null && curve.label !== chosen;
            groups[index].classList.toggle("dimmed", curve.dimmed);
        }
    };
    for (const {key, label} of curves) {
        if (!key)
            continue;
        const entry = makeShape("rect", {
            ...key,
            class: "key",
            tabindex: 0,
            role: "button",
            "aria-label": `Show only ${label}`,
            "aria-pressed": "false"
        });
        entry.onclick = () => toggle(entry);
        entry.onkeydown = (event) => {
            if (event.key !== "Enter" && event.key !== " ")
                return;
            event.preventDefault();
            toggle(entry);
        };
        entries.set(entry, label);
        svg.append(entry);
    }
}

/**
 * @param {SVGSVGElement} svg
 * @param {Panel[]} panels
 */
function addPointing(svg, panels) {
    const ring = makeShape("circle", {class: "ring", r: 7});
    /** @param {PointerEvent} event */
    const point = (event) => {
        const {left, top, width} = svg.getBoundingClientRect(),
                          zoom = width / svg.viewBox.baseVal.width;
        const reach = (event.pointerType === "touch" ? 24 : 14) / zoom;
        const reading =
            readPlace(panels, (event.clientX - left) / zoom, (event.clientY - top) / zoom, reach);
        ring.remove();
        if (!reading)
            return hideTip();
        ring.setAttribute("cx", String(reading.x));
        ring.setAttribute("cy", String(reading.y));
        svg.append(ring);
        showTip(reading.lines, left + reading.x * zoom, top + reading.y * zoom);
    };
    svg.onpointermove = svg.onpointerup = point;
    svg.onpointerleave = (event) => {
        if (event.pointerType === "touch") // a finger leaves as soon as it has tapped
            return;
        ring.remove();
        hideTip();
    };
}

/**
 * Opens the picture over the page, as wide as the window and never smaller than it was drawn.
 * @param {SVGSVGElement} svg
 */
function enlarge(svg) {
    const drawn = svg.viewBox.baseVal.width, least = 1.1, most = 6;
    const place = make("div");
    place.style.height = `${svg.getBoundingClientRect().height}px`;
    svg.replaceWith(place);
    const view = make("div", {className: "view"}, svg);
    let zoom = 1;
    /** @param {number} factor */
    const zoomBy = (factor) => {
        const before = zoom, {scrollLeft, scrollTop, clientWidth, clientHeight} = view;
        zoom = Math.min(Math.max(zoom * factor, least), most);
        svg.style.width = `${drawn * zoom}px`;
        view.scrollTo((scrollLeft + clientWidth / 2) * zoom / before - clientWidth / 2,
                      (scrollTop + clientHeight / 2) * zoom / before - clientHeight / 2);
    };
    const dialog = make("dialog");
    const tools =
        make("div", {className: "tools"}, makeButton("Close", () => dialog.close()),
             makeButton("Larger", () => zoomBy(1.4)), makeButton("Smaller", () => zoomBy(1 / 1.4)));
    dialog.append(tools, view);
    dialog.addEventListener("close", () => {
        hideTip();
        svg.style.width = "";
        place.replaceWith(svg);
        dialog.remove();
    });
    document.body.append(dialog);
    dialog.showModal();
    zoomBy(Math.min((view.clientWidth - 20) / drawn, 2));
    view.scrollTo(0, 0);
}

/**
 * A picture too tall for a page is printed in pieces, cut between its rows of panels.
 * @param {SVGSVGElement} svg
 * @param {Panel[]} panels
 */
function addPrinting(svg, panels) {
    const {width, height} = svg.viewBox.baseVal, tallest = 820;
    const cuts = [...new Set(panels.map(({rowTop}) => rowTop))].slice(1);
    if (height <= tallest || !cuts.length)
        return;
    const pieces = make("div", {className: "pieces"});
    addEventListener("beforeprint", () => {
        pieces.replaceChildren(...[0, ...cuts].map((top, index) => {
            const piece = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
            const part = (cuts[index] ?? height) - top;
            piece.setAttribute("viewBox", `0 ${top} ${width} ${part}`);
            piece.setAttribute("height", String(part));
            return piece;
        }));
        svg.before(pieces);
    });
    addEventListener("afterprint", () => pieces.remove());
}

/**
 * @param {HTMLElement} figure
 * @param {number} index
 */
async function enliven(figure, index) {
    const image = figure.querySelector("img"), tools = figure.querySelector(".tools");
    const data = figure.querySelector("a.data");
    if (!image || !tools || !(data instanceof HTMLAnchorElement))
        return;
    /** @type {Panel[]} */
    const panels = JSON.parse(await (await unpack(image.dataset.geometry ?? "")).text());
    readData(panels, await (await attachedFile(data)).text());
    const svg = parsePicture(image, `picture${index}-`);
    addLegend(svg, panels.flatMap(({curves}) => curves));
    addPointing(svg, panels);
    addPrinting(svg, panels);
    const download = data.download.replace(/csv$/, "svg");
    tools.prepend(makeButton("Enlarge", () => enlarge(svg)), " ");
    tools.append(" ", make("a", {href: image.src, download}, "picture (SVG)"));
    image.replaceWith(svg);
}

addEventListener("DOMContentLoaded", async () => {
    const figures = [...document.querySelectorAll("figure")];
    if (figures.length)
        document.getElementById("figures")?.after(make(
            "p", {className: "soft screen"},
            "Point at a curve, or tap it, for its values. Choose an entry of a legend to see that curve alone."));
    await Promise.all(figures.map(enliven));
    document.body.classList.add("ready");
});
