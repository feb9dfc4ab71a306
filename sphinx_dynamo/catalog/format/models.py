"""The catalog format. It yields the findings about a file's shape, and the JSON Schemas."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema, model_validator

from sphinx_dynamo.catalog.format.entries import COUNT_OR_RANGE, LARGEST, NAME, WEB_ADDRESS
from sphinx_dynamo.parsing.yaml.validation import Prose


def _matching(pattern: re.Pattern[str], complaint: str) -> AfterValidator:
    def check(text: str) -> str:
        if not pattern.fullmatch(text):
            raise ValueError(f"must be {complaint}, not {text}")
        return text

    return AfterValidator(check)


def _about(description: str, default: Any = None, **limits: Any) -> Any:
    return Field(default, description=description, **limits)


Name = Annotated[
    str,
    _matching(NAME, "letters and digits, with - _ or . between them"),
    WithJsonSchema({"type": ["string", "number", "boolean"], "pattern": r"^[^\s/\\._-][^\s/\\]*$"}),
]
WebAddress = Annotated[
    str,
    _matching(WEB_ADDRESS, "a web address that starts with https://"),
    WithJsonSchema({"type": "string", "pattern": f"^{WEB_ADDRESS.pattern}$"}),
]
CountOrRange = Annotated[
    str,
    _matching(COUNT_OR_RANGE, "a number or a range such as 4-16"),
    WithJsonSchema(
        {"type": ["integer", "string"], "minimum": 1, "pattern": f"^{COUNT_OR_RANGE.pattern}$"}
    ),
]
Rate = Annotated[float, Field(gt=0, le=LARGEST)]
Topology = Literal["aggregated", "disaggregated"]


class Part(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True, allow_inf_nan=False)


class Model(Part):
    name: Prose
    hf_id: str | None = _about("The checkpoint on Hugging Face, as ORGANISATION/NAME.")
    precision: Prose | None = None


class Hardware(Part):
    gpu: str = _about("The GPU type, or alternatives such as H100/H200.", ...)
    count: int | None = _about(
        "The total: replicas x nodes x GPUs, over all workers.", ge=0, le=LARGEST
    )


class Runtime(Part):
    framework: str = _about("The engine, such as vllm, sglang or trtllm.", ...)
    image: str | None = None


class Workload(Part):
    type: str
    traffic: Prose | None = None
    sla: Prose | None = None


class Commands(Part):
    """Shell text, in which `{{ deploy.asset }}` stands for that field."""

    deploy: str | None = None
    smoke_test: str | None = Field(None, alias="smoke-test")
    benchmark: str | None = None
    clean_up: str | None = Field(None, alias="clean-up")


class Deploy(Part):
    model_config = ConfigDict(
        json_schema_extra={"anyOf": [{"required": ["asset"]}, {"required": ["command"]}]}
    )

    asset: str | None = _about("The file or folder to deploy, from the repository's root.")
    command: str | None = _about("Short for the target's commands.deploy.")

    @model_validator(mode="after")
    def _has_something_to_run(self) -> Self:
        if self.asset is None and self.command is None:
            raise ValueError("needs asset")
        return self


class LoadTest(Part):
    tool: str | None = None
    asset: str | None = _about("The benchmark job, from the repository's root.")


class Point(Part):
    tokens_per_gpu: Rate = _about("Throughput: output tokens a second per GPU.", ...)
    tokens_per_user: Rate = _about("Interactivity: output tokens a second per user.", ...)
    concurrency: int | None = Field(None, gt=0)
    ttft_ms: float | None = _about("Time to first token, in milliseconds.", ge=0)
    gpus: int | None = _about("The GPUs measured on, if not hardware.count.", gt=0)


class Results(Part):
    available: bool = _about("Results are published only when this is true.", ...)
    summary: Prose | None = None


class Performance(Results):
    points: tuple[Point, ...] | None = _about("Measurements to chart.")


class Link(Part):
    title: Prose
    url: WebAddress


class Target(Part):
    id: str = Field(min_length=1)
    recommended: bool = _about("The picker starts on the first recommended target.", False)
    variant: Prose | None = _about("Tells this target from one that is otherwise the same.")
    hf_id: str | None = _about("Overrides model.hf_id.")
    precision: Prose | None = _about("Overrides model.precision.")
    badge: str | None = None
    certification: dict[str, Any] | None = None
    hardware: Hardware | None = None
    runtime: Runtime | None = None
    topology: Topology | None = None
    techniques: tuple[str, ...] | None = None
    workload: Workload | None = None
    deploy: Deploy | None = None
    benchmark: LoadTest | None = None
    commands: Commands | None = None
    expected_performance: Performance | None = None


class ModelTarget(Target):
    hardware: Hardware
    runtime: Runtime
    deploy: Deploy


class Entry(Part):
    id: Name = _about("The file's name, without its suffix.", ...)
    title: Prose = Field(min_length=1)
    page: str | None = _about("The author's page, from the site's root.")
    slug: Name | None = _about("The name of a generated page, if not the id.")
    model: Model | None = None
    links: tuple[Link, ...] | None = None
    commands: Commands | None = None
    maintainer: str | None = None
    gaps: tuple[Prose, ...] | None = _about("Notes that are not published by default.")


class Recipe(Entry):
    """A recipe for anything."""

    description: Prose | None = None
    provider: str | None = None
    status: Literal["validated", "experimental"] | None = None
    setup: tuple[str, ...] | None = _about("Files and folders to deploy before any target.")
    targets: tuple[Target, ...] = Field(min_length=1)
    related_benchmarks: tuple[str, ...] | None = None
    deferred_reason: Prose | None = _about("Why a deferred recipe is not published.")
    artifacts: dict[str, Any] | None = None


class ModelRecipe(Recipe):
    """A recipe that serves a model."""

    provider: str
    model: Model
    targets: tuple[ModelTarget, ...] = Field(min_length=1)


class BenchmarkHardware(Part):
    gpu: str
    count: CountOrRange


class Arm(Part):
    role: Literal["winner", "treatment", "baseline"]
    name: Prose
    deploy: str
    perf: str | None = None


class Promotion(Part):
    deferred_recipe_id: str
    note: Prose | None = None


class Benchmark(Entry):
    """A comparison of deployments that differ in a feature."""

    claim: Prose
    subtype: (
        Literal["ab-test", "feature-stack", "topology", "provider-comparison", "hands-on"] | None
    ) = None
    features: tuple[str, ...] | None = None
    hardware: BenchmarkHardware | None = None
    traffic: Prose | None = None
    arms: tuple[Arm, ...] = Field(min_length=1)
    results: Results | None = None
    related_recipes: tuple[str, ...] | None = None
    promotion_candidate: Promotion | None = None


class Index(Part):
    schema_version: Literal["1"] | None = None
    recipes: tuple[str, ...] | None = None
    deferred_recipes: tuple[str, ...] | None = None
    benchmarks: tuple[str, ...] | None = None
    commands: Commands | None = None
    facets: tuple[str, ...] | dict[str, Prose] | None = None
    aliases: dict[str, dict[str, str]] | None = None
    labels: dict[str, dict[str, Prose]] | None = None


class Provider(Part):
    name: Prose
    chip: Prose | None = None


class Providers(Part):
    schema_version: Literal["1"] | None = None
    ranked: tuple[str, ...] | None = None
    providers: dict[str, Provider]
