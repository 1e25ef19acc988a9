-- The filters that run before Quarto's own, in order.
local filters = pandoc.List()
for _, name in ipairs({ "generated", "cells", "terms", "crossrefs", "macros", "blocks" }) do
  filters:extend(require(name))
end
filters:insert(require("hidden-text").hide)
return require("common").chain_filters(filters)
