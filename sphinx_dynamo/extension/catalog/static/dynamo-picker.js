// A recipe's picker. Each row offers what exists given the rows above it, so every state is a target.
"use strict";

(() => {
  const { make, show, chip, chipRow, form } = dynamoControls;
  const collator = new Intl.Collator(undefined, { numeric: true });

  function anchorOf({ hash }) {
    try {
      return decodeURIComponent(hash.slice(1));
    } catch {
      return ""; // a mangled address names nothing
    }
  }

  function enhance(picker) {
    const { recipe, targets, start, axes } = JSON.parse(picker.dataset.picker);
    const parts = [...document.querySelectorAll("[data-targets]")].filter((p) => p.dataset.recipe === recipe);
    const links = [...document.querySelectorAll(".dynamo-sortable a[href*='#']")].filter(
      (link) => link.pathname === location.pathname && targets.includes(anchorOf(link)),
    );
    const radios = axes.map(({ facet, values }) =>
      [...new Set(values)].sort(collator.compare).map((value) => chip("radio", facet, value, value)),
    );
    const rows = axes.map(({ title }, index) => chipRow(title, "radiogroup", radios[index]));
    const controls = form("Choose a target", rows);
    const numbers = [...targets.keys()];
    let current;

    const agree = (a, b, depth) => axes.slice(0, depth).every(({ values }) => values[a] === values[b]);
    const reachable = (depth) => numbers.filter((number) => agree(number, current, depth));

    function select(number) {
      current = number;
      axes.forEach(({ facet, values }, depth) => {
        const offered = new Set(reachable(depth).map((other) => values[other]));
        // These rows only break ties, so their other values would mean nothing here.
        const breaksTies = facet === "variant" || facet === "count";
        for (const radio of radios[depth]) {
          radio.checked = radio.value === values[number];
          radio.disabled = !offered.has(radio.value);
          show(radio.parentNode, !(breaksTies && radio.disabled));
        }
        show(rows[depth], !breaksTies || offered.size > 1);
      });
      for (const part of parts) {
        const isChosen = part.dataset.targets.split(" ").includes(targets[number]);
        part.classList.toggle("dynamo-chosen", isChosen);
        show(part, isChosen);
      }
      for (const link of links) link.closest("tr").classList.toggle("dynamo-chosen", anchorOf(link) === targets[number]);
    }

    // Keep as many of the later answers as some target allows, the earlier ones first.
    function answer(depth, value) {
      let candidates = reachable(depth).filter((number) => axes[depth].values[number] === value);
      for (const { values } of axes.slice(depth + 1)) {
        const kept = candidates.filter((number) => values[number] === values[current]);
        if (kept.length) candidates = kept;
      }
      select(candidates[0]);
      history.replaceState(history.state, "", `#${targets[current]}`);
    }

    // The address may name a target, or something inside the prose for some targets.
    function follow() {
      const element = document.getElementById(anchorOf(location));
      const part = element && parts.find((candidate) => candidate.contains(element));
      if (!part) return;
      const meant = part.dataset.targets.split(" ");
      if (!meant.includes(targets[current])) select(targets.indexOf(meant[0]));
      (targets.includes(element.id) ? picker : element).scrollIntoView();
    }

    for (const panel of picker.querySelectorAll(":scope > .dynamo-target")) {
      const link = make("a", { href: `#${panel.dataset.targets}` }, "Link to this target");
      panel.querySelector(".dynamo-target-name").append(" ", link);
    }
    controls.addEventListener("change", ({ target: radio }) =>
      answer(radios.findIndex((group) => group.includes(radio)), radio.value),
    );
    picker.prepend(controls);
    select(targets.indexOf(start));
    addEventListener("hashchange", follow);
    addEventListener("load", follow);
    follow();
  }

  document.querySelectorAll(".dynamo-picker").forEach(enhance);

  // The keyboard can scroll a long command only if it can focus it.
  for (const block of document.querySelectorAll(".dynamo-target pre")) block.tabIndex = 0;
})();
