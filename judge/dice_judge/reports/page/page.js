"use strict";
const table = document.getElementById("students");
const search = document.getElementById("search");
const filters = [...document.querySelectorAll("#filters select")];
const controls = [search, ...filters];
const bars = [...document.querySelectorAll("button.bar")];
const headers = [...table.tHead.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });

// Unicode does not take these letters apart into a base and an accent.
const BASES = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i" };
function folded(text) {
  const bare = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return bare.replace(/./gu, (letter) => BASES[letter] ?? letter).replace(/\s+/g, " ").trim();
}

// A name may be pasted as "Evans, Jo" or "Jo Evans (127)", and Canvas's files call her "evansjo".
function wordsOf(text) {
  return text.match(/[\p{L}\p{N}]+/gu) ?? [text];
}

function inAnyOrder(text) {
  return wordsOf(text).sort().join(" ");
}

const students = [...table.tBodies].map((element) => {
  const cells = [...element.rows[0].cells].map((cell) => (cell.querySelector("span") ?? cell).textContent);
  const textsOf = (selector) => [...element.querySelectorAll(selector)].map((part) => folded(part.textContent));
  const id = folded(cells[1]);
  const names = textsOf(".facts span, .listed");
  const who = [...names, id].join(" ");
  const spellings = [id, who, names.join(" "), ...names, ...names.map((name) => `${name} ${id}`)].map(inAnyOrder);
  return { element, cells, who, spellings, badges: textsOf("mark"), text: textsOf("[data-about]").join(" ") };
});

// A name that is copied from the table may bring its badges along.
function withoutBadges(query, { badges }) {
  return badges.reduce((rest, badge) => rest.replace(` ${badge}`, ""), query);
}

// A student may have several mistakes, a line each.
function has(element, filter, value) {
  return element.dataset[filter].split("\n").includes(value);
}

// The label of a filter's choice, such as "late", finds exactly what that choice finds, and anyone of that name.
function searchFor(query) {
  for (const select of filters) {
    const option = [...select.options].find(({ value, text }) => value && [value, text].map(folded).includes(query));
    if (option && !/^\d+$/.test(query)) {
      return ({ element, who }) => has(element, select.id, option.value) || who.split(" ").includes(query);
    }
  }
  const isExactly = (student) => student.spellings.includes(inAnyOrder(withoutBadges(query, student)));
  if (query && students.some(isExactly)) return isExactly;
  const words = wordsOf(query);
  const isNamed = (student) => wordsOf(withoutBadges(query, student)).every((word) => student.who.includes(word));
  // Short words such as "Jo" also stand in many explanations, so those are searched only if nobody has the name.
  if (/^\d+$/.test(query) || students.some(isNamed)) return isNamed;
  return ({ text }) => words.every((word) => text.includes(word));
}

function showRows() {
  const isFound = searchFor(folded(search.value));
  for (const student of students) {
    const passes = filters.every(({ id, value }) => !value || has(student.element, id, value));
    student.element.hidden = !(passes && isFound(student));
  }
  for (const bar of bars) {
    bar.setAttribute("aria-pressed", document.getElementById(bar.dataset.filter).value === bar.value);
  }
  const shown = students.filter(({ element }) => !element.hidden);
  const count = `${shown.length} of ${students.length}`;
  document.getElementById("count").value = count;
  sayWhatIsFiltered(count);
  speakOf(functionInView());
}

// A printout has no controls.
function sayWhatIsFiltered(count) {
  const choices = filters.filter(({ value }) => value).map((select) => select.selectedOptions[0].text);
  if (search.value.trim()) choices.unshift(`search for "${search.value.trim()}"`);
  const line = document.getElementById("filtered");
  line.hidden = !choices.length;
  line.textContent = `Filtered to ${count} students: ${choices.join("; ")}. The charts count them all.`;
}

// A mistake or a change in one of several functions starts with that function's name.
function functionInView() {
  const functions = [...(document.getElementById("function")?.options ?? [])].map(({ value }) => value);
  const chosen = ["function", "mistake", "change"].map((id) => document.getElementById(id)?.value.split(": ")[0]);
  return chosen.find((name) => name && functions.includes(name)) ?? "";
}

function speakOf(name) {
  for (const headline of table.querySelectorAll("[data-about]")) headline.hidden = headline.dataset.about !== name;
  for (const line of table.querySelectorAll("[data-functions]")) {
    const isMarked = !name || line.dataset.functions.split(" ").includes(name);
    line.classList.toggle("marked", isMarked);
    line.setAttribute("aria-current", isMarked);
  }
}

// The filters and the sort live in the history's entry, so that Back and Reload bring back both them and their rows.
function remember(changes) {
  history.replaceState({ ...history.state, ...changes }, "");
}

function filtersChanged() {
  showRows();
  remember(Object.fromEntries(controls.map(({ id, value }) => [id, value])));
}

function restore() {
  for (const control of controls) control.value = history.state?.[control.id] ?? "";
  if (headers[history.state?.column]) sort(history.state.column, history.state.direction);
  showRows();
}

function toggle(bar) {
  const select = document.getElementById(bar.dataset.filter);
  select.value = select.value === bar.value ? "" : bar.value;
  filtersChanged();
  // Below the charts, the result would be off the screen.
  const isOutOfSight = table.getBoundingClientRect().top > window.innerHeight - 100;
  if (select.value && isOutOfSight) document.getElementById("filters").scrollIntoView();
}

function clearFilters() {
  for (const control of controls) control.value = "";
  filtersChanged();
}

function sortAgain(header, column) {
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  sort(column, direction);
  remember({ column, direction });
}

function sort(column, direction) {
  const header = headers[column];
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const compare = "number" in header.dataset ? (a, b) => a - b : collator.compare;
  // Empty cells stay last either way.
  students.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) => !a - !b || direction * compare(a, b));
  table.append(...students.map(({ element }) => element));
}

function scrollToMarks(details) {
  for (const box of details.querySelectorAll(".scrolls:has(.marked)")) {
    const marked = box.querySelector(".marked");
    box.scrollTop += marked.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2;
  }
}

headers.forEach((header, column) => header.addEventListener("click", () => sortAgain(header, column)));
for (const control of controls) control.addEventListener("input", filtersChanged);
for (const bar of bars) bar.addEventListener("click", () => toggle(bar));
document.getElementById("clear").addEventListener("click", clearFilters);
document.getElementById("find").addEventListener("click", () => search.focus());
table.addEventListener("toggle", (event) => scrollToMarks(event.target), true);
window.addEventListener("pageshow", restore);
