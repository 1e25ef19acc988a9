-- The references that Quarto cannot resolve: all of a notebook's and the PDF's, and on
-- the site those to theorems (which share one counter), exercises and other pages.
-- They are plain links in the PDF too, since Typst lays out a paragraph with a `ref`
-- again whenever its target changes. check-numbers in book.typ verifies the numbers.

local common = require("common")
local labels = common.data.labels
-- The keys of the works that the document cites.
local cited = {}

local function find_label(citation)
  return labels[citation.id:gsub("^%u", string.lower)]
end

local function make_link(citation)
  local label = find_label(citation)
  local prefix = #citation.prefix > 0 and citation.prefix or pandoc.Inlines(label.kind)
  local text = prefix .. { pandoc.Str("\u{a0}" .. label.number) }
  if citation.mode == "SuppressAuthor" then text = pandoc.Inlines(label.number) end
  local is_local = common.is_typst or common.page and common.page.url == label.url
  local page = is_local and "" or common.make_site_url(label.url)
  local link = pandoc.Link(text, page .. "#" .. label.identifier, "", { class = "quarto-xref" })
  return pandoc.Inlines({ link }) .. citation.suffix
end

local function is_left_to_quarto(citation)
  local label = find_label(citation)
  return common.page and label.url == common.page.url and not common.is_statement(label)
end

local function resolve_cite(cite)
  local inlines, works = pandoc.Inlines({}), pandoc.List()
  for _, citation in ipairs(cite.citations) do
    if not find_label(citation) then
      works:insert(citation)
      cited[citation.id] = true
    else
      if #inlines > 0 then inlines:extend({ pandoc.Str(","), pandoc.Space() }) end
      inlines:extend(is_left_to_quarto(citation) and { pandoc.Cite(cite.content, { citation }) } or make_link(citation))
    end
  end
  if #inlines == 0 then return nil end
  -- Pandoc reads `@sec-x [@key]` as one citation, from which Quarto would drop the key.
  if #works > 0 then inlines:extend({ pandoc.Space(), pandoc.Cite(cite.content, works) }) end
  return inlines
end

-- Citeproc tells apart two works of one first author and year only if it is given
-- both, and it sees a page or a notebook alone. The PDF's list of references is given
-- every work that the book cites.
local function add_uncited_works(document)
  local uncited = pandoc.Inlines({})
  local function add_work(key)
    uncited:insert(pandoc.Cite({}, { pandoc.Citation(key, "NormalCitation") }))
  end
  for _, key in ipairs(common.is_typst and common.data.cited or {}) do
    add_work(key)
    cited[key] = true
  end
  for _, keys in ipairs(common.data.ambiguous_citations) do
    if pandoc.List(keys):find_if(function(key) return cited[key] end) then
      for _, key in ipairs(keys) do
        if not cited[key] then add_work(key) end
      end
    end
  end
  if #uncited > 0 then document.meta.nocite = pandoc.Inlines(document.meta.nocite or {}) .. uncited end
  return document
end

return { { Cite = resolve_cite, Pandoc = add_uncited_works } }
