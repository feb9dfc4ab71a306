"""Small Fern sites, as files."""

CONFIG = '{"organization": "acme", "version": "*"}'


def pages(*names):
    return {f"fern/{name}": f"The text of {name}.\n" for name in names}


def with_slug(name, slug):
    return {f"fern/{name}": f"---\nslug: {slug}\n---\nThe text of {name}.\n"}


VERSIONED = {
    "fern/fern.config.json": CONFIG,
    "fern/docs.yml": """
        instances:
          - url: acme.docs.buildwithfern.com/base
            custom-domain: docs.example.org/base
        versions:
          - display-name: v2.0
            path: versions/v2.yml
          - display-name: Old
            slug: v1
            path: versions/v1.yml
        redirects:
          # Kept since the first release.
          - source: "/base/start"
            destination: "/base/guide/get-started/quick-start"  # the first page
          - source: "/base/old/:rest*"
            destination: "/base/guide/:rest*"

        # The end.
        """,
    "fern/versions/v2.yml": """
        tabs:
          guide: {display-name: Guide}
          sdk: {display-name: SDKs}
          flat: {display-name: Flat, skip-slug: true}
          news: {display-name: Changelog, changelog: ../news}
        navigation:
          - tab: guide
            layout:
              - section: Get Started
                path: ../intro.mdx
                contents:
                  - page: Quick Start
                    path: ../quick.mdx   # first
                  - page: vLLM & K8s
                    path: '../../outside.md'
                  - page: Secret
                    hidden: true
                    path: ../secret.mdx
                  - page: Ignored
                    path: ../slugged.mdx
              - folder: ../How To
              - link: Start
                href: /base/start
          - tab: sdk
            variants:
              - title: Python
                layout: [{page: Install, slug: Set.Up, path: ../install.mdx}]
          - tab: flat
            layout:
              - section: Lifted
                skip-slug: true
                contents: [{page: FAQ, path: ../faq.mdx}]
          - tab: news
        """,
    "fern/versions/v1.yml": "navigation:\n  - page: Quick Start\n    path: ../quick.mdx\n",
    "outside.md": "Outside.\n",
    **pages(
        "intro.mdx", "quick.mdx", "secret.mdx", "install.mdx", "faq.mdx", "news/2026-03-09-a.mdx"
    ),
    **pages(
        "How To/index.mdx", "How To/First_Steps.md", "How To/_draft.mdx", "How To/more/deep.mdx"
    ),
    **with_slug("slugged.mdx", "short/cut"),
}
VERSIONED_URLS = """
fern/intro.mdx /base/v-2-0/guide/get-started navigation
fern/quick.mdx /base/v-2-0/guide/get-started/quick-start navigation
outside.md /base/v-2-0/guide/get-started/v-llm-k-8-s navigation
fern/secret.mdx /base/v-2-0/guide/get-started/secret unreachable
fern/slugged.mdx /base/v-2-0/short/cut navigation
fern/How To/index.mdx /base/v-2-0/guide/how-to navigation
fern/How To/First_Steps.md /base/v-2-0/guide/how-to/firststeps navigation
fern/How To/more/deep.mdx /base/v-2-0/guide/how-to/more/deep navigation
fern/install.mdx /base/v-2-0/sd-ks/python/Set.Up navigation
fern/faq.mdx /base/v-2-0/faq navigation
fern/news/2026-03-09-a.mdx /base/v-2-0/changelog/2026/3/9 navigation
fern/quick.mdx /base/v1/quick-start navigation
"""

PRODUCTS = {
    "fern/fern.config.json": CONFIG,
    "fern/docs.yml": """
        instances: [{url: acme.docs.buildwithfern.com}]
        landing-page: {page: Home, slug: /, path: home.mdx}
        products:
          - {display-name: Model Router, path: router.yml}
          - display-name: Planner
            path: planner.yml
            versions: [{display-name: v3, path: planner.yml}]
        """,
    "fern/router.yml": "navigation:\n- {page: Intro, path: a.mdx}\n- {page: B, path: b.mdx}\n",
    "fern/planner.yml": "navigation:\n- {page: Intro, path: c.mdx}\n- {page: D, path: d.mdx}\n",
    **pages("home.mdx", "a.mdx", "c.mdx"),
    **with_slug("b.mdx", "model-router/own"),
    **with_slug("d.mdx", "planner/own"),
}
PRODUCT_URLS = """
fern/home.mdx / navigation
fern/a.mdx /model-router/intro navigation
fern/b.mdx /model-router/own navigation
fern/c.mdx /planner/v-3/intro navigation
fern/d.mdx /planner/v-3/own navigation
"""
