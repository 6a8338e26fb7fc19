// Sorts the tables, and filters that of the runs.

/**
 * @param {HTMLTableCellElement} cell
 * @returns {?(number|string)} null if it is empty; 0 for an error that is too small to measure
 */
function sortKey(cell) {
    const text = cell.dataset.most ? "0" : cell.textContent ?? "";
    if (text === "")
        return null;
    const number = Number(text.replace(/^(-?)inf$/, "$1Infinity"));
    return Number.isNaN(number) ? text : number;
}

/**
 * A second click reverses the order. Empty cells stay at the bottom.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
    const body = table.tBodies[0],
          sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of table.rows[0].cells)
        other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const rows =
        Array.from(body.rows, (row) => ({row, key: sortKey(row.cells[heading.cellIndex])}));
    rows.sort(({key: a}, {key: b}) => {
        if (a === null || b === null)
            return Number(a === null) - Number(b === null);
        if (typeof a === "number" && typeof b === "number")
            return sign * (Number(a > b) - Number(a < b));
        return sign * String(a).localeCompare(String(b), "en", {numeric: true});
    });
    body.append(...rows.map(({row}) => row));
}

/** @typedef {(row: HTMLTableRowElement) => boolean} RowTest */

/**
 * An error that is too small to measure is under a bound only if it surely is, and the errors and
 * costs of a run that did not finish meet none.
 * @param {HTMLTableCellElement} heading
 * @param {boolean} atMost
 * @param {number} bound
 * @returns {RowTest}
 */
function boundTest(heading, atMost, bound) {
    return (row) => {
        const cell = row.cells[heading.cellIndex];
        const value = atMost && cell.dataset.most ? Number(cell.dataset.most) : sortKey(cell);
        return typeof value === "number" && (atMost ? value <= bound : value >= bound) &&
               (heading.matches(".name") || !row.matches(".bad"));
    };
}

/**
 * @param {string} label
 * @param {string[]} choices
 * @returns {HTMLSelectElement}
 */
function makeChoice(label, choices) {
    const choice = make("select", {}, ...choices.map((text) => make("option", {}, text)));
    choice.setAttribute("aria-label", label);
    return choice;
}

class RunFilter {
    /** @param {HTMLTableElement} table */
    constructor(table) {
        this.rows = [...table.tBodies[0].rows];
        const headings = [...table.rows[0].cells];
        this.numeric = headings.filter((heading) => heading.matches("[data-numeric]"));
        this.methodColumn = headings.findIndex((heading) => heading.matches("[data-method]"));
        /** @type {HTMLSelectElement[]} */
        this.methods = [];
        /** @type {(() => ?RowTest)[]} each gives its bound as it is now typed */
        this.bounds = [];
        /** @type {?Set<string>} the ids of the rows that a link chose */
        this.linked = null;
        this.fields = make("div", {className: "fields"});
        this.status = make("output");
        const tools =
            make("div", {className: "tools"}, makeButton("Another method", () => this.addMethod()),
                 makeButton("Another bound", () => this.addBound(this.numeric[0])),
                 makeButton("Show all", () => this.reset()), this.status);
        this.form = make("form", {
            className: "filter",
            oninput: () => this.apply(),
            onchange: () => this.apply(),
            onsubmit: () => false
        },
                         this.fields, tools);
        this.reset();
    }

    reset() {
        this.methods = [];
        this.bounds = [];
        this.linked = null;
        this.fields.replaceChildren();
        this.addMethod();
        for (const heading of this.numeric.filter((other) => other.matches(".error, .cost")))
            this.addBound(heading);
        this.apply();
    }

    /**
     * @param {HTMLTableRowElement} row
     * @returns {string}
     */
    methodOf(row) {
        return row.cells[this.methodColumn]?.textContent ?? "";
    }

    addMethod() {
        const names = new Set(this.rows.map((row) => this.methodOf(row)));
        const choice =
            makeChoice("method", [this.methods.length ? "or…" : "all methods", ...names]);
        if (this.methods.length)
            this.methods[this.methods.length - 1].after(choice);
        else
            this.fields.append(choice);
        this.methods.push(choice);
    }

