"use strict";

const builds = JSON.parse(document.getElementById("builds").textContent);
const dialog = document.querySelector("dialog");

// A cell's own text, without its small print.
const textOf = (cell) => (cell.firstChild?.nodeName === "SMALL" ? "" : (cell.firstChild?.textContent ?? ""));

function sortBy(heading) {
  const table = heading.closest("table");
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  table.querySelectorAll("[aria-sort]").forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const numeric = heading.classList.contains("n");
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const text = textOf(row.cells[heading.cellIndex]);
    const key = numeric ? parseFloat(text.replaceAll(",", "")) : text;
    return { row, key, empty: text === "" || Number.isNaN(key) };
  });
  const order = (a, b) => (numeric ? a - b : a.localeCompare(b, "en", { numeric: true }));
  keyed.sort((a, b) => (a.empty || b.empty ? a.empty - b.empty : direction * order(a.key, b.key)));
  table.tBodies[0].append(...keyed.map(({ row }) => row));
}

function addFilters(figure) {
  const rows = [...figure.querySelector("tbody").rows];
  const bar = Object.assign(document.createElement("div"), { className: "filters" });
  const choices = [];
  for (const heading of figure.querySelectorAll("th[data-filter]")) {
    const values = [...new Set(rows.map((row) => textOf(row.cells[heading.cellIndex])))].filter(Boolean);
    if (values.length < 2) continue;
    values.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const select = Object.assign(document.createElement("select"), { name: heading.textContent });
    select.append(new Option("all", ""), ...values.map((value) => new Option(value, value)));
    const label = document.createElement("label");
    label.append(heading.textContent, select);
    bar.append(label);
    choices.push({ select, column: heading.cellIndex });
  }
  bar.addEventListener("change", () => {
    for (const row of rows) {
      row.hidden = choices.some(({ select, column }) => select.value && textOf(row.cells[column]) !== select.value);
    }
  });
  if (choices.length) figure.querySelector("figcaption").after(bar);
}

function explain(link) {
  const [command, origin, sources, warnings] = builds.rows[link.dataset.row];
  const definition = document.getElementById(link.hash.slice(1));
  dialog.querySelector("dl").replaceChildren(...[...definition.children].map((part) => part.cloneNode(true)));
  dialog.querySelector(".warnings").textContent = warnings.map((text) => `Warning: ${text}\n`).join("");
  dialog.querySelector("pre").textContent = command;
  const facts = [builds.origins[origin], sources && `sources ${sources}`];
  dialog.querySelector(".note").textContent = facts.filter(Boolean).join("; ");
  dialog.showModal();
}

document.addEventListener("click", (event) => {
  const heading = event.target.closest("th button");
  const link = event.target.closest("a[href^='#']");
  if (heading) {
    sortBy(heading.parentElement);
  } else if (link?.dataset.row) {
    event.preventDefault();
    explain(link);
  } else if (link) {
    document.getElementById(link.hash.slice(1))?.closest("details")?.setAttribute("open", "");
  } else if (event.target === dialog) {
    dialog.close();
  }
});
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((part) => (part.open = true)));
document.querySelectorAll("figure.grid").forEach(addFilters);
