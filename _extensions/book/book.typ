// The PDF's design. Quarto's output calls these functions in place of its own.

#let accent = rgb("#14568c")
#let amber = rgb("#e69f00")
#let muted = luma(95)
#let text-width = 15.8cm
#let rule = 0.5pt + luma(185)
// Theorems, lemmas, definitions and the like share the counter of the first kind.
#let theorem-kinds = ("Theorem", "Exercise")
#let float-kinds = ("quarto-float-fig", "quarto-float-tbl", "quarto-float-alg", "quarto-float-lst")

#let get-page(it) = it.location().page()

// Numbering: everything counts within its chapter, as in the HTML.

#let in-appendix = state("in-appendix", false)

#let numbered(at, n) = {
  let chapter = counter(heading).at(at).first()
  if chapter == 0 { return str(n) }
  numbering(if in-appendix.at(at) { "A.1" } else { "1.1" }, chapter, n)
}

#let number-of(it) = {
  let at = it.location()
  if it.func() == heading {
    if it.numbering == none { "" } else { numbering(it.numbering, ..counter(heading).at(at)) }
  } else if it.func() == figure {
    numbered(at, counter(figure.where(kind: it.kind)).at(at).first())
  } else {
    numbered(at, counter(math.equation).at(at).first())
  }
}

#let equation-numbering(n) = "(" + numbered(here(), n) + ")"
#let subfloat-numbering(n, index) = numbered(here(), n) + numbering("a", index)

// `labels` gives the number that each label has on the site and in the notebooks.
#let check-numbers(labels) = context for (name, expected) in labels {
  for it in query(label(name)) {
    let found = number-of(it)
    assert(found == expected.number, message: name + " is " + found + " in the PDF, not " + expected.number)
  }
}

// Blocks

// What is short stays on one page; what is long may break, so none of it is lost.
#let together(body) = layout(space => block(
  width: 100%, breakable: measure(body, width: space.width).height > 11cm, body,
))

// A figure floats to the foot of its page, and so follows the words that call for it.
// It takes the head if it had to wait for this page, or if its section ends there,
// and stays in place if its section also begins there. All three take about the same
// room, so the choice hardly moves a page break and the layout settles.
#let floated(body) = context {
  let find-page(target, index) = {
    let found = query(target).at(index, default: none)
    if found != none { get-page(found) } else { 0 }
  }
  let section = selector(heading)
  let own = find-page(figure.where(kind: "quarto-float-fig").after(here()), 0)
  let ends = own > 0 and own == find-page(section.after(here()), 0)
  if ends and own == find-page(section.before(here()), -1) { return block(width: 100%, below: 1.8em, body) }
  let side = if ends or own > here().page() { top } else { bottom }
  place(center + side, float: true, clearance: 1.8em, body)
}

#let get-counter-kind(kind) = if kind == "Exercise" { kind } else { "Theorem" }

#let counted(kind, body) = figure(
  kind: get-counter-kind(kind), supplement: kind, outlined: false, block(width: 100%, align(left, body)),
)

#let label-of(kind) = context {
  let number = numbered(here(), counter(figure.where(kind: get-counter-kind(kind))).get().first())
  text(weight: "bold", fill: accent)[#kind #number]
}

#let statement(kind, fill: none, bar: none) = body => counted(kind, together(block(
  width: 100%,
  fill: fill,
  stroke: (left: bar),
  inset: (x: 10pt, y: 9pt),
  label-of(kind) + h(0.5em, weak: true) + body,
)))

#let result = statement.with(fill: accent.lighten(95%), bar: 1.5pt + accent)
#let theorem = result("Theorem")
#let lemma = result("Lemma")
#let corollary = result("Corollary")
#let proposition = result("Proposition")
#let definition = statement("Definition", fill: amber.lighten(93%), bar: 1.5pt + amber)
#let example = statement("Example")
#let exercise = counted.with("Exercise")
#let exercise-title(body) = block(sticky: true, below: 0.85em, label-of("Exercise") + h(0.5em) + body)

#let tombstone = square(size: 5pt, fill: muted)
#let qed = box() + h(1fr) + sym.wj + box(inset: (left: 1em), tombstone)
#let qed-below = block(width: 100%, height: 0pt, above: 0.2em, place(right, tombstone))

