"use strict";
// A click on a column's heading sorts its table, and a second click reverses it.
// Cells without a value stay at the bottom.
function sortKey(cell) {
  const text = cell.dataset.value ?? cell.textContent;
  if (text === "") return null;
  return Number.isNaN(Number(text)) ? text : Number(text);
}

function compareKeys(a, b) {
  if (typeof a === "number" && typeof b === "number") return a - b;
  return String(a).localeCompare(String(b), "en", { numeric: true });
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = Array.from(body.rows, (row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));
  rows.sort((a, b) =>
    a.key === null || b.key === null
      ? (a.key === null) - (b.key === null)
      : sign * compareKeys(a.key, b.key),
  );
  for (const { row } of rows) body.append(row);
}

for (const button of document.querySelectorAll("th button"))
  button.addEventListener("click", () => sortBy(button.parentNode));
