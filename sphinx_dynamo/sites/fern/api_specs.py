"""Reads the endpoints of an API from its specs, and names them as Fern does."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
lazy import json
lazy from urllib.parse import unquote

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES, load_yaml, plain
from sphinx_dynamo.project import Project
from sphinx_dynamo.sites.fern.slugs import title_slug
from sphinx_dynamo.sites.pages import generated_file
from sphinx_dynamo.workspace.cache import query, stored
from sphinx_dynamo.workspace.tree import Tree

_METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
_NAMING_KEY = re.compile(r"operationId|tags|summary|address|x-fern-(?:sdk-.*|stream.*|display.*)")
_RENAMING_SETTINGS = ("ignore-tags", "respect-operation-id-word-boundaries")
_MAX_REFERENCE_HOPS = 20

type _Fields = dict[str, Any]


class Endpoint(NamedTuple):
    """An operation, webhook or WebSocket channel."""

    request: str
    """As a layout names it: `GET /pets`."""
    package: tuple[str, ...]
    slug: str
    other_slugs: tuple[str, ...] = ()
    """What other releases of Fern, or its older parser, may call it."""
    audiences: tuple[str, ...] = ()


class _UnreadError(Exception):
    """Says why the endpoints of an API cannot be listed."""


@stored
def endpoints(project: Project, folder: str) -> list[Endpoint] | Unknown:
    """All that the API in a folder may have, or why that cannot be told."""
    config = paths.join(folder, "generators.yml")
    try:
        specs = _specs(_document(project.tree, config)) if project.tree.kind(config) else []
        if not specs:
            return list(_from_definition(project, paths.join(folder, "definition")))
        return [endpoint for spec in specs for endpoint in _from_spec(project, folder, spec)]
    except _UnreadError as error:
        return Unknown(str(error))


def package_slug(name: str) -> str:
    """Fern writes a name in camel case first, which joins single letters: `a b c` is `a-bc`."""
    return title_slug(_camel_case(name))


def _camel_case(name: str) -> str:
    first, *others = title_slug(name).split("-")
    return first + "".join(word.capitalize() for word in others)


def _specs(config: _Fields) -> list[_Fields]:
    """The entries of `generators.yml` that name a spec, in any of their spellings."""
    api = config.get("api")
    entries = _listed(_mapping(api).get("specs", api) or config.get("openapi"))
    specs = [entry if isinstance(entry, dict) else {"path": entry} for entry in entries]
    if not api:
        specs = [{"overrides": config.get("openapi-overrides")} | spec for spec in specs]
        specs += [{"path": path} for path in _listed(config.get("async-api"))]
    for settings in (_mapping(each).get("settings") for each in (api, *specs)):
        if setting := next(filter(_mapping(settings).get, _RENAMING_SETTINGS), None):
            raise _UnreadError(f"the setting {setting} may rename the API's endpoints")
    return specs


def _from_spec(project: Project, folder: str, spec: _Fields) -> Iterator[Endpoint]:
    written = spec.get("openapi") or spec.get("asyncapi") or spec.get("path")
    if not isinstance(written, str) or "git" in spec:
        raise _UnreadError("the API has a spec of a kind that is not read")
    for name in _listed(spec.get("overlays")):
        actions = _document(project.tree, overlay := _source(project, folder, name)).get("actions")
        if any(_may_rename(_mapping(action)) for action in _listed(actions)):
            raise _UnreadError(f"the overlay {overlay} may add or rename endpoints")
    merged: dict[tuple[str, str], _Fields] = {}
    stated = None
    for name in (written, *_listed(spec.get("overrides"))):
        file = _source(project, folder, name)
        stated = _document(project.tree, file).get("x-fern-sdk-namespace", stated)
        for key, fields in _operations(project.tree, file).items():
            merged[key] = merged.get(key, {}) | fields
    if not merged:
        raise _UnreadError(f"{written} lists no endpoints, so a build may fill it")
    namespace = tuple(map(title_slug, _texts(spec.get("namespace") or stated)))
    for (method, path), fields in merged.items():
        if str(fields.get("x-fern-ignore")).lower() != "true":
            audiences = tuple(_texts(fields.get("x-fern-audiences")))
            for each in _channel(path, fields) if method == "WSS" else _named(method, path, fields):
                yield each._replace(package=namespace + each.package, audiences=audiences)
                # The older parser ignores a spec's own namespace, and a tag that repeats one.
                if namespace and ("namespace" not in spec or each.package == namespace):
                    yield each._replace(audiences=audiences)


def _source(project: Project, folder: str, written: Any) -> str:
    if "://" in str(written):
        raise _UnreadError("the API's spec is fetched on publishing")
    path = paths.join(folder, str(written))
    if generated_file(project.tree, project.settings, path):
        raise _UnreadError(f"a build makes {path}, which defines the API")
    return path


def _operations(tree: Tree, file: str) -> dict[tuple[str, str], _Fields]:
    """The fields of each operation in an OpenAPI, AsyncAPI or overrides file."""
    document, found = _document(tree, file), dict[tuple[str, str], _Fields]()
    if "x-fern-overrides-filepath" in document:
        raise _UnreadError(f"{file} names its own overrides, which are not read")
    for section in ("paths", "webhooks", "channels"):
        items, items_file = _resolved(tree, file, document.get(section))
        for path, written in items.items():
            item, item_file = _resolved(tree, items_file, written)
            if section == "channels":
                found["WSS", path] = item
            for method in item.keys() & _METHODS:
                found[method.upper(), path] = _resolved(tree, item_file, item[method])[0]
    return dict(sorted(found.items()))


def _resolved(tree: Tree, file: str, value: Any) -> tuple[_Fields, str]:
    """A mapping with its `$ref` followed, and the file that it ends in."""
    fields = _mapping(value)
    for _ in range(_MAX_REFERENCE_HOPS):
        if "$ref" not in fields:
            return fields, file
        name, _, pointer = unquote(str(fields["$ref"])).partition("#")
        file = paths.join(paths.parent(file), name) if name else file
        target = _document(tree, file)
        for key in pointer.split("/")[1:]:
            target = _mapping(target.get(key.replace("~1", "/").replace("~0", "~")))
        if not target:
            break
        fields = target | {key: value for key, value in fields.items() if key != "$ref"}
    raise _UnreadError(f"a $ref into {file} cannot be followed")


def _named(method: str, path: str, fields: _Fields) -> Iterator[Endpoint]:
    """An operation's endpoint, and its streaming twin if it has one."""
    group, slugs = _group_and_slugs(method, path, fields)
    package = tuple(map(package_slug, group))
    if "x-fern-async-config" in fields:  # the older parser makes a twin for this too
        slugs += [f"{slug}-async" for slug in slugs]
    yield Endpoint(f"{method} {path}", package, slugs[0], tuple(slugs[1:]))
    if "stream-condition" in _mapping(fields.get("x-fern-streaming")):
        slugs = [f"{slug}-stream" for slug in slugs]
        yield Endpoint(f"STREAM {path}", package, slugs[0], tuple(slugs[1:]))


