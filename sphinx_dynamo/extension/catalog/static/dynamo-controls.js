// The controls that the filters and the picker share, and sortable tables.
"use strict";

const dynamoControls = (() => {
  let lastId = 0;

  function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  function show(element, isShown) {
    element.classList.toggle("dynamo-hidden", !isShown);
  }

  function chip(type, name, value, ...label) {
    const input = make("input", { type, name, value });
    make("label", { className: "dynamo-chip" }, input, make("span", {}, ...label));
    return input;
  }

  function chipRow(title, role, inputs) {
    const heading = make("span", { id: `dynamo-control-${++lastId}` }, title);
    const chips = make("div", { className: "dynamo-chips" }, ...inputs.map((i) => i.parentNode));
    const row = make("div", { className: "dynamo-row" }, heading, chips);
    row.setAttribute("role", role);
    row.setAttribute("aria-labelledby", heading.id);
    return row;
  }

  function fieldRow(title, input) {
    input.id = `dynamo-control-${++lastId}`;
    input.className = "dynamo-field";
    return make("div", { className: "dynamo-row" }, make("label", { htmlFor: input.id }, title), input);
  }

  function form(label, rows) {
    const element = make("form", { className: "dynamo-controls", autocomplete: "off" }, ...rows);
    element.setAttribute("aria-label", label);
    element.addEventListener("submit", (event) => event.preventDefault());
    return element;
  }

  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) => (a && b && !isNaN(a - b) ? a - b : collator.compare(a, b));

  function makeSortable(table) {
    const headers = [...table.tHead.rows[0].cells];
    const rows = [...table.tBodies[0].rows];
    headers.forEach((header, column) => {
      const button = make("button", { type: "button" }, header.textContent.trim());
      header.replaceChildren(button);
      button.addEventListener("click", () => {
        const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        headers.forEach((other) => other.removeAttribute("aria-sort"));
        header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
        const text = (row) => row.cells[column].textContent.trim();
        table.tBodies[0].append(...[...rows].sort((a, b) => sign * compare(text(a), text(b))));
      });
    });
  }

  document.querySelectorAll(".dynamo-sortable table").forEach(makeSortable);
  return { make, show, chip, chipRow, fieldRow, form };
})();
