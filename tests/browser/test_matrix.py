"""A large triangle and a long release table, as a reader's browser shows them."""

from pathlib import Path

import pytest
from repos import CONF, Repo

pytestmark = pytest.mark.browser

TRIANGLE = Path(__file__).parents[2] / "docs/examples/matrices/combinations.yaml"
RELEASES = (
    "columns: {engine: {type: text}, toolkit: {type: text}, driver: {type: text}, state: Status}\n"
    "default: {status: partial, note: Needs the open driver.}\nheading: Engine\nrows:\n"
) + "".join(
    f"  r{n}: {{group: 2.{n // 6}, label: Alpha engine, "
    f"cells: {{engine: 0.{n}.post1, toolkit: 12.9, driver: 575.51.03}}}}\n"
    for n in range(60)
)
STATES = ["yes", "no", "planned", "{status: partial, note: Needs the open driver and two sockets.}"]
LARGE = (
    "heading: Model\ncolumns:\n"
    + "".join(f"  c{n}: Feature {n}\n" for n in range(20))
    + "rows:\n"
    + "".join(
        f"  r{n}:\n    label: Model {n}\n    group: {'Wren' if n < 30 else 'Heron'}\n    link: index.md\n"
        f"    default: yes\n    cells: {{c{n % 20}: {STATES[n % 4]}, c{(n + 9) % 20}: {STATES[3]}}}\n"
        for n in range(40)
    )
)
PROSE = "A paragraph.\n\n" * 30
PHONE, DESK = {"width": 375, "height": 600}, {"width": 1280, "height": 900}
SCROLLED = """frame => {
    frame.scrollTo(frame.scrollWidth, frame.scrollHeight);
    const box = frame.getBoundingClientRect();
    const label = [...frame.querySelectorAll("th[scope=row]")].pop().getBoundingClientRect();
    const header = frame.querySelector("thead th:last-child").getBoundingClientRect();
    return {
        moved: frame.scrollLeft > 0 && frame.scrollTop > 0,
        drift: Math.max(Math.abs(label.left - box.left), Math.abs(header.top - box.top)),
        labelShare: label.width / box.width,
        pageWidth: document.documentElement.scrollWidth,
    };
}"""
IS_UNCOVERED = """element => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const x = (left + right) / 2, y = (top + bottom) / 2;
    const points = [[left + 2, y], [right - 2, y], [x, top + 2], [x, bottom - 2]];
    // A theme's floating "back to top" button may lie over anything.
    const upmost = (point) =>
        document.elementsFromPoint(...point).find((e) => !e.closest(".back-to-top, #pst-back-to-top"));
    return points.every((point) => element.closest("th, td").contains(upmost(point)));
}"""
NEXT_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
CONTRAST = """element => {
    const pen = document.createElement("canvas").getContext("2d");
    const luminance = (colour) => {
        pen.fillStyle = colour;
        pen.fillRect(0, 0, 1, 1);
        const [r, g, b] = pen.getImageData(0, 0, 1, 1).data;
        const linear = (value) => ((value / 255 + 0.055) / 1.055) ** 2.4;
        return 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    };
    const style = getComputedStyle(element);
    const ratio = luminance(style.color) / luminance(style.backgroundColor);
    return Math.max(ratio, 1 / ratio);
}"""


@pytest.fixture(scope="module", params=["furo", "alabaster", "pydata_sphinx_theme"])
def address(request, tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("matrix") / "repo").write(
        {
            "docs/conf.py": CONF,
            "docs/index.md": "# Home\n\n```{toctree}\ntriangle\nreleases\nlarge\nnotes\n```\n",
            "docs/triangle.md": "# Triangle\n\n```{support-matrix} triangle.yaml\n```\n",
            "docs/releases.md": "# Releases\n\n```{support-matrix} releases.yaml\n```\n",
            "docs/triangle.yaml": TRIANGLE.read_bytes(),
            "docs/large.md": f"# Large\n\n```{{support-matrix}} large.yaml\n```\n\n{PROSE}",
            "docs/notes.md": "# Notes\n\n```{support-matrix} large.yaml\n:notes: column\n```\n",
            "docs/large.yaml": LARGE,
            "docs/releases.yaml": RELEASES,
        }
    )
    build = repo.build("-W", "-D", f"html_theme={request.param}")
    assert build.status == 0, build.log
    return build.folder.as_uri()


