"""Facets, and the many spellings of their values: `TRT-LLM 1.2` and `trtllm` are one engine."""

import re
from typing import NamedTuple

from sphinx_dynamo.catalog.format.entries import Fields, Target, Value


class Term(NamedTuple):
    key: str
    label: str


class Facet(NamedTuple):
    title: str
    key: str
    """Where a target, or else its recipe, states it."""


FACETS = {
    "provider": Facet("Provider", "provider"),
    "engine": Facet("Engine", "runtime.framework"),
    "gpu": Facet("GPU", "hardware.gpu"),
    "topology": Facet("Topology", "topology"),
    "workload": Facet("Workload", "workload.type"),
    "precision": Facet("Precision", "precision"),
    "technique": Facet("Technique", "techniques"),
    "model": Facet("Model", "model.name"),
    "recipe": Facet("Recipe", "title"),
    "status": Facet("Status", "status"),
    "badge": Facet("Badge", "badge"),
    "variant": Facet("Variant", "variant"),
    "count": Facet("GPUs", "hardware.count"),
    "target": Facet("Target", "id"),
}
FILTERS = ("provider", "engine", "gpu", "topology", "workload")
KV_ROUTING = "kv-aware-routing"
ENGINES = ("vllm", "sglang", "trtllm")

_GPUS = (
    "V100 T4 A2 A10 A10G A16 A30 A40 A100 A800 L4 L20 L40 L40S H20 H100 H200 H800 GH200 "
    "B100 B200 B300 GB10 GB200 GB300 VR200 MI250 MI250X MI300A MI300X MI325X MI350X MI355X"
)
_LABELS = {
    "gpu": {name.lower(): name for name in _GPUS.split()},
    "engine": {"vllm": "vLLM", "sglang": "SGLang", "trtllm": "TensorRT-LLM"},
    "provider": {
        "deepseek": "DeepSeek",
        "google": "Google",
        "ibm": "IBM",
        "meta": "Meta",
        "microsoft": "Microsoft",
        "minimax": "MiniMax",
        "mistral": "Mistral AI",
        "moonshot": "Moonshot AI",
        "nvidia": "NVIDIA",
        "openai": "OpenAI",
        "qwen": "Qwen",
        "thinkingmachines": "Thinking Machines",
        "zai": "Z.ai",
    },
    "technique": {
        name: name
        for name in (KV_ROUTING, "disaggregated-prefill-decode", "mtp-speculative-decoding")
    },
}
_ALIASES = {
    "engine": {"trt-llm": "trtllm", "tensorrtllm": "trtllm"},
    "provider": {
        "alibaba": "qwen",
        "deepseek-ai": "deepseek",
        "meta-llama": "meta",
        "mistralai": "mistral",
        "moonshotai": "moonshot",
        "zai-org": "zai",
    },
    "technique": {
        "kv-router": KV_ROUTING,
        "kv-routing": KV_ROUTING,
        "disagg-pd": "disaggregated-prefill-decode",
        "disaggregated": "disaggregated-prefill-decode",
        "prefill-decode-disaggregation": "disaggregated-prefill-decode",
        "mtp-spec-dec": "mtp-speculative-decoding",
    },
    "workload": {"static-generation": "static-synthetic"},
    "topology": {"agg": "aggregated", "disagg": "disaggregated"},
}
_IN_SENTENCE_CASE = ("provider", "topology", "workload", "status")
_GPU_SEPARATOR = re.compile(r"[/,;|+&]|\b(?:or|and)\b")
_GPU_NAME = re.compile(r"(?!nvl)[a-z]{1,3}\d{2,4}[a-z]?")
_ENGINE_NAME = re.compile(r"(?<![a-z])(?:vllm|sglang|(?:trt|tensorrt)-?llm)(?![a-z])")
_VERSION = re.compile(r" v?\d[\w.+-]*$")


def key_of(text: str) -> str:
    return "-".join(text.casefold().replace("_", " ").replace("-", " ").split())


