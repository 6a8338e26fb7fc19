// Marks the section that is being read, and unfolds what a link leads to.

/** @param {string} hash */
function unfold(hash) {
    const folded = document.getElementById(decodeURIComponent(hash.slice(1)))?.closest("details");
    if (folded)
        folded.open = true;
}

function markSection() {
    const links = [...document.querySelectorAll("nav a[href^='#']")];
    const passed = links.filter((link) => {
        const section = document.querySelector(link.getAttribute("href") ?? "");
        return section && section.getBoundingClientRect().top < innerHeight / 3;
    });
    const current = passed.at(-1);
    if (!current || current.hasAttribute("aria-current"))
        return;
    for (const link of links)
        link.removeAttribute("aria-current");
    current.setAttribute("aria-current", "location");
    const bar = current.closest("nav"), {left, right} = current.getBoundingClientRect();
    if (bar && (left < 0 || right > bar.getBoundingClientRect().right))
        bar.scrollLeft += (left + right - innerWidth) / 2;
}

addEventListener("click", ({target}) => {
    const link = target instanceof Element && target.closest("a");
    if (link)
        unfold(link.hash);
});
addEventListener("scroll", markSection);
addEventListener("DOMContentLoaded", markSection);
