// Finds targets by whole words, and by every spelling that the catalog's vocabulary has for a value.
"use strict";

function dynamoSearch({ targets, recipes, spellings, exact }) {
  // "TRT-LLM" becomes "trt llm". Scripts that put no space between words match by character.
  const normal = (text) =>
    text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .toLowerCase()
      .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, " $& ")
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
      .trim();

  const keysBySpelling = new Map();
  const spellingsByKey = new Map();
  for (const [facet, known] of Object.entries(spellings)) {
    const pairs = Object.entries(known).map(([spelling, key]) => [normal(spelling), key]);
    keysBySpelling.set(facet, new Map(pairs));
    spellingsByKey.set(facet, Map.groupBy(pairs, ([, key]) => key));
  }
  const keyOf = (facet, spelling) => keysBySpelling.get(facet).get(normal(spelling));

  function textOf(target) {
    const named = Object.entries(target.keys).flatMap(([facet, keys]) =>
      keys.flatMap((key) => spellingsByKey.get(facet).get(key) ?? []).map(([spelling]) => spelling),
    );
    return ` ${[normal(recipes[target.card]), normal(target.text), ...named].join(" | ")} `;
  }
  const texts = new Map(targets.map((target) => [target, textOf(target)]));

  function withWord(word, isUnfinished) {
    const facet = exact.find((name) => keyOf(name, word));
    const whole = targets.filter((target) =>
      facet && target.keys[facet].length
        ? target.keys[facet].includes(keyOf(facet, word))
        : texts.get(target).includes(` ${word} `),
    );
    if (whole.length || !isUnfinished) return whole;
    // Finish a word that is still being typed, but not a number: H20 is not the start of H200.
    return /\d$/.test(word) ? [] : targets.filter((target) => texts.get(target).includes(` ${word}`));
  }

  // The targets that have every word of the query.
  function find(query) {
    const words = query.split(/\s+/).map(normal).filter(Boolean);
    const found = words.map((word, index) => new Set(withWord(word, index === words.length - 1)));
    return targets.filter((target) => found.every((set) => set.has(target)));
  }

  return { find, keyOf };
}
