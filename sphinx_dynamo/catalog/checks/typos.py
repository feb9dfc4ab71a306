"""Finds values that are one letter away from a known one. A new value is no fault."""

import re
from collections import Counter
from collections.abc import Iterator

lazy from rapidfuzz import process
lazy from rapidfuzz.distance import OSA

from sphinx_dynamo.catalog.format.loading import Catalog
from sphinx_dynamo.catalog.format.vocabulary import is_gpu_name, written
from sphinx_dynamo.model.finding import Finding

_SHORTEST_WORD = 4
_MOST_CANDIDATES = 200


def typos(catalog: Catalog) -> Iterator[Finding]:
    vocabulary = catalog.vocabulary
    targets = [t for recipe in catalog.recipes.entries.values() for t in recipe.written_targets]
    for facet in dict.fromkeys([*vocabulary.filters, "technique"]):
        if facet == "topology":  # the format allows two values only
            continue
        known = vocabulary.known(facet)
        values = {value: None for target in targets for value in written(target, facet)}
        texts, counts = Counter(value.text for value in values), Counter[str]()
        for text, count in texts.items():
            counts.update(dict.fromkeys(sorted(vocabulary.keys(facet, text)), count))
        common = [key for key, count in counts.most_common(_MOST_CANDIDATES) if count > 1]
        # Techniques are free tags, many of them alike, so only the declared ones count.
        candidates = list(dict.fromkeys([*known, *(common if facet != "technique" else ())]))
        likely = {
            key: _likely_spelling(key, candidates, facet == "gpu")
            for key, count in counts.items()
            if key not in known and (count == 1 or facet in ("gpu", "engine", "technique"))
        }
        for value in values if facet == "provider" or any(likely.values()) else ():
            for key, label in vocabulary.terms(facet, value.text):
                if near := likely.get(key):
                    name = vocabulary.terms(facet, near)[0].label if facet == "gpu" else near
                    message = (
                        f"unknown {facet} {label if facet == 'gpu' else value.text}; did you mean "
                        f"{name}? If it is new, give it a label in index.yaml"
                    )
                    yield value.finding(message, "yaml-suspect")
                elif (
                    facet == "provider" and vocabulary.providers and key not in vocabulary.providers
                ):
                    message = f"the provider {value.text} is not in {catalog.providers.path}"
                    yield value.finding(message, "yaml-suspect")
    used = set(catalog.facets)
    for group in ("aliases", "labels"):
        for key in catalog.recipes.index.mapping(group):
            if not any(key.startswith(f"{facet}.") for facet in used):
                message = f"{group} names {key.partition('.')[0]}, which is no facet of any target"
                for value in catalog.recipes.index.values(f"{group}.{key}"):
                    yield value.finding(message, "yaml-suspect")


def _likely_spelling(key: str, candidates: list[str], is_gpu: bool) -> str | None:
    alike = [
        other
        for other in candidates
        if other != key
        and abs(len(other) - len(key)) <= 1
        and max(len(other), len(key)) >= _SHORTEST_WORD
        and not _is_sibling(key, other, is_gpu)
    ]
    if not alike:
        return None
    best = process.extractOne(key, alike, scorer=OSA.distance, score_cutoff=1)
    return best[0] if best else None


def _is_sibling(key: str, other: str, is_gpu: bool) -> bool:
    """Products of a series differ by a character on purpose: B200 and B400, eagle and eagle3."""
    if is_gpu:
        return is_gpu_name(key) and len(re.sub(r"\D", "", key)) == len(re.sub(r"\D", "", other))
    return re.sub(r"\d", "", key) == re.sub(r"\d", "", other)
