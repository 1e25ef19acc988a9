$-- The template of one page under `make book`. tools/pdf.py joins the pages' bodies
$-- after the preamble of the first.
// segment: preamble
$numbering.typ()$
$definitions.typ()$
$page.typ()$
#import "_extensions/book/book.typ": *
#show: book.with(title: [$title$], subtitle: [$subtitle$])
// segment: body
$highlighting-definitions$
$for(header-includes)$
$header-includes$
$endfor$
#import "_extensions/book/book.typ": *

$body$
