-- The filters that run after Quarto's own, in order.
return pandoc.List({ require("hidden-text").restore }) .. require("typst-math")
