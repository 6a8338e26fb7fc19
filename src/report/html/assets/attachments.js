// Unpacks the files that the page carries as gzip, so that their links save the plain files.

/** @type {Map<string, Promise<Blob>>} */
const unpackedFiles = new Map();

/**
 * @param {string} url
 * @returns {Promise<Blob>}
 */
async function unpack(url) {
    const packed = await (await fetch(url)).blob();
    const gunzip = new (/** @type {any} */ (window).DecompressionStream)("gzip");
    return new Response(packed.stream().pipeThrough(gunzip)).blob();
}

/**
 * The file behind one of the page's links.
 * @param {HTMLAnchorElement} link
 * @returns {Promise<Blob>}
 */
function attachedFile(link) {
    const name = link.download.replace(/\.gz$/, "");
    const file = unpackedFiles.get(name) ?? unpack(link.href).then((blob) => {
        link.href = URL.createObjectURL(new Blob([blob], {type: "application/octet-stream"}));
        link.download = name;
        return blob;
    });
    unpackedFiles.set(name, file);
    return file;
}

addEventListener("DOMContentLoaded", () => {
    for (const link of document.querySelectorAll("a"))
        if (link.classList.contains("file"))
            attachedFile(link);
});
