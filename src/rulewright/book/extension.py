"""The Sphinx extension: the `rulebook` directive, which puts a book or one part of it on a page."""

from pathlib import Path
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata, OptionSpec

from rulewright.book.edition import Edition
from rulewright.book.html import VISITORS
from rulewright.book.nodes import link
from rulewright.book.pages import PARTS
from rulewright.book.translation import ORIGINAL
from rulewright.projects.lookup import find_spec, model_folder, proofs_folder, spec_folder
from rulewright.semantics.limits import long_numbers
from rulewright.support.errors import RulewrightError, unknown

_logger = logging.getLogger(__name__)
#: The editions of the build that is under way, by game and language, so that each is worked out once.
editions: dict[tuple[str, str], Edition] = {}
#: In a page's metadata: the files that its books were made from, by folder.
_SOURCES = "rulewright-sources"


class RulebookDirective(SphinxDirective):
    required_arguments = 1
    option_spec: ClassVar[OptionSpec] = {
        "parts": directives.unchanged_required,
        "lang": directives.unchanged_required,
    }

    @long_numbers()
    def run(self) -> list[nodes.Node]:
        """The first part is a section, and any others are sections within it."""
        try:
            edition = self._edition(self.arguments[0], self.options.get("lang", ORIGINAL))
            names = self.options.get("parts", "").split() or list(PARTS)
            for name in set(names) - set(PARTS):
                raise unknown("part", name, PARTS)
            book, *others = (_part(edition, name) for name in names)
        except RulewrightError as error:
            raise ExtensionError(f"{self.get_location()}: {error}", modname=__name__) from error
        book += others
        book["classes"].append("rulebook")
        book["support_smartquotes"] = False
        self._note_files(edition)
        self._connect(book, f"rulebook-{edition.spec.name}-{edition.lang}")
        return [book]

    def _edition(self, game: str, lang: str) -> Edition:
        if (game, lang) not in editions:
            project = self.config.rulewright_project
            spec = find_spec(game, project and Path(self.env.srcdir, project))
            editions[game, lang] = Edition(spec, {}, {}, lang)
            for problem in editions[game, lang].translation.problems():
                _logger.warning(
                    "%s", problem, location=self.get_location(), type="rulewright", subtype="translation"
                )
        return editions[game, lang]

    def _note_files(self, edition: Edition) -> None:
        folders = [spec_folder(edition.spec), proofs_folder(edition.spec), model_folder(edition.spec)]
        noted = self.env.metadata[self.env.docname].setdefault(_SOURCES, {})
        for folder in map(str, folders):
            noted[folder] = _sources_in(folder)
            for path in noted[folder]:
                self.env.note_dependency(path)

    def _connect(self, book: nodes.section, prefix: str) -> None:
        """Make each id a label, and each link a reference to one, so that the parts can lie on any pages."""
        for node in list(book.findall(nodes.Element)):
            self.set_source_info(node)
            for id in node["ids"]:
                self.env.domains.standard_domain.note_hyperlink_target(
                    f"{prefix}-{id}".lower(), self.env.docname, id
                )
            if isinstance(node, link):
                target = f"{prefix}-{node['target']}".lower()
                reference = addnodes.pending_xref(
                    "",
                    refdomain="std",
                    reftype="ref",
                    reftarget=target,
                    refexplicit=True,
                    refdoc=self.env.docname,
                )
                reference += nodes.inline("", node.astext())
                node.replace_self(reference)


def _part(edition: Edition, name: str) -> nodes.section:
    edition.progress(f"writing the part '{name}'")
    return PARTS[name](edition)


def _sources_in(folder: str) -> list[str]:
    patterns = ("[!.]*.py", "examples/[!.]*", "locale/*.po", "witnesses/*.json")
    return sorted(str(path) for pattern in patterns for path in Path(folder).glob(pattern))


def _pages_with_new_sources(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    """Sphinx itself watches only the files that were there when it read a page."""
    return [
        page
        for page, metadata in env.metadata.items()
        if any(_sources_in(folder) != files for folder, files in metadata.get(_SOURCES, {}).items())
    ]


def _add_static_files(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(Path(__file__).with_name("static")))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("rulewright_project", None, "env", types=(str, type(None)))
    app.add_directive("rulebook", RulebookDirective)
    for node, visitors in VISITORS.items():
        app.add_node(node, html=visitors)
    app.add_css_file("rulebook.css")
    app.add_css_file("stepper.css")
    app.add_js_file("stepper.js", loading_method="defer")
    app.add_js_file("pictures.js", loading_method="defer")
    app.connect("config-inited", _add_static_files)
    app.connect("env-get-outdated", _pages_with_new_sources)
    app.connect("build-finished", lambda *_: editions.clear())
    return {"env_version": 3, "parallel_read_safe": True, "parallel_write_safe": True}
