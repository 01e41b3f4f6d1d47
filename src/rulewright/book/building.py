"""A rulebook on its own: a small Sphinx project, built in a temporary folder and then published."""

from collections.abc import Callable, Mapping, Sequence
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import sphinx.locale
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from rulewright.book import extension
from rulewright.book.edition import Edition
from rulewright.book.examples import unused_records
from rulewright.book.pages import PARTS
from rulewright.book.pages.front import missing
from rulewright.book.pdf import as_pdf, as_typst, font_problems
from rulewright.book.site import theme
from rulewright.book.translation import ORIGINAL
from rulewright.ir.spec import Spec
from rulewright.prove import Verdict
from rulewright.semantics.codec import Json
from rulewright.support.errors import RulewrightError, unknown
from rulewright.support.files import write_file
from rulewright.support.publishing import Outlet

#: The files of a book, the one to open first, and what is wrong with them.
_Made = tuple[dict[str, bytes], list[str]]


def build(
    spec: Spec,
    out: Path,
    *,
    params: Mapping[str, Json] | None = None,
    readings: Mapping[str, str] | None = None,
    lang: str = ORIGINAL,
    format: str = "html",
    verdicts: Sequence[Verdict] | None = None,
    draft: bool = False,
    report: Callable[[str], None] = lambda _: None,
    progress: Callable[[str], None] = lambda _: None,
) -> Path:
    """Write a rulebook into a folder, and return its front page or its PDF.

    The theorems are proved unless their `verdicts`, under these parameters and readings, are given, or the book is a
    quick `draft`. `report` is told what the book lacks, and `progress` what is being worked on.
    A wrong example or an untraced clause raises `BookFault`, and leaves the folder as it was.
    """
    if format not in _FORMATS:
        raise unknown("format", format, _FORMATS)
    outlet = outlet_for(out, format if format == "html" else f"{spec.name}.{lang}.{format}")
    outlet.check()
    edition = Edition(spec, params or {}, readings or {}, lang, verdicts, is_draft=draft, progress=progress)
    with TemporaryDirectory(prefix="rulebook-") as folder:
        files, problems = _FORMATS[format](edition, Path(folder))
    outlet.replace(files)
    for line in (*missing(edition), *unused_records(spec), *edition.translation.problems(), *problems):
        report(line)
    return out / next(iter(files))


def outlet_for(folder: Path, book: str = "html") -> Outlet:
    return Outlet(folder, book, manifest=".rulebook.json")


def _html(edition: Edition, folder: Path) -> _Made:
    front, *others = PARTS
    contents = "\n.. toctree::\n   :hidden:\n\n" + "".join(f"   {each}\n" for each in others)
    pages = {"index": _directive(edition, [front]) + contents} | {
        each: _directive(edition, [each]) for each in others
    }
    built = Path(_run_sphinx(edition, folder, pages, "html").outdir)
    paths = [built / "index.html", *sorted(path for path in built.rglob("[!.]*") if path.is_file())]
    return {path.relative_to(built).as_posix(): path.read_bytes() for path in paths}, []


def _pdf(edition: Edition, folder: Path) -> _Made:
    pages = {
        "index": _directive(edition, [each for each in PARTS if each != "quick"]),
        "quick": ":orphan:\n\n" + _directive(edition, ["quick"]),
    }
    app = _run_sphinx(edition, folder, pages, "dummy")
    book, quick = (app.env.get_and_resolve_doctree(each, app.builder, tags=app.tags) for each in pages)
    name = f"{edition.spec.name}.{edition.lang}"
    sources = {
        f"{name}.pdf": as_typst(edition, book, "book"),
        f"{name}.quick.pdf": as_typst(edition, quick, "sheet"),
    }
    return {file: as_pdf(source) for file, source in sources.items()}, list(
        font_problems("".join(sources.values()))
    )


_FORMATS = {"html": _html, "pdf": _pdf}


def _directive(edition: Edition, parts: Sequence[str]) -> str:
    return f".. rulebook:: game\n   :lang: {edition.lang}\n   :parts: {' '.join(parts)}\n"


def _run_sphinx(edition: Edition, folder: Path, pages: Mapping[str, str], builder: str) -> Sphinx:
    source = folder / "source"
    source.mkdir()
    for name, text in pages.items():
        (source / f"{name}.rst").write_text(text, encoding="utf-8")
    write_file(source / "locales" / edition.lang / "LC_MESSAGES" / "sphinx.po", theme.catalogue(edition))
    settings = {
        "extensions": ["rulewright.book"],
        "project": edition.title,
        "language": edition.lang,
        "smartquotes": False,
        **theme.settings(edition),
    }
    extension.editions["game", edition.lang] = edition
    try:
        with patch_docutils(), docutils_namespace():
            app = Sphinx(
                source, None, folder / "out", folder / "doctrees", builder, settings, None, StringIO()
            )
            theme.fill_templates(app, edition)
            app.build()
    except ExtensionError as error:
        if isinstance(error.__cause__, RulewrightError):
            raise error.__cause__ from None
        raise
    finally:
        extension.editions.clear()
        # Sphinx would otherwise keep this language for the next book.
        sphinx.locale.translators.pop(("general", "sphinx"), None)
    return app
