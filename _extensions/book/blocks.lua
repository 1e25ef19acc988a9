-- The book's own blocks, for HTML and Typst: theorems, pseudocode, folds and styled boxes.

local common = require("common")
local is_typst, wrap_raw = common.is_typst, common.wrap_raw
local NBSP, WORD_JOINER = "\u{a0}", "\u{2060}"
-- Each of these classes has a function of the same name in book.typ.
local STYLED_CLASSES = pandoc.List({
  "about", "centred", "entry", "floated", "glossary", "keep-with-next", "lead-in", "member",
  "name", "plain-caption", "plot", "signature", "term-index", "together",
})

-- Pandoc keeps a line's leading spaces as no-break spaces, two to a level.
local function remove_indent(line)
  local space_count = 0
  if line[1] and line[1].t == "Str" then
    while line[1].text:sub(1, #NBSP) == NBSP do
      line[1].text, space_count = line[1].text:sub(#NBSP + 1), space_count + 1
    end
  end
  return space_count // 2
end

local function render_pseudocode(block)
  local lines = pandoc.List()
  for number, line in ipairs(block.content) do
    local level = remove_indent(line)
    if is_typst then
      local call = ("#step(%d, %d)["):format(number, level)
      lines:insert(pandoc.Plain(wrap_raw(pandoc.RawInline, call, line, "]")))
    else
      lines:insert(pandoc.Plain(pandoc.Span(line, { style = "--level: " .. level })))
    end
  end
  return pandoc.Div(is_typst and lines or pandoc.OrderedList(lines), { class = "pseudocode" })
end

local function apply_typst_style(element, make_raw)
  local class = element.classes:find_if(function(class) return STYLED_CLASSES:includes(class) end)
  if not (is_typst and class) then return nil end
  local label = element.identifier ~= "" and "<" .. element.identifier .. ">" or ""
  -- The semicolon ends the call, which a following parenthesis or dot would continue.
  local ending = make_raw == pandoc.RawInline and "];" or "]"
  return wrap_raw(make_raw, "#" .. class .. "[", element.content, ending .. label)
end

-- Quarto would hand Typst the title as a string, maths and all.
local function render_typst_theorem(div, label)
  local title = common.pop_title(div)
  if title then
    common.prepend_inlines(div.content, { pandoc.Strong(wrap_raw(pandoc.RawInline, "(", title, ")")) })
  end
  if div.identifier:match("^exr%-") then
    div.content[1] = pandoc.Para(wrap_raw(pandoc.RawInline, "#exercise-title[", div.content[1].content, "]"))
  end
  local opening, closing = ("#%s["):format(label.kind:lower()), ("] <%s>"):format(div.identifier)
  return wrap_raw(pandoc.RawBlock, opening, div.content, closing)
end

-- Quarto would give each kind of theorem a counter of its own. Exercises look the same.
local function render_html_theorem(div, label)
  local heading, title = pandoc.Inlines(label.kind .. " " .. label.number), common.pop_title(div)
  if title then heading = heading .. { " (" } .. title .. { ")" } end
  common.prepend_inlines(div.content, { pandoc.Span(pandoc.Strong(heading), { class = "theorem-title" }) })
  local opening = ('<div id="%s" class="theorem %s">'):format(div.identifier, label.kind:lower())
  return wrap_raw(pandoc.RawBlock, opening, div.content, "</div>")
end

-- Quarto would start its Markdown reader for each proof, even one without a title.
local function render_html_proof(div)
  local heading, title = pandoc.Inlines({ pandoc.Emph("Proof") }), common.pop_title(div)
  if title then heading = heading .. { " (" } .. title .. { ")" } end
  common.prepend_inlines(div.content, { pandoc.Span(heading .. { "." }, { class = "proof-title" }) })
  return wrap_raw(pandoc.RawBlock, '<div class="proof">', div.content, "</div>")
end

local function render_typst_proof(div)
  local title, blocks = common.pop_title(div), div.content
  local heading = title and wrap_raw(pandoc.RawInline, "Proof (", title, ").") or "Proof."
  common.prepend_inlines(blocks, { pandoc.Emph(heading) })
  local last = blocks[#blocks]
  if last.t == "Para" and last.content:at(-1).mathtype ~= "DisplayMath"
    and not pandoc.utils.stringify(last):match("{#eq%-[%w-]+}$") then
    last.content:insert(pandoc.RawInline("typst", "#qed"))
  else
    blocks:insert(pandoc.RawBlock("typst", "#qed-below"))
  end
  return blocks
end

local function render_div(div)
  local label = common.data.labels[div.identifier]
  if div.identifier:match("^alg%-") then
    return div:walk({ LineBlock = render_pseudocode })
  elseif label and common.is_statement(label) then
    return (is_typst and render_typst_theorem or render_html_theorem)(div, label)
  elseif is_typst and div.classes:includes("proof") then
    return render_typst_proof(div)
  elseif div.classes:includes("proof") and div.identifier == "" then
    return render_html_proof(div)
  elseif is_typst and div.classes:includes("printed") then
    local text = div.content[1].text:gsub('[\\"]', "\\%0")
    return pandoc.RawBlock("typst", '#printed("' .. text .. '")')
  elseif div.classes:includes("fold") then
    local opening = ('<details class="%s"><summary>%s</summary>'):format(
      table.concat(div.classes, " "), div.attributes.summary)
    return wrap_raw(pandoc.RawBlock, opening, div.content, "</details>")
  end
  return apply_typst_style(div, pandoc.RawBlock)
end

-- Typst would break a short piece of code at its spaces, or stretch them.
local function keep_code_unbroken(code)
  if is_typst and #code.text <= 24 and code.text:find(" ") then
    return wrap_raw(pandoc.RawInline, "#box[", pandoc.List({ code }), "];")
  end
end

-- A line must not start with the punctuation or hyphen that follows a formula.
local function attach_punctuation(inlines)
  local is_changed = false
  for index = 2, #inlines do
    local math, word = inlines[index - 1], inlines[index]
    local marks = math.t == "Math" and math.mathtype == "InlineMath"
      and word.t == "Str" and word.text:match("^[,.;:)-]+")
    if marks == "-" and is_typst then
      word.text, is_changed = WORD_JOINER .. word.text, true
    elseif marks and not is_typst then
      math.text, word.text = math.text .. "\\text{" .. marks .. "}", word.text:sub(#marks + 1)
      is_changed = true
    end
  end
  return is_changed and inlines or nil
end

-- Pandoc would drop these silently.
local function warn_of_raw_tex(raw)
  if raw.format:match("tex$") then common.warn("raw TeX outside maths: " .. raw.text) end
end

-- Typst stops if it numbers a label otherwise than the site and the notebooks do.
local function append_number_check(document)
  if not common.is_whole_book then return nil end
  local check = '#check-numbers(json("_build/generated/book.json").labels)'
  document.blocks:insert(pandoc.RawBlock("typst", check))
  return document
end

return {
  {
    Code = keep_code_unbroken,
    Div = render_div,
    Inlines = attach_punctuation,
    Span = function(span) return apply_typst_style(span, pandoc.RawInline) end,
    RawInline = warn_of_raw_tex,
    RawBlock = warn_of_raw_tex,
    Pandoc = append_number_check,
  },
}
