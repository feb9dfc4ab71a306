import pytest
from catalog.samples import CATALOG
from fern.sites import PRODUCT_URLS, PRODUCTS, VERSIONED, VERSIONED_URLS, with_slug
from repos import URL, faults

from sphinx_dynamo.sites.fern.slugs import title_slug

SECRET = ("nav-unreachable", "fern/secret.mdx", 1)


@pytest.fixture
def docs(repo):
    repo.base = repo.write(VERSIONED).commit()
    return repo


def edit(repo, path, old, new):
    assert old in repo.read(path)
    repo.write({path: repo.read(path).replace(old, new).encode()})


def errors(repo, *arguments):
    return [f for f in repo.check(*arguments) if f["level"] == "error"]


@pytest.mark.parametrize(("files", "urls"), [(VERSIONED, VERSIONED_URLS), (PRODUCTS, PRODUCT_URLS)])
def test_urls(repo, files, urls):
    assert repo.write(files).run("urls").out.replace("\t", " ") == urls.lstrip()
    assert errors(repo) == []


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("gRPC APIs", "g-rpc-ap-is"),
        ("Übergröße: 2nd try", "ubergrosse-2nd-try"),
        ("12th isn't", "12-th-isnt"),
        ("安装 Guide", "安装-guide"),
        ("🚀Go", "🚀-go"),
        ("+++", ""),
    ],
)
def test_title_slugs(title, slug):
    assert title_slug(title) == slug


def test_links_that_work(docs):
    page = """
        import { X } from "./x.md"

        <Steps>
            <Step title="Set it up">
                [t](./faq.mdx#own) [t](/faq.mdx) [t](../outside.md) [t](quick-start) [t](/faq#dup-1)
                [t](/base/faq#a-tab) [t](/base/start#set-it-up) [t](/base/old/how-to) [t](/base/v0.9/x)
                [t](secret.mdx)
                [t](https://docs.example.org/base/v1/quick-start) [t](/base/llms.txt) [t](#from-snippet)

                ```md
                [t](gone.mdx) <Card href="/gone" />
                ```
            </Step>
        </Steps>
        <Card title={`[t](gone.mdx)`} href={"/base/guide"} onClick={() => go("/gone")} />
        {/* [t](gone.mdx) */} `<a href="/gone">` <img src="./logo.svg" />
        <Markdown src="/snippets/s.mdx" />
        """
    faq = '## FAQ [#own]\n\n## Dup\n\n<Accordion title="Dup">x</Accordion>\n<Tab title="A tab">x</Tab>\n'
    docs.write({"fern/quick.mdx": page, "fern/faq.mdx": faq, "fern/logo.svg": ""})
    docs.write({"fern/snippets/s.mdx": "## From snippet\n\n[t](./faq.mdx)\n"})
    assert docs.check() == []


def test_links_that_do_not(docs):
    page = """
        <Tabs>
              <Card title="é" href="/base/guide/gone" /> [t](./faq.mdx#nope)
              [t](../x.py#L1) [t](notes.mdx) [t][r]
        </Tabs>
        <Markdown src="gone.mdx" />

        [r]: ./faq.mdx
        """
    docs.write({"fern/intro.mdx": page, "x.py": "1\n", "fern/notes.mdx": "[t](unread.mdx)"})
    docs.write(
        {"fern/translations/ja/faq.mdx": "## 質問\n\n[t](#質問) [t](quick.mdx) [t](no.mdx)\n"}
    )
    edit(docs, "fern/versions/v2.yml", "href: /base/start", "href: /base/stop")
    assert [(f["rule"], f["path"][5:], f["line"], f["column"], f["fix"]) for f in docs.check()] == [
        ("link-missing", "intro.mdx", 2, 29, None),
        ("link-anchor", "intro.mdx", 2, 54, None),
        ("link-unpublished", "intro.mdx", 3, 11, URL + "/blob/main/x.py#L1"),
        ("link-unpublished", "intro.mdx", 3, 27, URL + "/blob/main/fern/notes.mdx"),
        ("link-missing", "intro.mdx", 5, 16, None),
        ("link-unpublished", "intro.mdx", 7, 6, "/base/v-2-0/faq"),
        ("nav-orphan", "notes.mdx", 1, 1, None),
        ("nav-unreachable", "secret.mdx", 1, 1, None),
        ("link-missing", "translations/ja/faq.mdx", 3, 29, None),
        ("link-missing", "versions/v2.yml", 23, 15, None),
    ]


def test_anything_below_an_api_reference_without_a_spec_is_accepted(docs):
    edit(docs, "fern/versions/v1.yml", "navigation:\n", "navigation:\n  - api: Plant API\n")
    docs.write({"fern/faq.mdx": "[t](/base/v1/plant-api/a/b#c) [t](/base/v1/plant/a)\n"})
    assert [finding["target"] for finding in errors(docs)] == ["/base/v1/plant/a"]


