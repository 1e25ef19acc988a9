-- What the filters share. It uses only Pandoc's API, since notebooks are written
-- by Pandoc alone, from the project's root.

local common = { is_typst = FORMAT == "typst", is_html = FORMAT:match("^html") ~= nil }

function common.read_file(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("a")
  file:close()
  return text
end

-- The slides are a project of their own, one directory below the book's.
local is_slides = FORMAT == "revealjs"
-- `quarto preview FILE` sets the project's offset but not its directory.
local project = quarto and quarto.project or {}
common.root = (project.directory or project.offset or ".") .. (is_slides and "/.." or "")

-- Labels, exercises, terms and generated pages, from tools/pre_render.py. `make book`
-- writes beside each input the part of them that it needs.
local input_path = pandoc.path.split_extension(quarto and quarto.doc.input_file or PANDOC_STATE.input_files[1])
local is_staged, own_data = pcall(common.read_file, input_path .. ".book.json")
common.data = pandoc.json.decode(
  is_staged and own_data or common.read_file(common.root .. "/_build/generated/book.json"), false)
common.stem = pandoc.path.filename(input_path)
-- Quarto converts a book to Typst as one document, and `make book` a page at a time.
common.is_whole_book = common.is_typst and not is_staged

-- The page of the site that is being rendered, if any.
if common.is_html then common.page = common.data.pages[common.stem] end

-- A path from the site's root, as a link from the page being rendered.
function common.make_site_url(path)
  return (is_slides and ".." or quarto and quarto.project.offset or ".") .. "/" .. path
end

-- Whether `label` is that of a theorem or an exercise, which blocks.lua renders.
function common.is_statement(label)
  return label.is_theorem or label.kind == "Exercise"
end

function common.parse_markdown(text)
  return pandoc.read(text, "markdown").blocks
end

-- One filter that applies each of `filters` in turn. Given the list, Quarto would visit
-- every word for each filter that handles a Div.
function common.chain_filters(filters)
  return {
    Pandoc = function(document)
      for _, filter in ipairs(filters) do document = document:walk(filter) end
      return document
    end,
  }
end

function common.warn(message)
  io.stderr:write("WARNING: " .. message .. "\n")
end

-- `content` between two raw elements, which `make_raw` (RawInline or RawBlock) creates.
function common.wrap_raw(make_raw, before, content, after)
  local format = common.is_typst and "typst" or "html"
  return pandoc.List({ make_raw(format, before) }) .. content .. { make_raw(format, after) }
end

-- Removes the title of a theorem, proof or callout, and returns its inlines or nil.
function common.pop_title(div)
  if div.content[1] and div.content[1].t == "Header" then return div.content:remove(1).content end
  local title = div.attributes.name or div.attributes.title
  div.attributes.name = nil
  return title and pandoc.utils.blocks_to_inlines(common.parse_markdown(title))
end

-- Starts the first paragraph of `blocks` with `inlines`.
function common.prepend_inlines(blocks, inlines)
  if not blocks[1] or blocks[1].t ~= "Para" then blocks:insert(1, pandoc.Para({})) end
  blocks[1].content = pandoc.Inlines(inlines) .. { pandoc.Space() } .. blocks[1].content
  return blocks
end

return common
