"""Sphinx's settings for `make docs`. The README is the first page, and its table of pages is the menu."""

import re
import shutil
from pathlib import Path

project = html_title = "ladder"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
root_doc = "README"
include_patterns = ["*.md", "docs/**"]
html_theme = "furo"
html_show_copyright = False
default_role = "code"
myst_heading_anchors = 3
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
python_use_unqualified_type_names = True


def add_menu(app, page, source):
    if page != root_doc:
        return
    for reader, links in re.findall(r"^\| ([\w ]+) \| (\[.*) \|$", source[0].partition("## Manual")[2], re.M):
        pages = re.findall(r"\[(.*?)\]\((.*?)\.md\)", links)
        entries = "\n".join(f"{title} <{path}>" for title, path in pages)
        if reader == "Reference":
            entries += "\ndocs/reference/api"
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {reader}\n\n{entries}\n```\n"


def add_index_page(app, error):
    if not error:
        shutil.copy(Path(app.outdir, "README.html"), Path(app.outdir, "index.html"))


def setup(app):
    app.connect("source-read", add_menu)
    app.connect("build-finished", add_index_page)
