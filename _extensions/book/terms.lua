-- Anchors the definition of each glossary term, and in the PDF its indexed mentions.

local common = require("common")

-- A headword in Markdown, as the plain text of a span or paragraph that contains it.
local function convert_headword(headword)
  return pandoc.utils.stringify(common.parse_markdown(headword))
end

local anchors = {}
for headword, anchor in pairs(common.data.term_anchors) do
  anchors[headword], anchors[convert_headword(headword)] = anchor, anchor
end

local function anchor_definition(span)
  if span.classes:includes("index-entry") and common.is_typst then
    return pandoc.RawInline("typst", ('#index-pages("%s")'):format(span.attributes.anchor))
  elseif not span.classes:includes("term") then
    return nil
  end
  local headword = span.attributes.key or pandoc.utils.stringify(span)
  local anchor = anchors[headword]
  if not anchor then
    common.warn(("the term %q is not in chapters/glossary/"):format(headword))
    return pandoc.Emph(span.content)
  elseif common.is_typst then
    return { pandoc.RawInline("typst", ("#metadata(none)<%s>"):format(anchor)), pandoc.Emph(span.content) }
  end
  return pandoc.Span(pandoc.Emph(span.content), { id = anchor, class = "term" })
end

-- The terms that the index lists for the current section and that are not yet anchored.
local pending = {}

local function enter_section(header)
  local mentions = common.data.mentions[header.identifier]
  local opens_section = header.level == 1 or header.level == 2 and header.identifier:match("^sec%-")
  if not (mentions or opens_section) then return end
  pending = {}
  for headword, anchor in pairs(mentions or {}) do
    pending[pandoc.text.lower(convert_headword(headword))] = anchor
  end
end

-- What follows a page's body belongs to an appendix.
local function leave_section(raw)
  if raw.text:match("^// segment") then pending = {} end
end

local function anchor_mentions(paragraph)
  if not next(pending) then return paragraph, false end
  local text = pandoc.text.lower(pandoc.utils.stringify(paragraph))
  for headword, anchor in pairs(pending) do
    if text:find(headword, 1, true) then
      pending[headword] = nil
      paragraph.content:insert(1, pandoc.RawInline("typst", ("#metadata(none)<mention-%s>"):format(anchor)))
    end
  end
  return paragraph, false
end

return {
  common.is_typst and { traverse = "topdown", Header = enter_section, RawBlock = leave_section, Para = anchor_mentions } or {},
  { Span = anchor_definition },
}
