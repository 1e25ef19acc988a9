"""Every slide of every deck, at the size of a projector, with all steps revealed."""

import pytest

from tools.pages import read_pages

DECKS = [f"slides/{page.name}.html" for page in read_pages() if page.number.isdigit()]
QUERY = "?fragments=false"
SKIP_PAINTING = """const sheet = new CSSStyleSheet();
sheet.replaceSync("body { opacity: 0 } * { transition: none !important }");
document.adoptedStyleSheets = [sheet];"""
LIST_OVERFLOWING_SLIDES = """async () => {
  const waitForFrame = () => new Promise(requestAnimationFrame);
  const titles = [];
  for (const [index, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(index);
    await document.fonts.ready;
    if (slide.querySelector(".excerpt")) {
      // Fitting starts a frame after layout, and again when an image or game appears.
      await Promise.all([...slide.querySelectorAll("img")].map((img) => img.decode()));
      let idleFrameCount = 0;
      while (idleFrameCount < 3) {
        await waitForFrame();
        idleFrameCount = slide.hasAttribute("data-fitting") ? 0 : idleFrameCount + 1;
      }
    }
    while (slide.hasAttribute("data-fitting")) await waitForFrame();
    const { width, height } = Reveal.getConfig();
    if (slide.scrollHeight > height + 1 || slide.scrollWidth > width + 1) {
      titles.push(slide.querySelector("h1, h2").textContent);
    }
  }
  return titles;
}"""


@pytest.fixture(scope="module")
def page(module_visitor):
    page = module_visitor.open_tab()
    page.add_init_script(SKIP_PAINTING)
    return page


@pytest.mark.parametrize("file", DECKS)
def test_deck_is_a_lecture_whose_slides_all_fit(page, module_visitor, site, file):
    page.goto(site.address + file + QUERY)
    page.wait_for_function("Reveal.isReady()")
    slide_count = page.locator("section.slide").count()
    assert 20 <= slide_count + 1 <= 35
    assert page.locator("section.slide:has(aside.notes)").count() == slide_count
    assert page.locator("section.question").count() > 0
    assert page.locator(".math:not(:has(.katex)), .katex-error").count() == 0
    assert page.evaluate(LIST_OVERFLOWING_SLIDES) == []
    module_visitor.assert_no_errors()


def test_overflow_check_finds_a_long_slide_in_a_deck_opened_from_disk(visit):
    page = visit(DECKS[0] + QUERY, disk=True)
    page.wait_for_function("Reveal.isReady()")
    slide = page.locator("section.slide").first
    slide.evaluate("slide => slide.innerHTML += '<p>A line.</p>'.repeat(20)")
    title = slide.locator("h2").text_content()
    assert page.evaluate(LIST_OVERFLOWING_SLIDES) == [title]
