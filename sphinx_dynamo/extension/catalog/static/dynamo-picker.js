// A recipe's picker. Every choice leads to a target: the one that keeps most of the other answers.
"use strict";

(() => {
  const { collator, make, show, chip, chipRow, form } = dynamoControls;
  const TARGET = "target";

  function anchorOf({ hash }) {
    try {
      return decodeURIComponent(hash.slice(1));
    } catch {
      return ""; // a mangled address names nothing
    }
  }

  // Docutils allows no sections in a panel, so the theme's contents list cannot show these titles.
  function addContents(panel) {
    const above = panel.closest("section, .section")?.querySelector("h1, h2, h3, h4, h5");
    const links = [...panel.querySelectorAll(":scope > .rubric")].map((title) => {
      const name = title.textContent;
      Object.assign(title, { role: "heading", ariaLevel: Number(above?.tagName[1] ?? 1) + 1 });
      title.id = `${panel.dataset.targets}--${name.toLowerCase().replaceAll(" ", "-")}`;
      return make("a", { href: `#${title.id}` }, name);
    });
    const link = make("a", { href: `#${panel.dataset.targets}` }, "Link to this target");
    if (panel.id) panel.querySelector(".dynamo-target-name").append(" ", link);
    if (links.length > 2) panel.querySelector(".dynamo-overview")?.append(make("div", { className: "dynamo-contents" }, ...links));
  }

  function enhance(element) {
    const { recipe, targets, start, axes } = JSON.parse(element.dataset.picker);
    const parts = [...document.querySelectorAll("[data-targets]")].filter((p) => p.dataset.recipe === recipe);
    const links = [...document.querySelectorAll(".dynamo-sortable a[href*='#']")].filter(
      (link) => link.pathname === location.pathname && targets.includes(anchorOf(link)),
    );
    const radios = axes.map(({ facet, values }) =>
      [...new Set(values.flat())].sort(collator.compare).map((value) => chip("radio", facet, value, value)),
    );
    const rows = axes.map(({ title }, depth) => chipRow(title, "radiogroup", radios[depth]));
    const controls = form("Choose a target", rows);
    const numbers = [...targets.keys()];
    const fits = (number, depth, value) => axes[depth].values[number].includes(value);
    const picker = { recipe, start, target: start, answers: [], select, reveal, offers: (t) => targets.includes(t) };

    // A target for H100 or H200 keeps whichever of the two the reader chose.
    function select(target, wanted = picker.answers) {
      const number = targets.indexOf(target);
      const answers = axes.map(({ values }, d) => (fits(number, d, wanted[d]) ? wanted[d] : values[number][0]));
      Object.assign(picker, { target, answers });
      let candidates = numbers;
      axes.forEach(({ facet, values }, depth) => {
        const offered = new Set(candidates.flatMap((other) => values[other]));
        // These rows only break ties, so their other values would mean nothing here.
        const breaksTies = facet === "variant" || facet === "count";
        for (const radio of radios[depth]) {
          const isOffered = offered.has(radio.value);
          radio.checked = radio.value === answers[depth];
          radio.title = isOffered ? "" : "Also changes a choice above";
          radio.parentNode.classList.toggle("dynamo-faint", !isOffered);
          show(radio.parentNode, isOffered || !breaksTies);
        }
        show(rows[depth], !breaksTies || offered.size > 1);
        candidates = candidates.filter((other) => fits(other, depth, answers[depth]));
      });
      for (const part of parts) {
        const isChosen = part.dataset.targets.split(" ").includes(target);
        part.classList.toggle("dynamo-chosen", isChosen);
        show(part, isChosen);
      }
      for (const link of links) link.closest("tr").classList.toggle("dynamo-chosen", anchorOf(link) === target);
    }

    function answer(depth, value) {
      const wanted = picker.answers.with(depth, value);
      let candidates = numbers;
      for (const row of [depth, ...axes.keys()]) {
        const kept = candidates.filter((number) => fits(number, row, wanted[row]));
        if (kept.length) candidates = kept;
      }
      select(targets[candidates[0]], wanted);
      record("pushState", picker.target);
    }

    // Select a target for which `place` shows. Returns what to scroll to, if it is this recipe's.
    function reveal(place) {
      const meant = parts.find((part) => part.contains(place))?.dataset.targets.split(" ");
      if (meant && !meant.includes(picker.target)) select(meant[0]);
      return meant && (targets.includes(place.id) ? element : place);
    }

    parts.filter((part) => part.matches(".dynamo-target")).forEach(addContents);
    controls.addEventListener("change", ({ target: radio }) =>
      answer(radios.findIndex((group) => group.includes(radio)), radio.value),
    );
    element.prepend(controls);
    select(new URLSearchParams(location.search).getAll(TARGET).find(picker.offers) ?? start);
    return picker;
  }

  // The URL names each chosen target: in the fragment, or in the query while a heading has that.
  function record(method, anchor) {
    const url = new URL(location.href);
    if (anchor) url.hash = anchor;
    const unnamed = pickers.filter(({ target, start }) => target !== start && target !== anchorOf(url));
    if (url.searchParams.has(TARGET)) url.searchParams.delete(TARGET);
    for (const { target } of unnamed) url.searchParams.append(TARGET, target);
    const dynamoPickers = pickers.map(({ target, answers }) => ({ target, answers }));
    history[method]({ ...history.state, dynamoPickers }, "", url);
  }

  // Back, Forward and a reload bring the choices that were recorded; a link is followed afresh.
  function follow() {
    const recorded = history.state?.dynamoPickers;
    if (recorded?.length === pickers.length && pickers.every((picker, n) => picker.offers(recorded[n].target))) {
      pickers.forEach((picker, n) => picker.select(recorded[n].target, recorded[n].answers));
      return null;
    }
    const place = document.getElementById(anchorOf(location));
    const goal = place && (pickers.map((picker) => picker.reveal(place)).find(Boolean) ?? place);
    record("replaceState");
    return goal;
  }

  const pickers = [...document.querySelectorAll(".dynamo-picker")].map(enhance);
  if (!pickers.length) return;
  // The browser scrolls to the fragment last, and it may have aimed at something hidden.
  const scrollTo = (goal) => goal && requestAnimationFrame(() => goal.scrollIntoView());
  const first = follow();
  addEventListener("load", () => scrollTo(first));
  addEventListener("popstate", () => scrollTo(follow()));
})();
