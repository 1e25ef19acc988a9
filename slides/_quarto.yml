# The lecture slides. They quote the built book, so `make book` must have run once.
project:
  type: default
  lib-dir: libs
  output-dir: _output

lang: en-GB
filters:
  - at: pre-ast
    path: ../_extensions/book/slides.lua
  - at: post-finalize
    path: ../_extensions/book/finish.lua
shortcodes:
  - ../_extensions/book/slide-shortcodes.lua

format:
  revealjs:
    theme: [../assets/light.scss, ../assets/slides.scss]
    include-in-header:
      text: |
        <link rel="stylesheet" href="../assets/fonts.css">
        <link rel="icon" href="../assets/favicon.svg">
    include-after-body: ../assets/slides.html
    html-math-method:
      method: katex
      url: ../assets/katex/
    syntax-highlighting: arrow
    width: 1280
    height: 720
    margin: 0.07
    slide-number: c/t
    auto-stretch: false
    code-line-numbers: false
    code-copy: false
    default-timing: 120
