// What the other scripts share. Text enters the page only as text, never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node|string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

/**
 * @param {string} text
 * @param {() => void} onclick
 * @returns {HTMLButtonElement}
 */
function makeButton(text, onclick) {
    return make("button", {type: "button", className: "tool", onclick}, text);
}

const tip = make("div", {id: "tip", hidden: true});
tip.setAttribute("role", "status");

/**
 * Shows lines of text, the first in bold, beside a place in the window.
 * @param {string[]} lines
 * @param {number} x
 * @param {number} y
 */
function showTip(lines, x, y) {
    const gap = 14;
    (document.querySelector("dialog[open]") ?? document.body).append(tip);
    tip.replaceChildren(...lines.map((line, index) => make(index ? "span" : "b", {}, line)));
    tip.hidden = false;
    tip.style.left = tip.style.top = "0";
    const {width, height} = tip.getBoundingClientRect();
    const room = document.documentElement.clientWidth - width - gap / 2;
    tip.style.left = `${Math.max(gap / 2, Math.min(x + gap, room))}px`;
    tip.style.top = `${y - gap > height ? y - gap - height : y + 2 * gap}px`;
}

function hideTip() {
    tip.hidden = true;
}

addEventListener("scroll", hideTip, true);
addEventListener("pointerdown", hideTip, true);
addEventListener("keydown", (event) => event.key === "Escape" && hideTip());
