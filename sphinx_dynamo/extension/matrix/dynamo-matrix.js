// What a matrix does that styles cannot. Without this script, every row and note still shows.
"use strict";

(() => {
  function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  // The lower edge of a bar that the theme keeps at the top of the window, or 0.
  function barHeight(frame) {
    const { left, right } = frame.getBoundingClientRect();
    let height = 0;
    for (const element of document.elementsFromPoint((left + right) / 2, 1)) {
      const isPinned = ["fixed", "sticky"].includes(getComputedStyle(element).position);
      const { bottom } = element.getBoundingClientRect();
      if (isPinned && !frame.contains(element) && bottom < innerHeight / 3) {
        height = Math.max(height, bottom);
      }
    }
    return height;
  }

  // The header sticks to the frame, so it would leave with the frame's top as the page scrolls.
  function keepHeaderInView(frame, table) {
    const place = () => {
      const { top, bottom } = frame.getBoundingClientRect();
      if (bottom < 0 || top > innerHeight) return;
      table.tHead.style.setProperty("--dynamo-top", `${Math.max(0, barHeight(frame) - top)}px`);
    };
    addEventListener("scroll", place, { passive: true });
    addEventListener("resize", place);
    place();
    return place;
  }

  // A browser takes a link that lies under a sticky cell to be in view.
  function keepFocusInView(frame, table, placeHeader) {
    table.addEventListener("focusin", ({ target }) => {
      const cell = target.closest("th, td");
      if (!target.matches(":focus-visible")) return; // a click must stay on what it pressed
      requestAnimationFrame(() => {
        target.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
        placeHeader();
        const corner = table.tHead.rows[0].cells[0];
        const covered = (edge, own) =>
          corner.getBoundingClientRect()[edge] - target.getBoundingClientRect()[own];
        if (cell.cellIndex > 0) {
          const isRtl = getComputedStyle(table).direction === "rtl";
          frame.scrollLeft -= isRtl
            ? Math.min(0, covered("left", "right"))
            : Math.max(0, covered("right", "left"));
        }
        if (table.tHead.contains(cell)) return;
        frame.scrollTop -= Math.max(0, covered("bottom", "top"));
        scrollBy({ top: -Math.max(0, covered("bottom", "top")), behavior: "instant" });
        placeHeader();
      });
    });
  }

  // Several cells may share a note; its link leads back to the one that the reader came from.
  function leadBackFromNotes(matrix, table) {
    let lastMark = null;
    table.addEventListener("click", ({ target }) => {
      lastMark = target.closest(".dynamo-mark a") ?? lastMark;
    });
    for (const back of matrix.querySelectorAll(".dynamo-back")) {
      back.addEventListener("click", (event) => {
        const own = [lastMark, ...table.querySelectorAll(".dynamo-mark a")].find(
          (mark) => mark?.hash === `#${back.closest("li").id}` && mark.checkVisibility(),
        );
        if (!own) return;
        event.preventDefault();
        own.focus({ preventScroll: true, focusVisible: true });
        own.scrollIntoView({ block: "center", inline: "end", behavior: "instant" });
      });
    }
  }

  // On a narrow screen, the styles show these rows in place of the column of notes.
  function copyNotesBelowRows(table) {
    for (const cell of table.querySelectorAll("td.dynamo-notes-cell:not(:empty)")) {
      const copy = make("td", { colSpan: cell.cellIndex }, ...cell.cloneNode(true).children);
      cell.parentNode.after(make("tr", { className: "dynamo-notes-row" }, copy));
    }
    table.classList.add("dynamo-notes-copied");
  }

  function addFilter(matrix, frame, table, suffix) {
    const wordIn = (cell) => cell.querySelector(".dynamo-word")?.textContent;
    const rows = [...table.querySelectorAll("tbody th[scope=row]")].map(({ parentNode: row }) => {
      const group = row.parentNode.querySelector(".dynamo-group");
      const copy = row.cloneNode(true);
      copy.querySelectorAll(".dynamo-status, .dynamo-mark").forEach((span) => span.remove());
      const text = [group, ...copy.cells].map((part) => part?.textContent).join(" ");
      return { row, group, text: text.toLowerCase(), words: [...row.cells].map(wordIn) };
    });
    const columns = [...table.tHead.rows[0].cells].map((header) => {
      const copy = header.cloneNode(true);
      copy.querySelector(".dynamo-mark")?.remove();
      return copy.textContent.trim();
    });
    const choice = (any, names) =>
      make("select", {}, new Option(any, ""), ...names.map((name) => new Option(name)));
    const statuses = [...matrix.querySelectorAll(".dynamo-legend li")].map(wordIn).filter(Boolean);
    const withStatuses = columns.filter((_, index) => rows.some(({ words }) => words[index]));
    const search = make("input", { type: "search" });
    const status = choice("Any", statuses);
    const column = choice("Any column", withStatuses);
    const fields = [
      [search, "Filter", `matrix${suffix}`, true],
      [status, "Status", `matrix${suffix}-status`, statuses.length > 1],
      [column, "In", `matrix${suffix}-column`, statuses.length > 1 && withStatuses.length > 1],
    ].filter((field) => field[3]);
    const count = make("output");

    function filter() {
      const wanted = search.value.toLowerCase().split(/\s+/);
      const index = column.value ? columns.indexOf(column.value) : -1;
      const hasStatus = (words) =>
        !status.value || (index < 0 ? words : [words[index]]).includes(status.value);
      const shown = new Set();
      let number = 0;
      for (const { row, group, text, words } of rows) {
        row.hidden = !(wanted.every((part) => text.includes(part)) && hasStatus(words));
        if (!row.hidden) shown.add(group);
        number += !row.hidden;
      }
      table.querySelectorAll(".dynamo-group").forEach((group) => (group.hidden = !shown.has(group)));
      column.disabled = !status.value;
      count.value = `${number} of ${rows.length} rows`;
    }

    const form = make("form", { className: "dynamo-filter", role: "search", autocomplete: "off" });
    form.ariaLabel = `Filter: ${frame.ariaLabel}`;
    for (const [field, label, name] of fields) {
      field.ariaLabel = label;
      field.value = new URLSearchParams(location.search).get(name) ?? "";
      if (field.selectedIndex < 0) field.selectedIndex = 0; // a value that the table has lost
      form.append(make("label", {}, label, field));
    }
    form.append(count);
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", () => {
      filter();
      const url = new URL(location);
      for (const [field, , name] of fields) {
        if (field.value && !field.disabled) url.searchParams.set(name, field.value);
        else url.searchParams.delete(name);
      }
      history.replaceState(history.state, "", url);
    });
    frame.before(form);
    filter();
  }

  let filters = 0;
  for (const matrix of document.querySelectorAll(".dynamo-matrix")) {
    const frame = matrix.querySelector(".dynamo-scroll");
    const table = frame.querySelector("table");
    if (matrix.matches(".dynamo-filterable")) {
      addFilter(matrix, frame, table, ++filters > 1 ? filters : "");
    }
    copyNotesBelowRows(table);
    keepFocusInView(frame, table, keepHeaderInView(frame, table));
    leadBackFromNotes(matrix, table);
  }
})();
