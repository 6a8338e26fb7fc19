// What lies at a place in a figure. Places are in the figure's own pixels.

/**
 * The geometry that plot/geometry.c writes is a list of panels.
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{name: string, unit: string, log: boolean, low: number, high: number}} Scale
 * @typedef {{name: string, x: number[], y: number[], scale: Scale, cells: number[]}} HeatMap
 * @typedef {{x: number, y: number, setting: string}} DataPoint
 * @typedef {{label: ?string, line: boolean, backdrop: boolean, key: ?Box, name: string,
 *            points: DataPoint[], dimmed?: boolean}} Curve
 * @typedef {{box: Box, rowTop: number, x: Scale, y: Scale, map: ?HeatMap, curves: Curve[]}} Panel
 * @typedef {{x: number, y: number, lines: string[]}} Reading
 */

/**
 * @param {string} field of the data file, which can hold no comma
 * @returns {string}
 */
function inWords(field) {
    return field.replaceAll(" | ", ", ").replace(/^'/, "");
}

/**
 * Gives the curves their names and points, and the maps their cells.
 * @param {Panel[]} panels
 * @param {string} csv
 */
function readData(panels, csv) {
    const curves = panels.flatMap((panel) => panel.curves);
    const maps = panels.flatMap((panel) => panel.map ?? []);
    for (const curve of curves)
        curve.points = [];
    for (const map of maps)
        map.cells = [];
    for (const row of csv.trimEnd().split("\n").slice(1)) {
        const fields = row.split(","), [first, x, y] = fields.map(Number); // no field is quoted
        const map = maps.find(({name}) => name === fields[1]);
        map?.cells.push(map.scale.log ? 10 ** first : first);
        if (!map) {
            curves[first - 1].name = fields[3].replace(/ \[.*$/, ""); // the reader sees the panel
            curves[first - 1].points.push({x, y, setting: fields[4]});
        }
    }
}

/**
 * @param {Scale} scale
 * @param {number} value
 * @returns {number} 0 at its low end, and 1 at its high end
 */
function fractionOf({log, low, high}, value) {
    return log ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
}

/**
 * @param {Scale} scale
 * @param {number} fraction
 * @returns {number} the value there, to the digits that a pixel can tell
 */
function valueAt({log, low, high}, fraction) {
    const value = log ? low * (high / low) ** fraction : low + (high - low) * fraction;
    const digits = log ? 2 : 3 + Math.floor(Math.log10(Math.abs(value) / (high - low)));
    return digits < 1 ? 0 : Number(value.toPrecision(Math.min(digits, 17)));
}

/**
 * @param {Scale} scale
 * @param {string} sign
 * @param {number} value
 * @returns {string}
 */
function valueText({name, unit}, sign, value) {
    const size = Math.abs(value), plain = size === 0 || (size >= 1e-3 && size < 1e7);
    const units = unit.includes(",") || unit.includes(" of ") ? `(${unit})` : unit;
    return `${name} ${sign} ${plain ? value : value.toExponential()} ${units}`.trim();
}

/**
 * @param {Panel} panel
 * @param {HeatMap} map
 * @param {number} x
 * @param {number} y
 * @returns {?Reading}
 */
function readMap(panel, map, x, y) {
    const {box} = panel, width = box.width / map.x.length, height = box.height / map.y.length;
    const column = Math.floor((x - box.x) / width),
          row = Math.floor((box.y + box.height - y) / height);
    if (!(column in map.x && row in map.y))
        return null;
    const value = Number(map.cells[row * map.x.length + column].toPrecision(map.scale.log ? 2 : 6));
    return {
        x: box.x + (column + 0.5) * width,
        y: box.y + box.height - (row + 0.5) * height,
        lines: [
            inWords(map.name), valueText(panel.x, "≈", Number(map.x[column].toPrecision(4))),
            valueText(panel.y, "≈", Number(map.y[row].toPrecision(4))),
            Number.isNaN(value) ? "no value" : valueText(map.scale, "≈", value)
        ],
    };
}

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} x
 * @param {number} y
 * @returns {number[]} the place on a segment that is nearest to (x, y)
 */
function nearestOnSegment([x0, y0], [x1, y1], x, y) {
    const along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2);
    const share = Math.min(Math.max(along, 0), 1);
    return Number.isNaN(share) ? [x0, y0] : [x0 + share * (x1 - x0), y0 + share * (y1 - y0)];
}

/**
 * A line is thinned to what its pixels show, so it is read from them, and a mark from the data.
 * @param {Panel} panel
 * @param {Curve} curve
 * @param {DataPoint} point
 * @param {number[]} place
 * @returns {Reading}
 */
function readingOf(panel, curve, point, [x, y]) {
    const {box} = panel, sign = curve.line ? "≈" : "=";
    const across = curve.line ? valueAt(panel.x, (x - box.x) / box.width) : point.x;
    const up = curve.line ? valueAt(panel.y, 1 - (y - box.y) / box.height) : point.y;
    const isAxis = point.setting.replace(/ =? ?[^ ]+$/, "") === panel.x.name;
    const setting = isAxis ? "" : inWords(point.setting);
    const lines = [
        inWords(curve.name), setting, valueText(panel.x, sign, across), valueText(panel.y, sign, up)
    ];
    return {x, y, lines: lines.filter(Boolean)};
}

/**
 * @param {Box} box
 * @param {number[]} place
 * @param {number} margin
 * @returns {boolean}
 */
function isWithin(box, [x, y], margin) {
    return x >= box.x - margin && x <= box.x + box.width + margin && y >= box.y - margin &&
           y <= box.y + box.height + margin;
}

/**
 * What is nearest within `reach`. A mark wins over a line through it, and a line over a backdrop.
 * @param {Panel[]} panels
 * @param {number} x
 * @param {number} y
 * @param {number} reach
 * @returns {?Reading}
 */
function readPlace(panels, x, y, reach) {
    const panel = panels.find(({box}) => isWithin(box, [x, y], 10));
    if (!panel || panel.map)
        return panel?.map ? readMap(panel, panel.map, x, y) : null;
    const {box} = panel;
    let best = null, least = Infinity;
    for (const curve of panel.curves.filter(({dimmed}) => !dimmed)) {
        const handicap = reach * (0.3 * Number(curve.line) + 0.5 * Number(curve.backdrop));
        const places =
            curve.points.map((point) => [box.x + box.width * fractionOf(panel.x, point.x),
                                         box.y + box.height * (1 - fractionOf(panel.y, point.y))]);
        for (const [index, from] of places.entries()) {
            const place =
                curve.line ? nearestOnSegment(from, places[index + 1] ?? from, x, y) : from;
            const distance = Math.hypot(place[0] - x, place[1] - y);
            if (distance < reach && distance + handicap < least && isWithin(box, place, 1)) {
                least = distance + handicap;
                best = readingOf(panel, curve, curve.points[index], place);
            }
        }
    }
    return best;
}
