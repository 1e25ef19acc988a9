-- The filters of a slide deck: its title and timings, then the book's references and macros.

local common = require("common")

-- Puts each slide's minutes, and the minute at which it starts, into its notes.
local function add_title_and_timings(document)
  local elapsed_minutes, timing = 0, nil
  for _, block in ipairs(document.blocks) do
    if block.t == "Header" then
      local minutes = tonumber(block.attributes.minutes)
      if not minutes then
        common.warn("the slide '" .. pandoc.utils.stringify(block) .. "' has no minutes=")
      end
      minutes = minutes or 0
      timing = ("%g min, from minute %g."):format(minutes, elapsed_minutes)
      block.attributes.minutes, block.attributes["data-timing"] = nil, ("%.0f"):format(60 * minutes)
      elapsed_minutes = elapsed_minutes + minutes
    elseif block.t == "Div" and block.classes:includes("notes") and timing then
      common.prepend_inlines(block.content, { pandoc.Strong(timing) })
    end
  end
  local page = common.data.pages[common.stem]
  if not page then
    common.warn("no chapter is called " .. common.stem)
    return document
  end
  local chapter = pandoc.Link("Multi-Armed Bandits, chapter " .. page.number, common.make_site_url(page.url))
  local title = pandoc.utils.blocks_to_inlines(common.parse_markdown(page.title))
  document.meta.title, document.meta.pagetitle = title, title
  document.meta.subtitle = pandoc.Inlines({ chapter, pandoc.LineBreak() })
    .. pandoc.Inlines(("%g minutes. Press S for the speaker’s notes."):format(elapsed_minutes))
  return document
end

local filters = pandoc.List({ { Pandoc = add_title_and_timings } })
filters:extend(require("crossrefs"))
filters:extend(require("macros"))
filters:insert(require("hidden-text").hide)
return common.chain_filters(filters)
