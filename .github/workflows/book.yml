name: Book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  pages: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Let the grader's sandbox make user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Find the site's address, from which its notebooks install the library
        id: site
        uses: actions/configure-pages@v5
        continue-on-error: true # the tests should run where Pages is not enabled
      - name: Install WebKit's driver
        run: sudo apt-get update -q && sudo apt-get install -qy webkit2gtk-driver xvfb
      # The runner comes with conda, Chromium and Firefox, and make sets up the rest.
      - run: make test test-oldest
        env:
          BOOK_URL: ${{ steps.site.outputs.base_url }}
          BOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
          BOOK_NOTEBOOK_BRANCH: published-notebooks
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _book
      - uses: actions/upload-artifact@v4
        with:
          name: notebooks
          path: _book/notebooks

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
      - uses: actions/download-artifact@v4
        with:
          name: notebooks
          path: notebooks
      # Colab reads from GitHub only, and these copies know the address of the wheel.
      - name: Replace the branch published-notebooks with the site's notebooks
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git init --quiet
          git add notebooks
          git -c user.name=github-actions -c user.email=github-actions@users.noreply.github.com \
            commit --quiet -m "Notebooks of $GITHUB_SHA"
          gh auth setup-git
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" HEAD:refs/heads/published-notebooks
