// The landing page's filters. They match targets; a recipe shows while one of its targets does.
"use strict";

(() => {
  const { make, show, chip, chipRow, fieldRow, form } = dynamoControls;
  const SEARCH = "search";
  const BUDGET = "max-gpus";
  const quantity = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

  // Returns a function that shows the card as fits the targets of it that match.
  function cardUpdater(card, own = []) {
    const link = card.querySelector(".dynamo-card-title a");
    const address = link?.getAttribute("href");
    const lines = [...card.querySelectorAll("li")];
    return (matching = [], isFiltered) => {
      const isNarrowed = matching.length < own.length;
      show(card, !isFiltered || matching.length > 0);
      lines.forEach((line, number) => show(line, matching.some((target) => target.line === number)));
      card.querySelector(".dynamo-card-count").textContent =
        (isNarrowed ? `${matching.length} of ` : "") + quantity(own.length, "target");
      // A reader who asked for H200 should not land on the B200 target.
      const start = isNarrowed && (matching.find((target) => target.recommended) ?? matching[0]);
      link?.setAttribute("href", start ? `${address.split("#")[0]}#${start.anchor}` : address);
    };
  }

  function enhance(finder, cards, rows, table, keepsUrl) {
    const index = JSON.parse(finder.dataset.catalog);
    const { targets, recipes } = index;
    const { find, keyOf } = dynamoSearch(index);
    // A value that every target has would filter nothing.
    const filters = index.filters.filter(({ name, choices }) =>
      targets.some((target) => target.keys[name].length < choices.length),
    );
    const byCard = (some) => Map.groupBy(some, (target) => target.card);
    const own = byCard(targets);
    const updaters = cards.map((card, number) => cardUpdater(card, own.get(number)));

    const search = make("input", { type: "search", name: SEARCH, ariaLabel: "Search", placeholder: "Search recipes" });
    const budget = make("input", { type: "number", name: BUDGET, min: 1, placeholder: "No limit" });
    const boxes = filters.map(({ name, choices }) =>
      choices.map(([key, label]) => chip("checkbox", name, key, label, " ", make("small"))),
    );
    const filterRows = filters.map(({ title }, number) => chipRow(title, "group", boxes[number]));
    if (targets.some((target) => target.gpus)) filterRows.push(fieldRow("GPU budget", budget));
    const summary = make("summary");
    const isPhone = matchMedia("(max-width: 36em)").matches;
    const drawer = make("details", { open: !isPhone }, summary, make("div", { className: "dynamo-rows" }, ...filterRows));
    const controls = form("Filter the recipes", [make("div", { className: "dynamo-search" }, search), drawer]);
    const counts = Object.assign(finder.querySelector(".dynamo-counts"), { role: "status" });
    const reset = make("button", { type: "button", className: "dynamo-reset" }, "Clear filters");
    const empty = make("p", { className: "dynamo-empty" }, "No target matches these filters.");
    show(drawer, filterRows.length > 0);
    finder.append(controls, make("div", { className: "dynamo-status-line" }, counts, reset), empty);

    function update() {
      const chosen = boxes.map((group) => group.filter((box) => box.checked).map((box) => box.value));
      const keys = (target, number) => target.keys[filters[number].name];
      const found = find(search.value).filter(
        (target) => !budget.value || (target.gpus !== null && target.gpus <= Number(budget.value)),
      );
      const passing = (skipped) =>
        found.filter((target) =>
          chosen.every((values, n) => n === skipped || !values.length || values.some((v) => keys(target, n).includes(v))),
        );

      boxes.forEach((group, number) => {
        const tally = Map.groupBy(passing(number).flatMap((target) => keys(target, number)), String);
        for (const box of group) {
          box.parentNode.querySelector("small").textContent = tally.get(box.value)?.length ?? 0;
          box.parentNode.classList.toggle("dynamo-faint", !tally.has(box.value));
        }
      });

      const matching = new Set(passing());
      const matchingByCard = byCard(matching);
      const filterCount = chosen.flat().length + Boolean(budget.value);
      const isFiltered = Boolean(filterCount || search.value.trim());
      rows.forEach((row, number) => show(row, matching.has(targets[number])));
      updaters.forEach((updateCard, number) => updateCard(matchingByCard.get(number), isFiltered));
      const part = (count) => (isFiltered ? `${count} of ` : "");
      counts.textContent =
        `${part(matchingByCard.size)}${quantity(recipes.length, "recipe")}, ` +
        `${part(matching.size)}${quantity(targets.length, "target")}`;
      summary.textContent = filterCount ? `Filters (${filterCount})` : "Filters";
      show(reset, isFiltered);
      show(empty, isFiltered && !matching.size);
      if (table) show(table, matching.size > 0);
    }

    const isNamed = (name, wanted) => name.toLowerCase() === wanted.toLowerCase();

    function readUrl() {
      const query = [...new URLSearchParams(location.search)];
      const values = (wanted) => query.filter(([name]) => isNamed(name, wanted)).map(([, value]) => value);
      for (const field of [search, budget]) field.value = values(field.name)[0] ?? "";
      filters.forEach(({ name, choices }, number) => {
        const keys = values(name).map((value) => (choices.some(([key]) => key === value) ? value : keyOf(name, value)));
        for (const box of boxes[number]) box.checked = keys.includes(box.value);
      });
      typingIn = null;
      update();
    }

    // Each click is a step that Back undoes, and so is all that is typed into one field.
    let typingIn = null;
    function changed(field) {
      update();
      if (!keepsUrl) return;
      const url = new URL(location.href);
      const ours = [SEARCH, BUDGET, ...filters.map((filter) => filter.name)];
      for (const name of [...url.searchParams.keys()]) {
        if (ours.some((wanted) => isNamed(name, wanted))) url.searchParams.delete(name);
      }
      for (const [name, value] of new FormData(controls)) if (value) url.searchParams.append(name, value);
      history[field === typingIn ? "replaceState" : "pushState"](history.state, "", url);
      typingIn = [search, budget].includes(field) ? field : null;
    }

    controls.addEventListener("input", (event) => changed(event.target));
    reset.addEventListener("click", () => {
      controls.reset();
      changed(reset);
      search.focus();
    });
    if (!keepsUrl) return update();
    addEventListener("popstate", readUrl);
    addEventListener("pageshow", readUrl); // a browser may empty the form when the reader comes back
    readUrl();
  }

  // Each finder governs the cards and the table between it and the next finder.
  const groups = [];
  for (const part of document.querySelectorAll(".dynamo-finder, .dynamo-cards, .dynamo-findable")) {
    if (part.matches(".dynamo-finder")) groups.push({ finder: part, cards: [], rows: [] });
    else if (part.matches(".dynamo-cards")) groups.at(-1).cards = [...part.children];
    else Object.assign(groups.at(-1), { table: part, rows: [...part.querySelectorAll("tbody tr")] });
  }
  groups.forEach(({ finder, cards, rows, table }, number) => enhance(finder, cards, rows, table, number === 0));
})();
