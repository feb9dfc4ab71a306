"""JSON Schemas, with which editors complete and check catalog files."""

from typing import Any


def json_schema(name: str) -> dict[str, Any]:
    """The schema of a `recipe` or a `benchmark` file."""
    from sphinx_dynamo.catalog import models

    model = models.ModelRecipe if name == "recipe" else models.Benchmark
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}
