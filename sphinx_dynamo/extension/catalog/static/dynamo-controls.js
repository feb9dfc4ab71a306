// The controls that the filters and the picker share, sortable tables, and wrapped commands.
"use strict";

const dynamoControls = (() => {
  let lastId = 0;
  const collator = new Intl.Collator(undefined, { numeric: true });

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
    const row = make("div", { className: "dynamo-row", role }, heading, chips);
    row.setAttribute("aria-labelledby", heading.id);
    return row;
  }

  function fieldRow(title, input) {
    input.id = `dynamo-control-${++lastId}`;
    return make("div", { className: "dynamo-row" }, make("label", { htmlFor: input.id }, title), input);
  }

  function form(ariaLabel, rows) {
    const element = make("form", { className: "dynamo-controls", autocomplete: "off", ariaLabel }, ...rows);
    element.addEventListener("submit", (event) => event.preventDefault());
    return element;
  }

  // The first number that is a word of its own: 1,250.5 in "At c28 with FP8, 1,250.5 tokens/s".
  function figure(text) {
    const found = text.match(/(?<![\p{L}\d.,])\d+(,\d{3})*(\.\d+)?(?![\p{L}\d]|[.,]\d)/u) ?? text.match(/\d+(\.\d+)?/);
    return found ? Number(found[0].replaceAll(",", "")) : "";
  }

  // Cells that are empty, or have no figure, come last in either direction.
  function compare(a, b, sign) {
    if (a === "" || b === "") return (a === "") - (b === "");
    return sign * (Number.isNaN(a - b) ? collator.compare(a, b) : a - b);
  }

  function makeSortable(frame) {
    const table = frame.querySelector("table");
    if (!table || table.tBodies[0].rows.length < 2) return;
    const headers = [...table.tHead.rows[0].cells];
    const rows = [...table.tBodies[0].rows];
    headers.forEach((header, column) => {
      const read = frame.dataset.figures === String(column) ? figure : String;
      const button = make("button", { type: "button" }, header.textContent.trim());
      header.replaceChildren(button);
      button.addEventListener("click", () => {
        const sign = header.ariaSort === "ascending" ? -1 : 1;
        for (const other of headers) other.ariaSort = null;
        header.ariaSort = sign > 0 ? "ascending" : "descending";
        const keys = new Map(rows.map((row) => [row, read(row.cells[column].textContent.trim())]));
        table.tBodies[0].append(...rows.toSorted((a, b) => compare(keys.get(a), keys.get(b), sign)));
      });
    });
  }

  // A browser would wrap a line after any hyphen, even that of "-n".
  function keepWordsWhole(element) {
    for (const node of [...element.childNodes]) {
      if (node.nodeType !== Node.TEXT_NODE) keepWordsWhole(node);
      else {
        const parts = node.data.split(/(-+\w)/);
        node.replaceWith(...parts.map((part, n) => (n % 2 ? make("span", { className: "dynamo-unbroken" }, part) : part)));
      }
    }
  }

  document.querySelectorAll(".dynamo-sortable").forEach(makeSortable);
  document.querySelectorAll(".dynamo-step pre").forEach(keepWordsWhole);
  return { collator, make, show, chip, chipRow, fieldRow, form };
})();
