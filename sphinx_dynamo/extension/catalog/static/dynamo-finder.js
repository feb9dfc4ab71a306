// The landing page's filters. They match targets; a recipe shows while one of its targets does.
"use strict";

(() => {
  const { make, show, chip, chipRow, fieldRow, form } = dynamoControls;
  const SEARCH = "search";
  const BUDGET = "max-gpus";
  const quantity = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

  function enhance(finder, cards, rows, keepsUrl) {
    const { filters, targets } = JSON.parse(finder.dataset.catalog);
    const links = cards.map((card) => card.querySelector("a"));
    const addresses = links.map((link) => link?.getAttribute("href"));
    const search = make("input", { type: "search", name: SEARCH, placeholder: "Name or technique" });
    const budget = make("input", { type: "number", name: BUDGET, min: 1, placeholder: "No limit" });
    const boxes = filters.map(({ name, choices }) =>
      choices.map(([key, label]) => chip("checkbox", name, key, label, " ", make("small"))),
    );
    const controls = form("Filter the recipes", [
      fieldRow("Search", search),
      ...filters.map(({ title }, index) => chipRow(title, "group", boxes[index])),
      ...(targets.some((target) => target.gpus) ? [fieldRow("GPU budget", budget)] : []),
    ]);
    const counts = finder.querySelector(".dynamo-counts");
    const reset = make("button", { type: "button", className: "dynamo-reset" }, "Clear filters");
    const empty = make("p", { className: "dynamo-empty" }, "No target matches these filters.");
    const recipeCount = cards.length || new Set(targets.map((target) => target.card)).size;
    counts.setAttribute("role", "status");
    finder.append(controls, make("div", { className: "dynamo-status-line" }, counts, reset), empty);

    function update() {
      const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
      const chosen = boxes.map((group) => group.filter((box) => box.checked).map((box) => box.value));
      const keys = (target, index) => target.keys[filters[index].name];
      const passes = (target, skipped) =>
        (!budget.value || (target.gpus !== null && target.gpus <= Number(budget.value))) &&
        words.every((word) => target.words.includes(word)) &&
        chosen.every(
          (values, index) =>
            index === skipped || !values.length || values.some((v) => keys(target, index).includes(v)),
        );

      boxes.forEach((group, index) => {
        const tally = new Map();
        for (const target of targets.filter((candidate) => passes(candidate, index))) {
          for (const key of keys(target, index)) tally.set(key, (tally.get(key) ?? 0) + 1);
        }
        for (const box of group) box.parentNode.querySelector("small").textContent = tally.get(box.value) ?? 0;
      });

      const matching = new Set(targets.filter((target) => passes(target)));
      const firstMatch = new Map([...matching].reverse().map((target) => [target.card, target]));
      const isFiltered = Boolean(words.length || budget.value || chosen.some((values) => values.length));
      const narrowed = new Set(targets.filter((t) => !matching.has(t)).map((t) => t.card));
      rows.forEach((row, index) => show(row, matching.has(targets[index])));
      cards.forEach((card, index) => {
        show(card, !isFiltered || firstMatch.has(index));
        // A reader who asked for H200 should not land on the B200 target.
        const anchor = narrowed.has(index) && firstMatch.get(index)?.anchor;
        links[index]?.setAttribute("href", anchor ? `${addresses[index].split("#")[0]}#${anchor}` : addresses[index]);
      });
      const part = (count) => (isFiltered ? `${count} of ` : "");
      counts.textContent =
        `${part(firstMatch.size)}${quantity(recipeCount, "recipe")}, ` +
        `${part(matching.size)}${quantity(targets.length, "target")}`;
      show(reset, isFiltered);
      show(empty, isFiltered && !matching.size);
    }

    function readUrl() {
      const query = new URLSearchParams(location.search);
      for (const field of [search, budget]) field.value = query.get(field.name) ?? "";
      for (const box of boxes.flat()) box.checked = query.getAll(box.name).includes(box.value);
    }

    function writeUrl() {
      const url = new URL(location.href);
      for (const name of [SEARCH, BUDGET, ...filters.map((filter) => filter.name)]) url.searchParams.delete(name);
      for (const [name, value] of new FormData(controls)) if (value) url.searchParams.append(name, value);
      history.replaceState(history.state, "", url);
    }

    function changed() {
      update();
      if (keepsUrl) writeUrl();
    }

    controls.addEventListener("input", changed);
    reset.addEventListener("click", () => {
      controls.reset();
      changed();
      search.focus();
    });
    if (keepsUrl) readUrl();
    update();
  }

  // Each finder governs the cards and the table between it and the next finder.
  const groups = [];
  for (const part of document.querySelectorAll(".dynamo-finder, .dynamo-cards, .dynamo-findable")) {
    if (part.matches(".dynamo-finder")) groups.push({ finder: part, cards: [], rows: [] });
    else if (part.matches(".dynamo-cards")) groups.at(-1).cards = [...part.querySelectorAll(".sd-col")];
    else groups.at(-1).rows = [...part.querySelectorAll("tbody tr")];
  }
  groups.forEach(({ finder, cards, rows }, index) => enhance(finder, cards, rows, index === 0));
})();
