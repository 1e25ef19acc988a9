# Runs a command in .env/, which it first sets up. See docs/building.md.
RUN = python3 tools/environment.py

LIBRARY_TESTS = pytest -n auto --ignore=tests/book --ignore=tests/browser

.PHONY: book test test-oldest quick lint preview lab notebooks bench
.NOTPARALLEL:

book:
	$(RUN) python -m tools.book $(if $(filter no,$(SOLUTIONS)),--no-solutions)

test: lint
	$(RUN) $(LIBRARY_TESTS)
	$(RUN) pytest -n auto --doctest-modules code
	$(RUN) python -m tools.pre_render
	$(RUN) pytest -n auto --dist=loadfile -p tools.nbval_cache --nbval notebooks
	$(RUN) python -m tools.book
	$(RUN) pytest -n auto --dist=loadfile tests/book tests/browser

test-oldest:
	$(RUN) --oldest $(LIBRARY_TESTS) -m "not slow or version_dependent"

# Lint needs one core only, so it runs beside the tests, once .env/ is set up.
# Rewriting the asserts takes each worker 5 s; `pytest --lf` shows a failure's values.
quick:
	$(RUN)
	$(MAKE) lint & \
	$(RUN) $(LIBRARY_TESTS) -m "not slow" --assert=plain; \
	tests=$$?; wait $$! && exit $$tests

lint:
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy

preview:
	$(RUN) quarto preview $(if $(PAGES),$(wildcard chapters/$(PAGES)*.qmd)) --to html

lab:
	$(RUN) jupyter lab notebooks

notebooks:
	$(RUN) python -m tools.book_index
	$(RUN) python -m tools.book --notebooks

bench:
	$(RUN) python benchmarks/run.py
