-- Quarto's filters visit every element dozens of times, though few concern them.
-- So each run of plain text, and each generated entry, is replaced by one placeholder
-- before they run, and restored afterwards.

local PLACEHOLDER = "\u{e000}" -- a private-use character, followed by an index of `hidden`
-- No filter of Quarto's acts on a span whose last class is one of these.
local PLAIN_SPAN_CLASSES = pandoc.List({
  "about", "chapter-number", "chapter-title", "name", "proof-title",
  "quarto-markdown-envelope-contents", "term", "theorem-title",
})
local hidden = {}

local is_plain

local function has_plain_content(inline)
  for _, child in ipairs(inline.content) do
    if not is_plain(child, child.t) then return false end
  end
  return true
end

-- Quarto reads attributes and shortcodes after a brace, and warns of a stray fence.
local function has_plain_text(word)
  local text = word.text
  return not (text:find("{[#{.]") or text:find(":::", 1, true))
end

local function has_no_shortcode(inline)
  return not inline.text:find("{{<", 1, true)
end

local TESTS = {
  Code = has_no_shortcode,
  Emph = has_plain_content,
  Link = function(link) return link.classes:includes("quarto-xref") end,
  Math = function(math) return math.mathtype == "InlineMath" and has_no_shortcode(math) end,
  Quoted = has_plain_content,
  RawInline = function(raw) return raw.format == "typst" end,
  Span = function(span) return PLAIN_SPAN_CLASSES:includes(span.classes:at(-1)) and has_plain_content(span) end,
  Str = has_plain_text,
  Strong = has_plain_content,
}

function is_plain(inline, tag)
  return tag == "Space" or tag == "SoftBreak" or TESTS[tag] ~= nil and TESTS[tag](inline)
end

local function hide_runs(paragraph)
  local kept, run, in_attributes = pandoc.Inlines({}), {}, false
  local function end_run()
    if #run > 1 then
      hidden[#hidden + 1] = run
      kept:insert(pandoc.Str(PLACEHOLDER .. #hidden))
    else
      kept:extend(run)
    end
    run = {}
  end
  for _, inline in ipairs(paragraph.content) do
    local tag = inline.t
    if not in_attributes and is_plain(inline, tag) then
      run[#run + 1] = inline
    else
      end_run()
      kept:insert(inline)
      if tag == "Str" then
        in_attributes = (in_attributes or inline.text:find("{", 1, true)) and not inline.text:find("}", 1, true)
      end
    end
  end
  end_run()
  paragraph.content = kept
  return paragraph
end

local function restore_run(word)
  local index = word.text:match("^" .. PLACEHOLDER .. "(%d+)$")
  return index and hidden[tonumber(index)]
end

-- Of a generated entry, Quarto needs only the citations, unless it has a table to style.
local function hide_entry(div)
  if not div.classes:includes("generated-entry") then return nil end
  local cites, has_table = pandoc.Inlines({}), false
  div:walk({ Cite = function(cite) cites:insert(cite) end, Table = function() has_table = true end })
  if has_table then return div.content end
  hidden[#hidden + 1] = div.content
  return pandoc.Div(pandoc.Plain(cites), { ["hidden-index"] = #hidden })
end

local function restore_entry(div)
  local index = div.attributes["hidden-index"]
  return index and hidden[tonumber(index)]
end

local function hide(document)
  document.blocks = document.blocks:walk({ Div = hide_entry }):walk({ Para = hide_runs, Plain = hide_runs })
  return document
end

local function restore(document)
  document.blocks = document.blocks:walk({ Str = restore_run, Div = restore_entry })
  return document
end

return { hide = { Pandoc = hide }, restore = { Pandoc = restore } }