def quantity(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def natural_order(text: str) -> str:
    """A sort key that puts 8 before 16."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text.casefold())


def is_gpu_name(key: str) -> bool:
    """Whether this names one product, as `b200` does and `blackwell` does not."""
    return key in _LABELS["gpu"] or bool(_GPU_NAME.fullmatch(key))


def written(target: Target, facet: str) -> list[Value]:
    key = FACETS[facet].key if facet in FACETS else facet
    inherited = "model.precision" if facet == "precision" else key
    return target.values(key) or target.recipe.values(inherited)


class Vocabulary:
    """The built-in spellings, with those of a catalog's `index.yaml` and `providers.yaml`."""

    def __init__(self, index: Fields, providers: Fields) -> None:
        titles = dict.fromkeys(index.texts("facets"), "") | index.mapping("facets")
        self._titles = {name: title for name, title in titles.items() if title}
        self.filters = list(dict.fromkeys([*FILTERS, *titles]))
        self.own_facets = self.filters[len(FILTERS) :]
        self._index = index
        self.providers = {
            key_of(key.removesuffix(".name")): name
            for key, name in providers.mapping("providers").items()
            if key.endswith(".name")
        }
        self._tables: dict[str, tuple[dict[str, str], dict[str, str]]] = {}
        self._terms: dict[tuple[str, str], tuple[Term, ...]] = {}

    def title(self, facet: str) -> str:
        usual = FACETS[facet].title if facet in FACETS else _sentence_case(facet.split(".")[-1])
        return self._titles.get(facet, usual)

    def known(self, facet: str) -> dict[str, str]:
        """Each spelling that is built in or declared, with the key that it stands for."""
        return self._table(facet)[0]

    def terms(self, facet: str, text: str) -> tuple[Term, ...]:
        """The values that `text` names: several for `H100/H200`."""
        if (facet, text) not in self._terms:
            spellings, labels = self._table(facet)
            found: dict[str, Term] = {}
            for name in self._names(facet, text):
                key = spellings.get(key_of(name), key_of(name))
                plain = name if key == key_of(name) else key
                usual = _sentence_case(plain) if facet in _IN_SENTENCE_CASE else plain
                found.setdefault(key, Term(key, labels.get(key, usual)))
            self._terms[facet, text] = tuple(found.values())
        return self._terms[facet, text]

    def keys(self, facet: str, text: str) -> set[str]:
        return {term.key for term in self.terms(facet, text)}

    def remark(self, facet: str, text: str) -> str:
        """What a GPU's or an engine's spelling says besides the name: `single node`, a version."""
        if key_of(text) in self.known(facet):
            return ""
        if facet == "engine":
            return "".join(_VERSION.findall(text)).strip()
        parts = _gpu_parts(text)
        others = [part for part in parts if not self._gpu_in(part)]
        return ", ".join(others) if len(others) < len(parts) else ""

    def _table(self, facet: str) -> tuple[dict[str, str], dict[str, str]]:
        if facet not in self._tables:
            aliases = self._index.mapping(f"aliases.{facet}")
            usual = _ALIASES.get(facet, {})
            declared = self.providers if facet == "provider" else {}
            declared = declared | {
                usual.get(key_of(value), key_of(value)): label
                for value, label in self._index.mapping(f"labels.{facet}").items()
            }
            labels = _LABELS.get(facet, {}) | declared
            spellings = {key_of(label): key for key, label in labels.items()}
            spellings |= {key: key for key in labels} | usual
            spellings |= {key: key for key in declared}
            for spelling, value in aliases.items():
                key = spellings.setdefault(key_of(value), key_of(value))
                spellings[key_of(spelling)] = key
                if not value.islower():
                    labels.setdefault(key, value)
            self._tables[facet] = spellings, labels
        return self._tables[facet]

    def _names(self, facet: str, text: str) -> list[str]:
        if key_of(text) in self.known(facet):
            return [text]
        if facet == "engine":
            return _ENGINE_NAME.findall(key_of(text))[:1] or [_VERSION.sub("", text)]
        if facet == "gpu":
            parts = _gpu_parts(text)
            return list(filter(None, map(self._gpu_in, parts))) or parts
        return [text]

    def _gpu_in(self, part: str) -> str | None:
        """The product that `NVIDIA-H100-80GB-HBM3` names; `single node` names none."""
        known = self.known("gpu")
        if key_of(part) in known:
            return part
        words = re.findall(r"[^\W_]+", re.sub(r"^\d+[x×]", "", part.casefold()))
        name = next((word for word in words if word in known or is_gpu_name(word)), None)
        return name and name.upper()


def _gpu_parts(text: str) -> list[str]:
    return [part.strip() for part in _GPU_SEPARATOR.split(text) if part.strip()]


def _sentence_case(text: str) -> str:
    return key_of(text).replace("-", " ").capitalize() if text.islower() else text
