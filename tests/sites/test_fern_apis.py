"""Links into a Fern API reference. tests/fern holds API_URLS to Fern's own command line."""

import pytest
from fern.sites import API_URLS, APIS, operations

SITE = {
    "fern/docs.yml": "navigation: [{page: Home, path: home.mdx}, {api: Ref}]\n",
    "fern/generators.yml": "api: {specs: [{openapi: api.yml}]}\n",
    "fern/api.yml": operations(("get", "/pets", "operationId: list, tags: [pets]")),
    "fern/home.mdx": "[t](/ref/pets/gone)\n",
}


def links(urls):
    return {"fern/home.mdx": "".join(f"[t]({url})\n" for url in urls)}


def spec(entry):
    return {"fern/generators.yml": f"api: {{specs: [{entry}]}}\n"}


def overlay(action):
    return spec("{openapi: api.yml, overlays: o.yml}") | {"fern/o.yml": f"actions: [{action}]\n"}


def navigation(fields):
    return {"fern/docs.yml": SITE["fern/docs.yml"].replace("Ref", f"Ref, {fields}")}


def test_every_url_that_fern_gives_is_known(repo):
    assert repo.write(APIS | links(API_URLS.split())).run("check").out == "No faults found.\n"


def test_other_urls_are_dead(repo):
    dead = [
        "/names/pet-store/show-all",  # the summary, where there is an id
        "/names/other/list-pets",  # the second tag
        "/names/pets/pets-find",
        "/names/pets/old",  # renamed by the overrides
        "/names/secret",
        "/names/hooks/pet-died",
        "/names/labs/try",  # without its namespace
        "/shop/orders/list-orders",  # the layout has moved these four
        "/shop/carts/create",
        "/shop/carts/show",
        "/shop/refunds/ask",
        "/shop/hidden-away/stock",
        "/live/audio/speak",
        "/films/short-films/rate",
    ]
    assert [finding["target"] for finding in repo.write(APIS | links(dead)).check()] == dead


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (spec("{openapi: 'https://example.org/api.yml'}"), "is fetched on publishing"),
        (spec("{openapi: {git: {repo: r, path: p}}}"), "of a kind that is not read"),
        (spec("{openapi: api.yml}, {graphql: a.graphql}"), "of a kind that is not read"),
        (spec("{openapi: none.yml}"), "is missing or cannot be read"),
        (spec("{openapi: api.yml, settings: {ignore-tags: true}}"), "ignore-tags may rename"),
        ({"fern/generators.yml": "groups: {}\n"}, "no spec of the API was found"),
        ({"fern/api.yml": "paths: [\n"}, "is missing or cannot be read"),
        ({"fern/api.yml": "Made by the release job.\n"}, "lists no endpoints"),
        ({"fern/api.yml": "paths: {/a: {$ref: '#/paths/~1a'}}\n"}, "cannot be followed"),
        ({"fern/api.yml": "x-fern-overrides-filepath: o.yml\n"}, "names its own overrides"),
        ({"sphinx-dynamo.toml": 'generated = ["fern/api.yml"]\n'}, "a build makes fern/api.yml"),
        (overlay("{target: '$.paths.*.get', update: {operationId: x}}"), "may add or rename"),
        (overlay("{target: '$.paths', update: {/b: {get: {}}}}"), "may add or rename"),
        (overlay("{target: '$.paths.*.*.tags', remove: true}"), "may add or rename"),
        (navigation("specs: [{type: openapi, path: api.yml}]"), "that the navigation names"),
        (navigation("layout: [GET /cats]"), "the API's layout names GET /cats"),
        ({"fern/apis/a/x.yml": "", "fern/apis/b/x.yml": ""}, "which API it shows"),
        (navigation("types: true") | links(["/ref/types/pet"]), "types are not listed"),
        ({"fern/changelog/a.txt": ""} | links(["/ref/changelog/2026/1/2"]), "API's changelog"),
        (
            {"fern/generators.yml": "{}\n", "fern/definition/a/__package__.yml": "export: b\n"},
            "from another package",
        ),
        (
            navigation("audiences: [public]")
            | {"fern/api.yml": operations(("get", "/a", "summary: A, x-fern-audiences: [staff]"))}
            | links(["/ref/a"]),
            "audiences decide",
        ),
    ],
)
def test_what_cannot_be_listed_is_not_checked(repo, files, reason):
    result = repo.write(SITE | files).run("check", "--verbose")
    assert result.status == 0
    assert reason in result.out


@pytest.mark.parametrize(
    "action",
    [
        "{target: '$.paths.*.get', update: {description: Text}}",
        "{target: $.components.schemas.Pet, update: {properties: {tags: {$ref: a}}}}",
    ],
)
def test_an_overlay_that_names_nothing_leaves_the_proof(repo, action):
    assert [f["target"] for f in repo.write(SITE | overlay(action)).check()] == ["/ref/pets/gone"]


@pytest.mark.parametrize(
    "config",
    [
        "api: {path: api.yml, overrides: o.yml}",
        "api: [{path: api.yml, overrides: [o.yml]}]",
        "{openapi: api.yml, openapi-overrides: o.yml}",
    ],
)
def test_older_ways_to_name_a_spec(repo, config):
    overrides = "paths: {/pets: {get: {operationId: all}}}\n"
    files = {"fern/generators.yml": config, "fern/o.yml": overrides}
    repo.write(SITE | files | links(["/ref/pets/all", "/ref/pets/list"]))
    assert [finding["target"] for finding in repo.check()] == ["/ref/pets/list"]


def test_a_change_to_the_spec_is_seen_by_the_next_run(repo):
    assert repo.write(SITE).check()
    repo.write({"fern/api.yml": operations(("get", "/pets", "operationId: gone, tags: [pets]"))})
    assert repo.check() == []
