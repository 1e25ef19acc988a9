-- {{< from-chapter LABEL >}} and {{< listing NAME >}} insert what tools/slides.py has
-- taken from the rendered chapters and from the library's source.

local common = require("common")

local function get_excerpt(arguments)
  local path = ("%s/_build/excerpts/%s.json"):format(common.root, common.stem)
  local name = pandoc.utils.stringify(arguments[1])
  local excerpt = pandoc.json.decode(common.read_file(path), false)[name]
  return excerpt or error(name .. " is new to this deck: run `make book` to extract it")
end

return {
  ["from-chapter"] = function(arguments)
    return pandoc.RawBlock("html", '<div class="excerpt">' .. get_excerpt(arguments) .. "</div>")
  end,
  listing = function(arguments)
    return pandoc.Div(pandoc.CodeBlock(get_excerpt(arguments), { class = "python" }), { class = "excerpt" })
  end,
}
