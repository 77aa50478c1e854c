# Plays what is new in each config that .github/ladders.txt lists, and publishes the standings.
name: Ladder

on:
  schedule:
    - cron: "17 2 * * *" # off the hour, when scheduled jobs are most often dropped
  workflow_dispatch:

permissions: {}

# One run at a time, and none is cancelled halfway.
concurrency:
  group: ladder
  cancel-in-progress: false

jobs:
  play:
    runs-on: ubuntu-latest
    timeout-minutes: 350
    permissions:
      contents: write # the stores are kept as the assets of a release
    outputs:
      site: ${{ steps.upload.outcome }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install -r .github/requirements.txt
      - name: Restore the stores
        id: restore
        run: ladder github restore
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
      # A ladder that fails makes the job fail, but the others are still played, saved and published.
      - name: Play
        if: ${{ !cancelled() && steps.restore.outcome != 'skipped' }}
        run: ladder github play --stop-after 270m # for all ladders together
        env:
          LADDER_SEED: ${{ secrets.LADDER_SEED }}
      - name: Save the stores
        if: ${{ !cancelled() && steps.restore.outcome != 'skipped' }}
        run: ladder github save
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
      - id: upload
        if: ${{ !cancelled() && hashFiles('results/_site/index.html') != '' }}
        uses: actions/upload-pages-artifact@v5
        with:
          path: results/_site

  publish:
    needs: play
    if: ${{ !cancelled() && needs.play.outputs.site == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