#let callout(body: [], title: none, ..unused) = block(
  width: 100%,
  stroke: (y: rule),
  inset: (x: 10pt, y: 9pt),
  above: 1.4em,
  below: 1.4em,
  block(sticky: true, text(weight: "bold", fill: accent, title)) + body,
)

#let step(number, level, body) = block(spacing: 0.7em, grid(
  columns: (1.2em, 0.8em + level * 1.5em, 1fr),
  align(right, text(fill: muted, size: 0.85em, str(number)) + hide[l]), [], body,
))

#let keep-with-next(body) = {
  set block(sticky: true)
  body
}

// At 8 pt, 88 columns fit the text block. A listing breaks only at a blank line, so
// between two methods, unless one stretch is too long to move to the next page whole.
#let Skylighting(lines, ..unused) = {
  let stretches = lines.split([]).filter(stretch => stretch != ())
  for (index, stretch) in stretches.enumerate() {
    let is-last = index == stretches.len() - 1
    let options = if index > 0 { (above: 0pt, outset: (top: 0.4pt)) }
    if not is-last { options += (below: 0pt, sticky: stretch.len() < 4) }
    block(width: 100%, fill: luma(246), inset: 7pt, breakable: stretch.len() > 22, ..options, {
      set par(justify: false, leading: 0.52em)
      set text(size: 8pt, hyphenate: false)
      show raw: set text(size: 8pt)
      stretch.map(line => box(height: 0.76em) + line).join(linebreak())
    })
  }
}

#let printed(output) = block(
  above: 0.7em, stroke: (left: 1.5pt + luma(215)), inset: (left: 7pt, y: 3pt),
  {
    set par(justify: false, leading: 0.52em)
    show raw: set text(size: 8pt)
    output.split("\n").map(raw).join(linebreak())
  },
)
#let about(body) = text(size: 0.88em, fill: muted, hyphenate: false, body)
#let name(body) = text(weight: "bold", fill: accent, body)
#let entry(body) = block(above: 1.6em, inset: (left: 1.2em), {
  set text(size: 9pt)
  set list(marker: none, indent: 0pt, body-indent: 0.8em)
  set par(justify: false, spacing: 0.85em)
  body
})
#let member(body) = block(above: 1em, inset: (left: 1.2em), body)
#let signature(body) = block(sticky: true, below: 0.7em, inset: (left: -1.2em), body)
#let lead-in(body) = block(sticky: true, above: 1.7em, below: 0.9em, strong(body))
#let glossary(body) = {
  set text(size: 9.3pt)
  set par(justify: false, hanging-indent: 1.2em, spacing: 0.85em)
  body
}
#let term-index(body) = columns(2, gutter: 1cm, {
  set text(size: 9pt)
  set par(justify: false, hanging-indent: 1.2em, spacing: 0.62em)
  body
})
// The pages on which terms.lua has anchored a term: its definition, and its mentions.
#let index-pages(anchor) = context {
  let found = (query(label(anchor)) + query(label("mention-" + anchor))).dedup(key: get-page).sorted(key: get-page)
  found.map(it => link(it.location(), text(
    weight: if it.label == label(anchor) { "bold" } else { "regular" },
    str(counter(page).at(it.location()).first()),
  ))).join(", ")
}
// Figures are drawn larger than they are printed, so that their lettering suits the text.
#let plot(body) = context {
  let width = calc.min(0.84 * measure(body).width, text-width)
  set image(width: width)
  body
}
#let centred = align.with(center)
#let plain-caption(body) = block(inset: (bottom: 0.6em), text(size: 9pt, body))

#let unfinished-ending = regex("[\\w,:]$")

// A short paragraph that ends in mid-sentence stays with the display that it leads into.
#let paragraph(it) = {
  let last = it.body.at("children", default: (it.body,)).rev().find(part => part.fields() != (:))
  if last != none { last = last.at("child", default: last) } // an emphasised word
  let leads = last != none and last.func() == text and last.text.contains(unfinished-ending)
  if leads and measure(it, width: text-width).height < 2.5cm { block(width: 100%, sticky: true, it) } else { it }
}

