name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          # The test of `cargo install --git` cannot fetch from a shallow clone.
          fetch-depth: 0
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          generate-run-shell: false
      - uses: actions/cache@v4
        with:
          path: ~/.cache/hivesmith
          key: tools-${{ hashFiles('dev-tools.txt', 'Cargo.lock') }}
          restore-keys: tools-
      - run: ./dev audit
      - run: ./dev package
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: target/archives
      - run: mkdir target/pages && tar -xzf target/archives/*-site.tar.gz -C target/pages --strip-components=1
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/pages

  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