@pytest.mark.parametrize("name", ["triangle", "releases"])
def test_header_and_labels_stay_in_view_on_a_phone(visit, address, name):
    page = visit(f"{address}/{name}.html", viewport=PHONE)
    seen = page.locator(".dynamo-scroll").evaluate(SCROLLED)
    assert seen["moved"]
    assert seen["drift"] < 2
    assert seen["labelShare"] < 0.5
    assert seen["pageWidth"] <= PHONE["width"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_sticky_cells_and_symbols_are_legible(visit, address, scheme):
    page = visit(f"{address}/triangle.html", viewport=DESK, color_scheme=scheme)
    badges = [f".dynamo-{tone} .dynamo-symbol" for tone in ("yes", "partial", "planned", "no")]
    for selector in ("th[scope=col]", "th[scope=row]", *badges):
        assert page.locator(selector).first.evaluate(CONTRAST) >= 4.5, selector


def test_a_lone_symbol_has_a_name_a_legend_entry_and_its_own_shape(visit, address):
    page = visit(f"{address}/triangle.html", viewport=DESK)
    assert page.get_by_role("cell", name="Known issues", exact=True).count() == 4
    assert page.get_by_role("rowheader").count() == page.get_by_role("columnheader").count() == 18
    used = set(page.locator("td .dynamo-symbol").all_inner_texts())
    legend = page.locator(".dynamo-legend .dynamo-symbol").all_inner_texts()
    assert (sorted(legend), len(legend)) == (sorted(used), 8)


def test_the_keyboard_scrolls_the_table_and_a_mark_leads_to_its_note(visit, address):
    page = visit(f"{address}/releases.html", viewport=DESK)
    page.locator(".dynamo-scroll").press("PageDown")
    page.wait_for_function("document.querySelector('.dynamo-scroll').scrollTop > 0")
    page.get_by_role("link", name="Note 1").first.press("Enter")
    assert page.locator(":target").inner_text().startswith("Needs the open driver.")


in_one_theme = pytest.mark.parametrize("address", ["furo"], indirect=True)


def shown_rows(page):
    return page.locator("th[scope=row]:visible").all_inner_texts()


def test_the_header_stays_in_view_as_a_phone_scrolls_the_page(visit, address):
    page = visit(f"{address}/large.html", viewport=PHONE)
    page.locator(".dynamo-scroll").evaluate(
        "frame => scrollBy({top: frame.getBoundingClientRect().top + 150, behavior: 'instant'})"
    )
    page.evaluate(NEXT_FRAMES)
    assert page.locator(".dynamo-scroll").bounding_box()["y"] < -100
    assert page.get_by_role("columnheader", name="Feature 0").evaluate(IS_UNCOVERED)


@pytest.mark.parametrize("scripts", [True, False])
@in_one_theme
def test_notes_fit_a_phone(visit, address, scripts):
    page = visit(f"{address}/notes.html", viewport=PHONE, java_script_enabled=scripts)
    notes = page.locator("td p:visible", has_text="two sockets")
    frame = page.locator(".dynamo-scroll").bounding_box()
    label = page.get_by_role("rowheader", name="Model 0").bounding_box()
    note = notes.first.bounding_box()
    assert notes.count() == 40
    if scripts:  # below its row, where it needs no scrolling
        assert note["y"] >= label["y"] + label["height"]
        assert note["x"] + note["width"] <= frame["x"] + frame["width"]
    else:
        assert label["width"] + note["width"] <= frame["width"]


def test_focus_never_hides_under_the_sticky_cells(visit, address):
    page = visit(f"{address}/large.html", viewport=PHONE)
    page.locator(".dynamo-mark a").last.focus()
    for _ in range(20):
        page.keyboard.press("Shift+Tab")
        page.evaluate(NEXT_FRAMES)
        assert page.locator(":focus").evaluate(IS_UNCOVERED)


@in_one_theme
def test_a_mark_can_be_tapped_and_its_note_leads_back_to_it(visit, address):
    page = visit(f"{address}/large.html", viewport=PHONE, has_touch=True, reduced_motion="reduce")
    mark, back = page.locator(".dynamo-mark a").nth(25), page.locator(".dynamo-back")
    for box in (mark.bounding_box(), back.bounding_box()):
        assert min(box["width"], box["height"]) >= 24
    mark.tap()
    back.tap()
    page.evaluate(NEXT_FRAMES)
    assert mark.evaluate("mark => mark === document.activeElement")
    assert mark.evaluate(IS_UNCOVERED)


@in_one_theme
def test_the_filter_is_kept_in_the_url(visit, address):
    page = visit(f"{address}/large.html", viewport=DESK)
    form = page.locator(".dynamo-filter")
    form.get_by_label("Filter", exact=True).fill("HERON")
    assert len(shown_rows(page)) == 10
    assert page.locator(".dynamo-group:visible").count() == 1
    form.get_by_label("Status").select_option("No")
    assert [row.strip() for row in shown_rows(page)] == ["Model 33", "Model 37"]
    form.get_by_label("In", exact=True).select_option("Feature 17")
    again = visit(page.url, viewport=DESK)
    assert [row.strip() for row in shown_rows(again)] == ["Model 37"]
    assert again.locator("output").inner_text() == "1 of 40 rows"


@in_one_theme
def test_without_scripts_all_rows_show_and_a_note_leads_to_its_first_mark(visit, address):
    page = visit(f"{address}/large.html?matrix=heron", viewport=DESK, java_script_enabled=False)
    assert (len(shown_rows(page)), page.locator(".dynamo-filter").count()) == (40, 0)
    first = page.locator(".dynamo-mark a").first.get_attribute("id")
    assert page.locator(".dynamo-back").get_attribute("href") == f"#{first}"
