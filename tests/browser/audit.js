// Runs axe, whose time grows with the number of nodes, and looks for sideways scroll.

window.audit = {
  COLOUR_RULES: ["color-contrast", "link-in-text-block"],

  async runRules(part, isSelected) {
    const runOnly = axe._audit.rules
      .filter((rule) => rule.enabled && !rule.tags.includes("experimental"))
      .filter((rule) => ["serious", "critical"].includes(rule.impact) && isSelected(rule.id))
      .map((rule) => rule.id);
    const { violations } = await axe.run(part, { runOnly, resultTypes: ["violations"], preload: false });
    return violations.flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map((node) => `${id}: ${node.html.slice(0, 150)}: ${node.failureSummary}`),
    );
  },

  findOverflow(width) {
    const { scrollWidth } = document.documentElement;
    return scrollWidth > width ? [`the page scrolls sideways: it is ${scrollWidth} pixels wide`] : [];
  },

  async findViolations(part, width) {
    return [...this.findOverflow(width), ...(await this.runRules(part, () => true))];
  },

  // All rules but those of colour. Each formula but the first becomes a box of its size.
  async findStructureViolations(part, width) {
    const overflow = this.findOverflow(width);
    const formulas = [...document.querySelectorAll(".katex")].slice(1);
    const boxes = formulas.map((formula) => formula.getBoundingClientRect());
    formulas.forEach((formula, index) => {
      const { width, height } = boxes[index];
      formula.style.cssText = `display: inline-block; width: ${width}px; height: ${height}px`;
      formula.replaceChildren("x");
    });
    return [...overflow, ...(await this.runRules(part, (id) => !this.COLOUR_RULES.includes(id)))];
  },

  // All rules, on one element of each kind. This removes the others from the page.
  async findSampleViolations(part, width) {
    const overflow = this.findOverflow(width);
    this.removeRepeatedElements(document.body, "", new Set());
    return [...overflow, ...(await this.runRules(part, () => true))];
  },

  findColourViolations(part) {
    return this.runRules(part, (id) => this.COLOUR_RULES.includes(id));
  },

  // An element's kind is the tag, classes and inline colours of it and its ancestors (but
  // for sections), and whether it has text. Returns whether `element` is or contains the
  // first of some kind.
  removeRepeatedElements(element, parentKind, seenKinds) {
    const { localName, classList, style, childNodes } = element;
    const ownKind = ` ${localName}.${classList}${style.color}${style.backgroundColor}`;
    const kind = parentKind + (element.matches("section.level2, section.level3") ? "" : ownKind);
    const hasText = [...childNodes].some((node) => node instanceof Text && node.data.trim());
    const isFirst = !seenKinds.has(kind + hasText) || element.matches("link, style, [data-recording]");
    seenKinds.add(kind + hasText);
    const repeats = [...element.children].filter((child) => !this.removeRepeatedElements(child, kind, seenKinds));
    const isNeeded = isFirst || repeats.length < element.childElementCount;
    const isIndivisible = element.closest("a, button, summary, table, .cm-editor");
    if (isNeeded && !isIndivisible) for (const child of repeats) child.remove();
    return isNeeded;
  },
};
