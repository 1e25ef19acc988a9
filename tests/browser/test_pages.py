"""Every page, with everything unfolded: on a phone and a desktop, in light and dark."""

import pytest

from tools.pages import list_page_files

PAGES = [file.replace(".qmd", ".html") for file in list_page_files()]
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 900}
# Formulas and highlighted code are nine tenths of a chapter's nodes. This runs before
# KaTeX, and drops those that can neither widen the page nor bring a new colour.
PREPARE_PAGE = """document.addEventListener("DOMContentLoaded", () => {
  const MAX_SHORT_TEX_LENGTH = 30;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  for (const details of all("details")) details.open = true;
  for (const formula of all(".math.inline").slice(1)) {
    if (formula.textContent.length > MAX_SHORT_TEX_LENGTH) continue;
    formula.replaceWith("x");
  }
  const tokenClasses = new Set();
  for (const code of all("pre > code.sourceCode")) {
    const classCount = tokenClasses.size;
    for (const token of all("span", code)) tokenClasses.add(token.className);
    if (tokenClasses.size === classCount) code.textContent = code.textContent;
  }
  // The MathML for screen readers is invisible, so one formula's suffices.
  const {render} = window.katex ?? {};
  let formulaCount = 0;
  if (render) katex.render = (tex, element, options) =>
    render(tex, element, formulaCount++ ? {...options, output: "html"} : options);
})"""
APPEND_MARKUP = """html =>
  document.querySelector("main").insertAdjacentHTML("beforeend", html)"""
WAIT_FOR_LAYOUT = """async () => {
  document.body.getBoundingClientRect(); // layout starts the loading of fonts
  await document.fonts.ready;
  for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
  for (const animation of document.getAnimations()) {
    if (animation instanceof CSSTransition) animation.finish();
  }
}"""


@pytest.fixture(scope="module")
def page(module_visitor):
    page = module_visitor.open_tab("phone")
    page.add_init_script(PREPARE_PAGE)
    return page


@pytest.fixture
def audit_page(page, module_visitor, site, find_violations):
    """A function that loads a page once, and returns what is wrong in either layout."""

    def wait_for_theme(scheme):
        page.wait_for_function(f"document.body.matches('.quarto-{scheme}')")
        page.evaluate(WAIT_FOR_LAYOUT)

    def audit_page(file, extra_markup=""):
        page.set_viewport_size(PHONE)
        page.emulate_media(color_scheme="light")
        page.goto(site.address + file)
        page.evaluate(APPEND_MARKUP, extra_markup)
        wait_for_theme("light")
        errors = find_violations(page, method="findStructureViolations")

        page.set_viewport_size(DESKTOP)
        wait_for_theme("light")
        errors += find_violations(page, method="findSampleViolations")

        page.set_viewport_size(PHONE)
        page.emulate_media(color_scheme="dark")
        wait_for_theme("dark")
        return errors + find_violations(page, method="findColourViolations")

    yield audit_page
    module_visitor.assert_no_errors()


@pytest.mark.parametrize("file", PAGES)
def test_page_is_accessible_and_fits(audit_page, file):
    errors = audit_page(file)
    assert not errors, "\n".join(errors)


def test_audit_page_finds_faults_of_each_layout_and_theme(audit_page):
    faults = """
        <button style="width: 900px"></button><p>Legible</p>
        <p style="color: #333">Dark on dark</p><p style="color: #eee">Pale on pale</p>
        <style>@media (width > 1000px) { main { min-width: 2000px !important } }</style>
    """
    errors = audit_page("chapters/solutions.html", faults)
    for expected in ("button-name", "Dark on dark", "Pale on pale"):
        assert expected in " ".join(errors)
    assert len({error for error in errors if "sideways" in error}) >= 2


def test_wide_table_is_shaded_until_it_has_been_scrolled_to_its_end(page, site):
    page.set_viewport_size(PHONE)
    page.goto(site.address + "chapters/notation.html")
    page.locator("td").first.evaluate("cell => cell.style.minWidth = '600px'")
    page.evaluate("dispatchEvent(new Event('resize'))")
    table = page.locator("table.scrolls").first.element_handle()
    assert "inset" in table.evaluate("table => getComputedStyle(table).boxShadow")
    table.evaluate("table => table.scrollLeft = table.scrollWidth")
    page.wait_for_function("t => getComputedStyle(t).boxShadow == 'none'", arg=table)