// A formula that was broken in two for phones, before a relation or a sign, made whole.
#let rejoined(body) = {
  let (point, parts) = ($&$.body, body.at("children", default: ()))
  // Quarto wraps a numbered display in a second equation.
  let solid = parts.filter(part => part != [ ])
  if solid.map(content.func) == (math.equation,) { return rejoined(solid.first().body) }
  let lines = parts.split(linebreak())
  if lines.len() != 2 or parts.filter(part => part == point).len() > 2 { return none }
  let (first, second) = lines.map(line => line.filter(part => part != point))
  let rest = second.slice(second.position(part => part != [ ] and part.func() != h))
  let signs = $= < > <= >= approx times$.body.children
  if rest.first() in signs or rest.first().at("class", default: none) == "binary" { (first + rest).join() }
}

// Divisions

#let parts = counter("part")

#let part(title) = page(header: none, footer: none, {
  parts.step()
  v(28%)
  context text(size: 14pt, fill: muted, tracking: 0.12em, upper[Part #parts.display("I")])
  [#heading(numbering: none, supplement: [Part], title) <part>]
})

#let appendices(title, hide-parent: true, body) = {
  in-appendix.update(true)
  counter(heading).update(0)
  set heading(numbering: "A.1")
  show heading.where(body: [#title]): none
  body
}

#let is-part(it) = it.supplement == [Part]

#let chapter-opening(it) = {
  if is-part(it) { return block(above: 1em, text(size: 30pt, fill: accent, it.body)) }
  pagebreak(weak: true)
  counter(math.equation).update(0)
  for kind in theorem-kinds + float-kinds { counter(figure.where(kind: kind)).update(0) }
  v(2.2cm)
  if it.numbering != none {
    let word = if in-appendix.get() [Appendix] else [Chapter]
    text(size: 12pt, weight: "regular", fill: muted, tracking: 0.12em, upper[#word #number-of(it)])
  }
  block(above: 0.9em, below: 1.3cm, width: 100%, stroke: (bottom: 0.8pt + accent), inset: (bottom: 12pt),
    text(size: 25pt, fill: accent, it.body))
}

// The head names the section that the page's first line belongs to.
#let running-head = context {
  let is-on-page(it) = it != none and get-page(it) == here().page()
  let find-next(level) = query(heading.where(level: level).after(here())).find(it => it.body != [Appendices])
  let chapter = query(heading.where(level: 1).before(here())).at(-1, default: none)
  if chapter == none or is-on-page(find-next(1)) { return }
  let section = find-next(2)
  if not (is-on-page(section) and section.location().position().y < 3.6cm) {
    section = query(heading.where(level: 2).after(chapter.location()).before(here())).at(-1, default: none)
  }
  let format-heading(it) = if it.numbering != none { number-of(it) + h(0.7em) } + it.body
  set text(size: 8.8pt, fill: muted)
  format-heading(chapter)
  if section != none { h(1fr) + emph(format-heading(section)) }
}

#let contents-entry(it) = {
  if it.level > 1 { return it }
  if is-part(it.element) or it.element.body == [Appendices] {
    let at = it.element.location()
    let prefix = if is-part(it.element) [Part #numbering("I", ..parts.at(at)) · ]
    return block(above: 2em, sticky: true, text(size: 11.5pt, weight: "bold", fill: accent)[#prefix#it.body()])
  }
  block(above: 1.1em, below: 0.62em, sticky: true, strong(it))
}

// Five posteriors: the best arm's is narrow because it has been played the most.
#let cover-art = box(width: 100%, height: 8cm, {
  for (mean, spread, colour) in (
    (0.24, 0.075, "#56b4e9"), (0.38, 0.055, "#cc79a7"), (0.5, 0.04, "#009e73"),
    (0.63, 0.028, "#ffffff"), (0.78, 0.017, "#e69f00"),
  ) {
    let height(x) = 0.017 / spread * calc.exp(-calc.pow((x - mean) / spread, 2) / 2)
    let points = range(401).map(i => (i / 400 * 100%, (1 - height(i / 400)) * 8cm))
    place(polygon(fill: rgb(colour).transparentize(55%), stroke: 0.9pt + rgb(colour), ..points))
  }
})

#let book(title: none, subtitle: none, body) = {
  set document(title: title)
  set text(font: ("Source Serif 4", "Libertinus Serif"), size: 10pt, lang: "en", region: "gb")
  set page(paper: "a4", margin: (x: 2.6cm, top: 2.8cm, bottom: 2.6cm), numbering: "1", header: running-head)
  set par(justify: true, leading: 0.7em, spacing: 1.15em)
  set list(indent: 0.6em)
  set enum(indent: 0.6em)

  set heading(numbering: "1.1")
  show heading: set par(justify: false)
  show heading: set text(hyphenate: false)
  show heading: set block(above: 1.7em, below: 0.9em)
  show heading.where(level: 1): chapter-opening
  show heading.where(level: 2): set text(size: 13pt, fill: accent)
  show heading.where(level: 2).or(heading.where(level: 3)): it => place.flush() + it
  show heading.where(level: 3): set text(size: 10.5pt)
  show outline.entry: set block(breakable: false)
  show outline.entry: contents-entry

  show par: paragraph
  show link: set text(fill: accent)
  show <refs>: set text(size: 9pt)
  show <refs>: set par(justify: false, hanging-indent: 1.5em, spacing: 0.8em)
  show ref: it => {
    if it.element == none { return it }
    let word = if it.supplement == auto { it.element.supplement } else { it.supplement }
    link(it.target, if word in (none, []) { number-of(it.element) } else [#word~#number-of(it.element)])
  }

  show raw: set text(font: "DejaVu Sans Mono")
  show raw.where(block: true): set text(size: 8pt)
  show raw.where(block: true): set par(justify: false, leading: 0.52em)

  show math.equation.where(block: false): set text(size: 1.04em)
  show math.equation.where(block: true): set text(size: 10.5pt)
  // A display too wide for the page shrinks, with room kept for its number.
  show math.equation.where(block: true): it => layout(space => {
    let room = space.width - if it.numbering == none { 0pt } else { 64pt }
    let number = if it.numbering != none { h(8pt) + [(#number-of(it))] }
    let boxed(body) = box(text(size: 11pt, math.equation(math.display(body))))
    let whole = rejoined(it.body)
    if whole != none and measure(boxed(whole)).width <= room {
      return block(width: 100%, math.equation(block: true, whole) + place(right + horizon, number))
    }
    let bare = boxed(it.body)
    let width = measure(bare).width
    if width <= room { return it }
    let fit = calc.min(1, (space.width - measure(number).width - 8pt) / width)
    let shrunk = scale(fit * 100%, reflow: true, box(width: width + 0.1pt, bare))
    grid(columns: (1fr, auto), align: (center + horizon, horizon), shrunk, number)
  })

  set figure(numbering: n => numbered(here(), n), gap: 0.9em)
  show figure: set block(breakable: true, above: 1.4em, below: 1.4em)
  show figure.where(kind: "quarto-float-fig"): set block(breakable: false)
  show figure.caption: it => block(width: 100%, sticky: it.position == top, {
    set align(left)
    set text(size: 9pt)
    text(weight: "bold", fill: accent)[#it.supplement #context it.counter.display(it.numbering)]
    h(0.6em)
    it.body
  })
  show figure.where(kind: "quarto-float-alg"): it => block(
    width: 100%, breakable: false, stroke: (y: 0.8pt + accent), inset: (y: 8pt),
    {
      set align(left)
      set block(above: 0.7em, below: 0.7em)
      it.caption
      line(length: 100%, stroke: rule)
      it.body
    },
  )

  set table(stroke: none, inset: (x: 6pt, y: 4pt))
  set table.hline(stroke: rule)
  show table: set text(size: 8.8pt, number-width: "tabular")
  show table: set par(justify: false)
  show table.cell.where(y: 0): strong
  show table: it => together(align(center, block(stroke: (y: 0.8pt + luma(60)), align(left, it))))

  page(fill: accent.darken(35%), header: none, footer: none, {
    set text(fill: white)
    set par(justify: false)
    v(18%)
    block(text(size: 44pt, weight: "bold", title))
    block(above: 1cm, text(size: 19pt, subtitle))
    v(1fr)
    cover-art
    v(10%)
  })
  heading(numbering: none, outlined: false, bookmarked: true)[Contents]
  columns(2, gutter: 1cm, {
    set text(size: 9pt, hyphenate: false)
    set par(justify: false)
    outline(title: none, depth: 2)
  })
  body
}
