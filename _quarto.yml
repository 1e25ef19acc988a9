# An ordinary Quarto book. docs/building.md says what the two scripts add.
project:
  type: book
  pre-render: tools/quarto_hook.py pre_render
  post-render: tools/quarto_hook.py post_render

book:
  title: Multi-Armed Bandits
  subtitle: Theory, algorithms and experiments in Python
  description: An executable textbook on learning while acting.
  output-file: bandit-book
  favicon: assets/favicon.svg
  search: true
  page-navigation: true
  sidebar:
    tools:
      - icon: file-earmark-pdf
        text: Download the book as a PDF
        href: /bandit-book.pdf
  chapters:
    - index.qmd
    - part: The core
      chapters:
        - chapters/01-bandit-problem.qmd
        - chapters/02-epsilon-greedy.qmd
        - chapters/03-ucb.qmd
        - chapters/04-thompson-bernoulli.qmd
        - chapters/05-thompson-gaussian.qmd
        - chapters/06-exp3.qmd
    - part: When the assumptions fail
      chapters:
        - chapters/07-nonstationary.qmd
        - chapters/08-delay.qmd
        - chapters/09-contextual.qmd
    - part: How good can it get?
      chapters:
        - chapters/10-lower-bounds.qmd
        - chapters/11-bayes-optimal.qmd
        - chapters/12-best-arm.qmd
    - part: Practice
      chapters:
        - chapters/13-logs.qmd
        - chapters/14-experiments.qmd
    - part: Structured actions
      chapters:
        - chapters/15-optimal-design.qmd
        - chapters/16-any-model.qmd
        - chapters/17-infinite-arms.qmd
        - chapters/18-rankings.qmd
    - part: Further directions
      chapters:
        - chapters/19-mirror-descent.qmd
        - chapters/20-information.qmd
        - chapters/21-preferences.qmd
        - chapters/22-reinforcement-learning.qmd
  appendices:
    - chapters/notation.qmd
    - chapters/probability.qmd
    - chapters/settings.qmd
    - chapters/solutions.qmd
    - chapters/library.qmd
    - chapters/instructors.qmd
    - chapters/glossary.qmd
    - chapters/references.qmd
    - chapters/term-index.qmd

bibliography: references.bib
link-citations: true
lang: en-GB
number-depth: 3
tbl-colwidths: false
fig-format: svg
jupyter: python3

crossref:
  custom:
    - kind: float
      key: alg
      reference-prefix: Algorithm
      caption-location: top

filters:
  - at: pre-ast
    path: _extensions/book/book.lua
  - at: post-render
    path: _extensions/book/offline.lua
  - at: post-finalize
    path: _extensions/book/finish.lua

format:
  html:
    book: true  # or Pandoc would parse the outline above, unused, for every page
    search: false  # omits only Quarto's own index, which tools/search.py replaces
    theme:
      light: [assets/light.scss, assets/book.scss]
      dark: [assets/dark.scss, assets/book.scss]
    respect-user-color-scheme: true
    css: assets/fonts.css
    include-after-body: assets/page.html
    syntax-highlighting: arrow
    html-math-method:
      method: katex
      url: /assets/katex/
    toc-depth: 2
    code-summary: Show the code
    grid:
      sidebar-width: 290px
      body-width: 820px
      margin-width: 230px
  typst:
    citeproc: true
    font-paths: _build/generated/fonts
    template-partials: [_extensions/book/typst-show.typ]
