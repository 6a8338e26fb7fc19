// Explains a term where it stands, in place of a jump to the list of terms.

/** @param {Event} event */
function explainTerm(event) {
    const link = event.target instanceof Element && event.target.closest("a.term");
    const term = link && document.querySelector(link.getAttribute("href") ?? "");
    if (!link || !term)
        return;
    event.preventDefault();
    const {left, top} = link.getBoundingClientRect();
    showTip([term.textContent ?? "", term.nextElementSibling?.textContent ?? ""], left, top + 8);
}

for (const type of ["mouseover", "focusin", "click"])
    addEventListener(type, explainTerm);
for (const type of ["mouseout", "focusout"])
    addEventListener(type, ({target}) =>
                               target instanceof Element && target.matches("a.term") && hideTip());
