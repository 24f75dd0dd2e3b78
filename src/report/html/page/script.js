// @ts-check
// Conveniences only: the page is whole without them.
"use strict";

/** Opens the finding that the address names. */
function openLinkedFinding() {
  const linked = document.getElementById(location.hash.slice(1));
  if (!(linked instanceof HTMLDetailsElement)) return;
  linked.open = true;
  linked.hidden = false;
  linked.scrollIntoView();
}

/** @param {HTMLInputElement} input */
function filterFindings(input) {
  const words = input.value.toLowerCase().split(" ");
  for (const finding of document.querySelectorAll("details.finding")) {
    const summary = finding.querySelector("summary")?.textContent?.toLowerCase() ?? "";
    finding.toggleAttribute("hidden", !words.every((word) => summary.includes(word)));
  }
}

/**
 * @param {HTMLTableCellElement} cell
 * @returns {string} the cell in words, for a table too large to follow by eye
 */
function describeCell(cell) {
  const state = cell.parentElement?.firstElementChild?.textContent;
  const event = cell.closest("table")?.rows[0].cells[cell.cellIndex].textContent;
  const meaning = document.querySelector(`[data-look="${cell.className}"]`)?.textContent;
  const target = cell.querySelector("small")?.textContent;
  return `${event} in ${state}${target ? ` → ${target}` : ""}: ${meaning}`;
}

/** @param {HTMLButtonElement} button */
async function copyCommand(button) {
  await navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? "");
  button.textContent = "Copied";
}

addEventListener("hashchange", openLinkedFinding);
openLinkedFinding();

const filter = document.getElementById("filter");
if (filter instanceof HTMLInputElement) {
  filter.hidden = false;
  filter.addEventListener("input", () => filterFindings(filter));
}

document.querySelector(".heat tbody")?.addEventListener("pointerover", (event) => {
  const cell = event.target instanceof Element ? event.target.closest("td") : null;
  const readout = document.getElementById("readout");
  if (cell && readout) readout.textContent = describeCell(cell);
});

for (const button of document.querySelectorAll("button")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", () => copyCommand(button));
}
