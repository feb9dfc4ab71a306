"""How people write each status in a table."""

import re

from sphinx_dynamo.parsing.tables.cell_markup import SHORTCODES

_SPELLINGS = {
    "yes": "✅ ✔ ✓ ☑ 🟢; yes, y, true, supported, fully supported, full, available, "
    "stable, ga, done",
    "partial": "🟡 🟠 🟨 ⚠ ◐ !; partial, partially, partly, partially supported, partial support, "
    "limited, limited support, known issues",
    "experimental": "🧪 🔬; experimental, preview, beta",
    "planned": "🚧 🔜 ⏳ 🛠; planned, wip, in progress, work in progress, coming soon, soon, todo, "
    "not yet, not supported yet, not yet supported, roadmap",
    "no": "❌ ✗ ✘ ✕ ✖ 🔴 🚫 ⛔; no, n, false, unsupported, not supported, unavailable, "
    "not available, incompatible",
    "unknown": "❔ ❓ ?; unknown, untested, not tested, tbd",
    "n/a": "➖ — – -; n/a, na, not applicable",
}
AMBIGUOUS = {"y", "n", "na", "full", "stable", "ga", "done", "soon", "preview", "beta", *"—–-!?"}
"""These alone do not show that a column holds statuses."""
SYMBOLS = {
    symbol: status
    for status, spellings in _SPELLINGS.items()
    for symbol in spellings.partition(";")[0].split()
}
WORDS = {
    word.strip(): status
    for status, spellings in _SPELLINGS.items()
    for word in spellings.partition(";")[2].split(",")
}


def status_meant_by(text: str) -> str | None:
    bare = re.sub("[\ufe0e\ufe0f]", "", text).strip().casefold()
    return SYMBOLS.get(SHORTCODES.get(bare, bare)) or WORDS.get(bare)
