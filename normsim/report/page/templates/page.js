"use strict";

// Puts an element at the top of the window, clear of the viewer's controls, and gives it the focus.
function moveTo(element) {
  if (!element) return;
  const controls = element.closest("#panes") && document.querySelector(".controls");
  const covered = controls && getComputedStyle(controls).position === "sticky" ? controls.offsetHeight : 0;
  scrollBy(0, element.getBoundingClientRect().top - covered - 12);
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
}
const headingOf = (section) => document.getElementById(section)?.querySelector("h2");

// The address reads #section?cell=...&seed=..., so a link, a reload and Back all show the same.
const address = {
  listeners: [],
  read() {
    const [, section, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
    return { section, params: new URLSearchParams(query) };
  },
  // Only a move to another section is a step in the history.
  go(section, params, method = "replaceState") {
    const hash = `#${section}${String(params) ? `?${params}` : ""}`;
    if (hash !== location.hash) history[method]("visited", "", hash);
  },
  // The browser itself scrolls to where a visited address was left.
  arrive() {
    for (const listener of address.listeners) listener();
    if (history.state) return;
    moveTo(headingOf(address.read().section));
    history.replaceState("visited", "");
  },
};
addEventListener("DOMContentLoaded", address.arrive);
addEventListener("popstate", address.arrive);

for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.go(link.hash.slice(1), address.read().params, "pushState");
    moveTo(headingOf(link.hash.slice(1)));
  });
}

for (const figure of document.querySelectorAll("figure")) {
  const [image, button] = [figure.querySelector("img"), figure.querySelector("button")];
  // The page holds each PNG once, as the image.
  figure.querySelector("a[download$='.png']").href = image.src;
  figure.querySelector(".scripted").hidden = false;
  button.addEventListener("click", () => {
    button.textContent = figure.classList.toggle("enlarged") ? "Fit to the screen" : "Enlarge";
  });
}

// A wide table keeps its names in view while the numbers scroll. On a phone, each row becomes a
// card.
function fitTable(table) {
  const room = table.parentElement.clientWidth;
  table.classList.remove("cards", "pinned");
  if (table.offsetWidth <= room + 1) return;
  if (room < 480) return table.classList.add("cards");
  const lefts = [0];
  for (const heading of table.querySelectorAll("th:not(.number)")) {
    lefts.push(lefts.at(-1) + heading.getBoundingClientRect().width);
  }
  if (lefts.at(-1) > room * 0.6) return;
  table.classList.add("pinned");
  for (const cell of table.querySelectorAll(":is(th, td):not(.number)")) {
    cell.style.left = `${lefts[cell.cellIndex]}px`;
  }
}
const fitTables = () => document.querySelectorAll("table.scores").forEach(fitTable);
addEventListener("resize", fitTables);
addEventListener("toggle", fitTables, true);
fitTables();
