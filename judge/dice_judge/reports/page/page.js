"use strict";
const body = document.querySelector("tbody");
const [search, verdict, count] = ["search", "verdict", "count"].map((id) => document.getElementById(id));
const headers = [...document.querySelectorAll("th")];
const collator = new Intl.Collator(undefined, { numeric: true });
const rows = [...body.rows].map((element) => ({
  element,
  cells: [...element.cells].map((cell) => (cell.querySelector("summary") ?? cell).textContent),
}));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const { element, cells } of rows) {
    const text = cells.join(" ").toLowerCase();
    const wanted = !verdict.value || element.dataset.verdict === verdict.value;
    element.hidden = !(wanted && words.every((word) => text.includes(word)));
  }
  count.value = `${rows.filter((row) => !row.element.hidden).length} of ${rows.length}`;
}

function sort(header, column) {
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const compare = "number" in header.dataset ? (a, b) => a - b : collator.compare;
  // Empty cells stay last either way.
  rows.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) => !a - !b || direction * compare(a, b));
  body.append(...rows.map((row) => row.element));
}

headers.forEach((header, column) => header.addEventListener("click", () => sort(header, column)));
search.addEventListener("input", filter);
verdict.addEventListener("input", filter);
filter();
