-- Inserts exercises and generated pages. A `.task` div names an exercise and holds
-- its worked solution; a `.generated` div names a piece of generated Markdown.

local common = require("common")
local data, parse = common.data, common.parse_markdown

-- In the PDF these go to an appendix, which follows the exercises.
local printed_hints, printed_solutions = pandoc.Blocks({}), pandoc.Blocks({})
local last_chapter

local function make_heading(text)
  return pandoc.Header(2, text, { class = "unnumbered" })
end

-- A line by which tools/pdf.py divides or joins pages.
local function make_comment(text)
  return pandoc.RawBlock("typst", "// " .. text)
end

local function build_printed_task(exercise, name, solution)
  local lead_in = ("::: {.lead-in}\n[@exr-%s]. %s\n:::"):format(name, exercise.title)
  printed_hints:extend(parse(lead_in))
  for number, hint in ipairs(exercise.hints) do
    printed_hints:extend(parse(("*Hint %d.* %s"):format(number, hint)))
  end
  if #solution > 0 then
    if exercise.chapter ~= last_chapter then
      last_chapter = exercise.chapter
      printed_solutions:insert(make_heading("Solutions for chapter " .. last_chapter))
    end
    printed_solutions:extend(parse(lead_in) .. solution)
  end
  local blocks = parse(exercise.statement)
  if exercise.starter then
    blocks:insert(pandoc.Div(pandoc.CodeBlock(exercise.starter, { class = "python" }), { class = "together" }))
  end
  return blocks
end

local function build_web_task(exercise, solution)
  local blocks = parse(exercise.statement)
  if exercise.editor then blocks:insert(pandoc.RawBlock("html", exercise.editor)) end
  blocks:extend(parse(exercise.folded_hints))
  if #solution > 0 then
    blocks:insert(pandoc.Div(solution, { class = "fold worked", summary = "Solution" }))
  end
  return pandoc.Div(blocks, { class = "task" })
end

-- The library's examples are on the site only.
local function resolve_examples(div)
  if div.classes:includes("examples") then return common.is_typst and {} or div.content end
end

-- Each top-level Div is marked as an entry, which hidden-text.lua hides whole.
local function build_generated_blocks(name)
  return parse(data.markdown[name]):walk({ Div = resolve_examples }):map(function(block)
    return block.t == "Div" and pandoc.Div(block, { class = "generated-entry" }) or block
  end)
end

local function expand_div(div)
  local name = div.attributes.name
  if div.classes:includes("task") then
    local exercise = data.exercises[name]
    if common.is_typst then return build_printed_task(exercise, name, div.content) end
    return build_web_task(exercise, div.content)
  elseif div.classes:includes("generated") then
    if name == "solutions" and common.is_typst then
      local moved = common.is_whole_book and printed_hints .. printed_solutions
      return pandoc.Blocks({ make_heading("Hints") }) .. (moved or { make_comment("hints and solutions") })
    end
    return build_generated_blocks(name)
  end
end

local function insert_page_links(document)
  local links = pandoc.List()
  for _, link in ipairs(common.page.links) do
    local text, url = table.unpack(link)
    local is_download = url:match("%.whl$") or url:match("^notebooks/")
    links:insert(('<a href="%s"%s>%s</a>'):format(
      url:match("^https?:") and url or common.make_site_url(url), is_download and " download" or "", text))
  end
  local index = document.blocks[1].t == "Header" and document.blocks[1].level == 1 and 2 or 1
  document.blocks:insert(index, pandoc.RawBlock("html", '<p class="page-links">' .. table.concat(links, " ") .. "</p>"))
  return document
end

-- Does for one page what Quarto does for a chapter of a whole book.
local function complete_printed_page(document)
  local blocks = document.blocks
  if common.data.pages[common.stem].number == "" then
    blocks = blocks:walk({
      Header = function(header)
        header.classes:insert("unnumbered")
        return header
      end,
    })
  end
  document.blocks = blocks
    .. { make_comment("segment: hints") } .. printed_hints
    .. { make_comment("segment: solutions") } .. printed_solutions
    -- Citeproc appends the page's own list of references, which is discarded.
    .. { make_comment("segment: references") }
  return document
end

local is_printed_page = common.is_typst and not common.is_whole_book
return {
  { Div = expand_div, Pandoc = common.page and insert_page_links or is_printed_page and complete_printed_page or nil },
}
