"""The JSON Schema of a matrix file, for editors."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from sphinx_dynamo.matrix.file_format import MatrixFile


class _ScalarsAreText(GenerateJsonSchema):
    """An editor takes `1.20` for a number and may take `no` for a boolean; here both are text."""

    def str_schema(self, schema: Any) -> dict[str, Any]:
        return {**super().str_schema(schema), "type": ["string", "number", "boolean"]}

    def bool_schema(self, schema: Any) -> dict[str, Any]:
        """In YAML 1.2, which editors read, `yes` is text."""
        words = [
            word
            for base in ("true", "false", "yes", "no", "on", "off")
            for word in (base, base.title(), base.upper())
        ]
        return {"enum": [True, False, *words]}


def json_schema() -> dict[str, Any]:
    schema = MatrixFile.model_json_schema(schema_generator=_ScalarsAreText)
    return {"$schema": _ScalarsAreText.schema_dialect, **schema}