    /** @param {HTMLTableCellElement} first */
    addBound(first) {
        const column = makeChoice(
            "column", this.numeric.map((heading) => heading.firstChild?.textContent ?? ""));
        const sign = makeChoice("comparison", ["≤", "≥"]);
        const bound = make("input", {size: 8, placeholder: "e.g. 1e-6"});
        bound.setAttribute("aria-label", "bound");
        column.selectedIndex = this.numeric.indexOf(first);
        this.fields.append(make("span", {className: "bound"}, column, sign, bound));
        this.bounds.push(() => {
            const text = bound.value.trim().replace("−", "-"), valid = !Number.isNaN(Number(text));
            bound.setCustomValidity(valid ? ""
                                          : `“${text}” is not a number such as 0.001 or 1e-6.`);
            return text && valid ? boundTest(this.numeric[column.selectedIndex],
                                             !sign.selectedIndex, Number(text))
                                 : null;
        });
    }

    apply() {
        const methods = this.methods.flatMap((choice) => choice.selectedIndex ? choice.value : []);
        const tests = this.bounds.flatMap((current) => current() ?? []);
        for (const row of this.rows)
            row.hidden = !((this.linked?.has(row.id) ?? true) && tests.every((test) => test(row)) &&
                           (!methods.length || methods.includes(this.methodOf(row))));
        const shown = this.rows.filter((row) => !row.hidden).length;
        const fault =
            [...this.form.querySelectorAll("input")].find((input) => input.validationMessage);
        this.form.classList.toggle("active", shown < this.rows.length);
        this.status.value = `${shown} of ${this.rows.length} rows${
            this.linked ? ", chosen by a link" : ""}. ${fault?.validationMessage ?? ""}`;
    }

    /** @param {string} ranges of rows, such as "0-3 7-7" */
    showOnly(ranges) {
        this.reset();
        this.linked = new Set();
        for (const [first, last] of ranges.trim().split(" ").map((range) =>
                                                                     range.split("-").map(Number)))
            for (let row = first; row <= last; row++)
                this.linked.add(`run-${row}`);
        this.apply();
    }
}

// A header sticks to the top of its own box, which the page may have scrolled out of sight.
addEventListener("scroll", () => {
    const bar = document.querySelector("nav")?.getBoundingClientRect();
    const edge = bar && bar.width > bar.height ? bar.bottom : 0;
    for (const box of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".table")))
        box.style.setProperty("--covered",
                              `${Math.max(0, edge - box.getBoundingClientRect().top)}px`);
});

/**
 * A table too wide for paper is printed in parts, each of which repeats the columns that name a
 * run.
 * @param {HTMLTableElement} table
 */
function printInParts(table) {
    const widest = 14, count = table.rows[0].cells.length;
    const names = Math.min(table.rows[0].querySelectorAll(".name").length, widest / 2);
    if (count <= widest)
        return;
    const each = Math.ceil((count - names) / Math.ceil((count - names) / (widest - names)));
    const parts = make("div", {className: "parts"});
    addEventListener("beforeprint", () => {
        parts.replaceChildren();
        for (let first = names; first < count; first += each) {
            const part = /** @type {HTMLTableElement} */ (table.cloneNode(true));
            for (const cell of [...part.rows].flatMap(
                     (row) => [...row.cells].filter(
                         (_, index) => index >= names && (index < first || index >= first + each))))
                cell.remove();
            parts.append(part);
        }
        table.before(parts);
    });
    addEventListener("afterprint", () => parts.remove());
}

addEventListener("DOMContentLoaded", () => {
    for (const table of document.querySelectorAll("table"))
        for (const heading of table.querySelectorAll("th"))
            if (heading.querySelector("button"))
                heading.onclick = ({target}) =>
                    target instanceof HTMLAnchorElement || sortBy(table, heading);
    const table = document.getElementById("run-table");
    if (!(table instanceof HTMLTableElement))
        return;
    printInParts(table);
    const filter = new RunFilter(table);
    document.getElementById("all-columns")?.before(filter.form);
    for (const link of document.querySelectorAll("a")) {
        const ranges = link.dataset.runs;
        if (!ranges)
            continue;
        link.href = "#runs";
        link.addEventListener("click", () => filter.showOnly(ranges));
    }
});
