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

REPLY = "responses: {'200': {description: OK}}"
BODY = "requestBody: {content: {application/json: {schema: {type: object}}}}"
JSON_REPLY = "{description: OK, content: {application/json: {schema: {type: object}}}}"
OPENAPI = "openapi: 3.1.0\ninfo: {title: T, version: '1'}\n"


def operations(*rows):
    """An OpenAPI file. Each row has a method, a path and fields."""
    lines = (f"  '{path}': {{{method}: {{{fields}, {REPLY}}}}}\n" for method, path, fields in rows)
    return f"{OPENAPI}paths:\n{''.join(lines)}"


APIS = {
    "fern/fern.config.json": CONFIG,
    "fern/docs.yml": """
        instances: [{url: acme.docs.buildwithfern.com}]
        navigation:
          - {page: Home, path: home.mdx}
          - api: Names
            api-name: names
            flattened: true
            layout: [{section: Hooks, contents: [subpackage_events.petBorn]}]
          - api: Shop
            api-name: shop
            layout:
              - section: Buying
                referenced-packages: [orders]
                contents:
                  - endpoint: POST /carts
                    slug: new-cart
                  - GET /carts/{id}
                  - {page: Help, path: help.mdx}
              - section: Hidden away
                skip-slug: true
                contents: [stock]
              - admin.users:
                  contents: [ban, {page: Roles, path: roles.mdx}]
              - refunds: {slug: money-back}
              - coupons: {skip-slug: true}
          - {api: Live, api-name: live}
          - {api: Defined, api-name: defined, skip-slug: true}
        """,
    **pages("home.mdx", "help.mdx", "roles.mdx"),
    "fern/apis/names/generators.yml": """
        api:
          specs:
            - {openapi: main.yml, overrides: overrides.yml}
            - {openapi: extra.json, namespace: Beta}
            - {openapi: own.yml}
        """,
    "fern/apis/names/main.yml": operations(
        ("get", "/a", "operationId: listPets, tags: [Pet Store, other], summary: Show all"),
        ("get", "/b", "operationId: petsFind, tags: [pets]"),
        ("get", "/c", "operationId: Pets_getOne, tags: [pets]"),
        ("get", "/d", "operationId: petsGetV2, tags: [pets]"),
        ("get", "/e", "operationId: health, tags: [Health]"),
        ("get", "/f", "summary: Feed a pet, tags: [pets]"),
        ("put", "/g/{id}", "tags: [pets]"),
        ("get", "/h", "operationId: v1.ping"),
        ("get", "/i", "operationId: old, tags: [pets]"),
        ("get", "/j", "operationId: secret, x-fern-ignore: true"),
        ("get", "/k", "operationId: loose, tags: [pets], x-fern-sdk-group-name: unused"),
        ("get", "/l", "tags: [pets], x-fern-sdk-method-name: alone"),
        ("get", "/items/{id}", "operationId: read_item_items__id__get, tags: [pets]"),
        ("get", "/m", "operationId: plan, tags: [A B C / Plans]"),
    )
    + f"""  /n: {{$ref: 'parts/n.yml'}}
  /o:
    post:
      operationId: chat
      {BODY}
      responses: {{'200': {JSON_REPLY}}}
      x-fern-streaming:
        stream-condition: $request.stream
        response: {{type: object}}
        response-stream: {{type: object}}
webhooks:
  petBorn: {{post: {{tags: [events], {BODY}}}}}
""",
    "fern/apis/names/parts/n.yml": f"get: {{operationId: fromAfar, {REPLY}}}\n",
    "fern/apis/names/overrides.yml": """
        paths:
          /i: {get: {x-fern-sdk-group-name: [zoo, bigCats], x-fern-sdk-method-name: renamed}}
        """,
    "fern/apis/names/extra.json": """
        {"openapi": "3.0.0", "info": {"title": "T", "version": "1"}, "paths": {"/x": {"get":
          {"operationId": "try", "tags": ["labs"], "responses": {"200": {"description": "OK"}}}}}}
        """,
    "fern/apis/names/own.yml": operations(("get", "/y", "operationId: peek"))
    + "x-fern-sdk-namespace: inner\n",
    "fern/apis/shop/generators.yml": "api: {path: shop.yml}\n",
    "fern/apis/shop/shop.yml": operations(
        ("get", "/orders", "operationId: listOrders, tags: [orders]"),
        ("post", "/carts", "operationId: create, tags: [carts]"),
        ("get", "/carts/{id}", "operationId: show, tags: [carts]"),
        ("delete", "/carts/all", "operationId: clear, tags: [carts]"),
        ("get", "/stock", "operationId: count, tags: [stock]"),
        ("post", "/ban", "x-fern-sdk-group-name: [admin, users], x-fern-sdk-method-name: ban"),
        ("post", "/refunds", "operationId: ask, tags: [refunds]"),
        ("post", "/coupons", "operationId: redeem, tags: [coupons]"),
    ),
    "fern/apis/live/generators.yml": "api: {specs: [{asyncapi: two.yml}, {asyncapi: three.yml}]}\n",
    "fern/apis/live/two.yml": """
        asyncapi: 2.6.0
        info: {title: T, version: '1'}
        channels:
          /v1/listen:
            x-fern-sdk-group-name: audio
            publish: {message: {name: M, payload: {type: string}}}
        """,
    "fern/apis/live/three.yml": """
        asyncapi: 3.0.0
        info: {title: T, version: '1'}
        channels:
          talk:
            address: /talk
            x-fern-display-name: Talk Back
            messages: {say: {payload: {type: string}}}
        operations:
          say:
            action: send
            channel: {$ref: '#/channels/talk'}
            messages: [{$ref: '#/channels/talk/messages/say'}]
        """,
    "fern/apis/defined/generators.yml": "groups: {}\n",
    "fern/apis/defined/definition/api.yml": "name: defined\n",
    "fern/apis/defined/definition/__package__.yml": """
        service: {auth: false, base-path: '', endpoints: {getStatus: {method: GET, path: /status}}}
        """,
    "fern/apis/defined/definition/films/shortFilms.yml": """
        service: {auth: false, base-path: /films, endpoints: {rateOne: {method: POST, path: ''}}}
        webhooks: {filmRated: {method: POST, payload: string}}
        """,
    "fern/apis/defined/definition/watch.yml": "channel: {path: /watch, auth: false}\n",
}
API_URLS = """
/ /home
/names /names/pet-store /names/pet-store/list-pets /names/pets /names/pets/find /names/pets/getone
/names/pets/pets-get-v-2 /names/health /names/pets/feed-a-pet /names/pets/put-g-id /names/v-1-ping
/names/zoo /names/zoo/big-cats /names/zoo/big-cats/renamed /names/pets/loose /names/alone
/names/a-bc-plans /names/a-bc-plans/plan /names/from-afar /names/chat /names/chat-stream
/names/hooks /names/hooks/pet-born /names/beta /names/beta/labs /names/beta/labs/try
/names/inner /names/inner/peek /names/pets/read-item-items-id-get
/shop /shop/buying /shop/buying/list-orders /shop/buying/new-cart /shop/buying/show
/shop/buying/help /shop/carts /shop/carts/clear /shop/stock /shop/stock/count /shop/users
/shop/users/ban /shop/users/roles /shop/money-back /shop/money-back/ask /shop/redeem
/live /live/audio /live/audio/v-1-listen /live/talk /live/talk/talk-back
/get-status /films /films/short-films /films/short-films/rate-one /films/short-films/film-rated
/watch /watch/watch
"""
"""Every URL that Fern gives that site."""
