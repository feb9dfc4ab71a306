"""JSON Schemas, with which editors complete and check catalog files.

The loader reads every scalar as text, but an editor sees `gpu: 4090` as a number and
`count: "8"` as a string. So each scalar's schema admits all the spellings that the loader does.
"""

from typing import override

from pydantic.json_schema import CoreRef, GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from sphinx_dynamo.catalog.format import models
from sphinx_dynamo.parsing.values.sources import SELECTORS

_SCALAR = ["string", "number", "boolean"]
_SOURCE = {
    "description": "A value that is read from another file.",
    "type": "object",
    "properties": {name: {"type": _SCALAR} for name in ("from", *SELECTORS)},
    "additionalProperties": False,
    "anyOf": [{"required": [name]} for name in SELECTORS],
}


def _has(*keys: str) -> JsonSchemaValue:
    """A schema for a mapping that has a value under these nested keys."""
    inner = _has(*keys[1:]) if keys[1:] else {"not": {"type": "null"}}
    return {"type": "object", "required": [keys[0]], "properties": {keys[0]: inner}}


_ON_A_GPU = {"allOf": [_has("hardware", "gpu"), _has("runtime", "framework")]}
_SERVES_A_MODEL = {
    "anyOf": [_has("model"), {"properties": {"targets": {"contains": _ON_A_GPU}}}],
}


def json_schema(name: str) -> JsonSchemaValue:
    """The schema of a `recipe` or a `benchmark` file."""
    dialect = {"$schema": _Spellings.schema_dialect}
    if name == "benchmark":
        return dialect | models.Benchmark.model_json_schema(schema_generator=_Spellings)
    schema = models.Recipe.model_json_schema(schema_generator=_SpellingsAndSources)
    strict = models.ModelRecipe.model_json_schema(schema_generator=_SpellingsAndSources)
    schema["$defs"] |= strict.pop("$defs")
    return dialect | schema | {"if": _SERVES_A_MODEL, "then": strict}


class _Spellings(GenerateJsonSchema):
    def scalar(self, schema: JsonSchemaValue) -> JsonSchemaValue:
        return schema

    @override
    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """A key without a value counts as absent."""
        inner = super().default_schema(schema)
        return inner if inner.get("default") is None else {"anyOf": [inner, {"type": "null"}]}

    @override
    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return self.scalar(super().str_schema(schema) | {"type": _SCALAR})

    @override
    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        text = {"type": ["integer", "string"], "pattern": r"^\d[\d_]*(\.0+)?$"}
        return self.scalar(super().int_schema(schema) | text)

    @override
    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        text = {"type": ["number", "string"], "pattern": r"^[\d_]*\.?\d+([eE][-+]?\d+)?$"}
        return self.scalar(super().float_schema(schema) | text)

    @override
    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        words = ("true", "false", "yes", "no", "on", "off", "y", "n", "t", "f", "1", "0")
        spellings = dict.fromkeys(s for word in words for s in (word, word.title(), word.upper()))
        return self.scalar({"anyOf": [{"type": "boolean"}, {"enum": [*spellings, 1, 0]}]})

    @override
    def literal_schema(self, schema: core_schema.LiteralSchema) -> JsonSchemaValue:
        return self.scalar(super().literal_schema(schema))


class _SpellingsAndSources(_Spellings):
    @override
    def scalar(self, schema: JsonSchemaValue) -> JsonSchemaValue:
        reference, source = self.get_cache_defs_ref_schema(CoreRef("Source"))
        self.definitions[reference] = _SOURCE
        return {"anyOf": [schema, source]}
