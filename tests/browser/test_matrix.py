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


@pytest.fixture(scope="module", params=["alabaster", "furo", "pydata_sphinx_theme"])
def address(request, tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("matrix") / "repo").write(
        {
            "docs/conf.py": CONF,
            "docs/index.md": "# Home\n\n```{toctree}\ntriangle\nreleases\n```\n",
            "docs/triangle.md": "# Triangle\n\n```{support-matrix} triangle.yaml\n```\n",
            "docs/releases.md": "# Releases\n\n```{support-matrix} releases.yaml\n```\n",
            "docs/triangle.yaml": TRIANGLE.read_bytes(),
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
    assert page.locator(":target").inner_text().strip() == "Needs the open driver."