def _group_and_slugs(method: str, path: str, fields: _Fields) -> tuple[list[str], list[str]]:
    """The first slug is the one that Fern gives today."""
    if own := _texts(fields.get("x-fern-sdk-method-name")):
        return _texts(fields.get("x-fern-sdk-group-name")), [title_slug(own[0])]
    request = f"{method.lower()} {path}"
    # In the section for webhooks, a name stands in place of the path.
    stated = fields.get("operationId") or (None if path.startswith("/") else path)
    name = str(stated or _camel_case(str(fields.get("summary") or request)))
    whole = package_slug(name) if "." in name else title_slug(name)
    # The older parser drops the path and method that FastAPI appends to an id.
    older = whole.removesuffix(f"-{title_slug(path)}-{method.lower()}")
    tags, words = _texts(fields.get("tags"))[:1], _words(name)
    if not tags or words[: len(tag := _words(tags[0]))] != tag:
        return tags, [whole, older]
    if words == tag:
        return [], [title_slug(tags[0])]
    rest = package_slug(" ".join(words[len(tag) :]))
    if rest[:1].isdigit():  # only newer releases keep the tag then
        return tags, [whole, rest]
    return tags, [rest, older] if older != whole or not stated else [rest]


def _words(name: str) -> list[str]:
    """How Fern splits a tag and an id, to see whether the id starts with the tag."""
    is_camel_case = re.fullmatch(r"[a-z]+(?:[A-Z][a-z]+)*", name)
    return [
        w.lower() for w in re.findall("[A-Z]?[a-z]+" if is_camel_case else "[a-zA-Z0-9]+", name)
    ]