def test_navigation_and_redirect_faults(docs):
    rules = [("a", "b"), ("b", "a"), ("c", "gone"), ("v1/:page", "faq"), ("d/:n(\\d+)", "gone/:n")]
    added = "".join(f"  - {{source: '/base/{a}', destination: '/base/{b}'}}\n" for a, b in rules)
    edit(docs, "fern/docs.yml", "redirects:\n", f"redirects:\n{added}  - source: /x\n")
    edit(docs, "fern/versions/v2.yml", "../install.mdx", "../instal.mdx")
    docs.write(with_slug("faq.mdx", "short/cut")).write(
        {"fern/faq.mdx": "---\nslug: short/cut\n---\n"}
    )
    edit(docs, "fern/docs.yml", "/base/faq", "/base/short/cut")
    assert faults(errors(docs)) == [
        ("redirect-loop", "fern/docs.yml", 11),
        ("redirect-loop", "fern/docs.yml", 12),
        ("redirect-dead", "fern/docs.yml", 13),
        ("redirect-shadow", "fern/docs.yml", 14),
        ("yaml-invalid", "fern/docs.yml", 16),
        ("nav-missing", "fern/versions/v2.yml", 27),
        ("url-collision", "fern/versions/v2.yml", 32),
    ]


def test_bad_yaml_is_the_only_finding(docs):
    docs.write(
        {"fern/docs.yml": "instances: [\n", "README.md": "[t](https://docs.example.org/base/x)"}
    )
    assert faults(docs.check()) == [("yaml-invalid", "fern/docs.yml", 2)]


def test_a_new_title_gets_a_redirect_and_older_ones_follow(docs):
    before = docs.read("fern/docs.yml")
    edit(docs, "fern/versions/v2.yml", "page: Quick Start", "page: Begin")
    assert faults(docs.check("--fix", "--since", docs.base)) == [SECRET]
    url = "/base/v-2-0/guide/get-started/"
    added = f'  - source: "{url}quick-start"\n    destination: "{url}begin"\n'
    added += added.replace("/v-2-0", "")  # the default version is also served without its name
    expected = before.replace("/base/guide/get-started/quick-start", url + "begin")
    assert docs.read("fern/docs.yml") == expected.replace("\n\n# The end", f"\n{added}\n# The end")


def test_mv_mends_the_navigation_and_redirects_only_a_changed_url(docs):
    links = '[t](./quick.mdx) [t](/guide/how-to/firststeps#x) <Markdown src="/s.mdx" />\n'
    docs.write({"fern/faq.mdx": links, "fern/s.mdx": "x", "fern/How To/First_Steps.md": "## X\n"})
    docs.write({"fern/translations/ja/quick.mdx": "x"}).commit()
    navigation, config = docs.read("fern/versions/v2.yml"), docs.read("fern/docs.yml")

    assert docs.run("mv", "fern/quick.mdx", "fern/s.mdx", "outside.md", "fern/it's/").status == 0
    expected = navigation.replace("../quick", "../it's/quick").replace(
        "../../outside", "../it''s/outside"
    )
    assert (docs.read("fern/versions/v2.yml"), docs.read("fern/docs.yml")) == (expected, config)
    assert docs.read("fern/translations/ja/it's/quick.mdx") == "x"

    assert docs.run("mv", "fern/How To/First_Steps.md", "fern/How To/more/begin.md").status == 0
    assert docs.read("fern/faq.mdx") == (
        '[t](./it%27s/quick.mdx) [t](/guide/how-to/more/begin#x) <Markdown src="/it\'s/s.mdx" />\n'
    )
    assert '"/base/v-2-0/guide/how-to/firststeps"' in docs.read("fern/docs.yml")
    assert faults(docs.check("--since", docs.base)) == [SECRET]


@pytest.mark.parametrize(
    "beside", [{}, {"docs/conf.py": "project = 'x'", "docs/index.rst": "X\n=\n"}]
)
def test_generate_writes_and_lists_a_page_for_each_recipe(repo, beside):
    landing = "{/* sphinx-dynamo: recipe-catalog */}\n{/* /sphinx-dynamo */}\n"
    repo.write(PRODUCTS | CATALOG | beside | {"fern/a.mdx": landing})
    assert repo.run("generate", "--check").status == 1
    assert repo.run("generate").status == 0
    assert "fern/recipes/heron.mdx\t/model-router/heron" in repo.run("urls").out
    assert repo.read("fern/recipes/heron.mdx").count("\ntitle: ") == 1
    assert "recipes/heron.mdx" in repo.read("fern/a.mdx")
    assert (repo.run("generate", "--check").status, errors(repo)) == (0, [])


def test_a_generated_folder_may_hold_any_url_of_its_own_or_its_library(repo):
    config = """
        libraries: {lib: {output: {path: ./gen/ref}}}
        navigation:
        - {page: A, path: a.mdx}
        - folder: gen/ref
        """
    page = "[t](/lib/pkg/m)\n[t](/ref/m)\n[t](/other)\n"
    repo.write({"fern/docs.yml": config, "fern/a.mdx": page, ".gitignore": "fern/gen/\n"})
    assert [finding["target"] for finding in repo.check()] == ["/other"]
