"""JSON Schemas, with which editors complete and check catalog files."""

from typing import Any

lazy from sphinx_dynamo.catalog.format import models


def json_schema(name: str) -> dict[str, Any]:
    """The schema of a `recipe` or a `benchmark` file."""
    model = models.ModelRecipe if name == "recipe" else models.Benchmark
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}
