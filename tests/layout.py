"""What must hold of any page's layout, at any width, and how to go from one page to the next."""

WIDTHS = (360, 820, 1280)

PROBLEMS = """() => {
  const problems = [];
  if (document.documentElement.scrollWidth > innerWidth) problems.push("the page scrolls sideways");
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const textsOf = (node) => [...node.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE);
  const linesOf = (text, start = 0, end = text.length) => {
    const range = document.createRange();
    range.setStart(text, start);
    range.setEnd(text, end);
    return [...range.getClientRects()].filter((box) => box.width > 1);
  };
  for (const table of shown(".scroll")) {
    if (table.scrollWidth > table.clientWidth + 1) problems.push("a table scrolls sideways");
  }
  for (const text of shown(".name").flatMap(textsOf)) {
    for (const { 0: word, index } of text.data.matchAll(/\\w+/g)) {
      if (linesOf(text, index, index + word.length).length > 1) problems.push(`${word} breaks`);
    }
  }
  // Not what scrolls or is cut off inside a box of its own.
  const apart = ":is(.heat, #past-moves, svg, select, .histogram) *, "
    + "#words, .label, .piece small, .log, .skip";
  const boxes = shown(`body *:not(${apart})`)
    .flatMap((node) => textsOf(node).flatMap((text) => linesOf(text)).map((box) => [node, box]));
  boxes.forEach(([node, box], at) => {
    for (const [other, second] of boxes.slice(0, at)) {
      const across = Math.min(box.right, second.right) - Math.max(box.left, second.left);
      const down = Math.min(box.bottom, second.bottom) - Math.max(box.top, second.top);
      if (node === other || across <= 2 || down <= 6) continue;
      problems.push(`${node.textContent} overlaps ${other.textContent}`);
    }
  });
  return problems;
}"""


def layout_problems(page):
    found = {}
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 720})
        # A page hears of the new size just before its next frame, and the projector then scrolls.
        page.evaluate("new Promise(requestAnimationFrame)")
        page.evaluate("document.querySelectorAll('html, #screen').forEach((box) => box.scrollTo(0, 0))")
        if problems := page.evaluate(PROBLEMS):
            found[width, page.url.rpartition("/")[2]] = problems[:3]
    return found


def follow(link):
    """A plain click returns before the next page's scripts have run."""
    with link.page.expect_navigation():
        link.click()
