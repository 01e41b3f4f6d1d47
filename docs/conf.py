"""The manual. `sphinx-build -W docs build/manual` builds it, with the rulebooks of this project's games."""

project = html_title = "Rulewright"
extensions = ["myst_parser", "rulewright.book"]
rulewright_project = ".."

myst_heading_anchors = 3
# Options such as --out must keep their two hyphens.
smartquotes_action = "qe"

html_theme = "furo"
html_show_copyright = False
html_use_index = False