def _channel(key: str, fields: _Fields) -> Iterator[Endpoint]:
    group = _texts(fields.get("x-fern-sdk-group-name"))
    names = [*_texts(fields.get("x-fern-display-name")), " ".join(group) or key, key, *group[-1:]]
    is_version_2 = "publish" in fields or "subscribe" in fields
    slug = package_slug(key) if is_version_2 else title_slug(names[0])
    others = (*map(title_slug, names), *map(package_slug, names))
    package = tuple(map(package_slug, group or [key]))
    yield Endpoint(f"WSS {fields.get('address') or key}", package, slug, others)


def _may_rename(action: _Fields) -> bool:
    """Whether an overlay's action adds an operation, or touches a field that names one."""
    target = re.findall(
        r"[a-zA-Z][\w-]*", re.sub(r"""['"]/.*?['"]""", "", str(action.get("target")))
    )
    if not {*target}.isdisjoint(("info", "schemas", "parameters", "requestBody", "responses")):
        return False
    keys = re.findall(r'"([^"]+)": ', json.dumps(action.get("update")))
    adds = "copy" in action or "channels" in target[-1:] + keys or {*keys} & {*_METHODS, "$ref"}
    return bool(adds) or any(map(_NAMING_KEY.fullmatch, target + keys))


def _from_definition(project: Project, folder: str) -> Iterator[Endpoint]:
    """In a Fern Definition, each file is a package."""
    files = [file for file in project.tree.files_under(folder) if file.endswith(YAML_SUFFIXES)]
    if not files:
        raise _UnreadError("no spec of the API was found")
    for file in files:
        document = _document(project.tree, _source(project, "", file))
        if "export" in document or isinstance(document.get("navigation"), str):
            raise _UnreadError(f"{file} takes its endpoints from another package")
        names = paths.without_suffix(paths.relative(file, folder)).split("/")
        package = tuple(title_slug(name) for name in names if name != "__package__")
        service = _mapping(document.get("service"))
        for name, value in _mapping(service.get("endpoints")).items():
            fields = _mapping(value)
            path = (fields.get("base-path") or service.get("base-path") or "", fields.get("path"))
            request = f"{fields.get('method')} {str(path[0]).rstrip('/')}{path[1] or ''}"
            yield Endpoint(request, package, title_slug(name))
            if "stream-condition" in fields:
                yield Endpoint(request, package, f"{title_slug(name)}-stream")
        for name in _mapping(document.get("webhooks")):
            yield Endpoint("", package, title_slug(name))
        if channel := _mapping(document.get("channel")):
            yield Endpoint(f"WSS {channel.get('path')}", package, title_slug(names[-1]))


def _document(tree: Tree, file: str) -> _Fields:
    document = _parsed(tree, file)
    if document is None:
        raise _UnreadError(f"{file}, which defines the API, is missing or cannot be read")
    return document


@query
def _parsed(tree: Tree, file: str) -> _Fields | None:
    try:
        if file.endswith(".json"):  # many times faster, and not all JSON is YAML
            return _mapping(json.loads(tree.read_text(file)))
        node = load_yaml(tree, file, [])
    except InputError, ValueError, RecursionError:
        return None
    return _mapping(node and plain(node))


def _mapping(value: Any) -> _Fields:
    return value if isinstance(value, dict) else {}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _texts(value: Any) -> list[str]:
    return [item for item in _listed(value) if isinstance(item, str)]
