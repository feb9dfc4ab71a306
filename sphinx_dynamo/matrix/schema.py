"""The JSON Schema of a matrix file, for editors."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from sphinx_dynamo.matrix.file_format import MatrixFile


class _ScalarsAreText(GenerateJsonSchema):
    """An editor takes `1.20` for a number and may take `no` for a boolean; here both are text."""

    def str_schema(self, schema: Any) -> dict[str, Any]:
        return {**super().str_schema(schema), "type": ["string", "number", "boolean"]}


def json_schema() -> dict[str, Any]:
    schema = MatrixFile.model_json_schema(schema_generator=_ScalarsAreText)
    return {"$schema": _ScalarsAreText.schema_dialect, **schema}
