"""A gettext catalogue as its translator left it.

Babel's own reader and writer do not serve for a file that people edit. They take a missing closing quote for a
letter, and drop or garble headers and comments. So each entry keeps its lines, and an update changes only what it must.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path

from babel.messages.pofile import normalize, unescape

from rulewright.book.messages import Message
from rulewright.support.errors import RulewrightError
from rulewright.support.files import read_text

_MAX_BYTES, _WIDTH = 10_000_000, 110
_LINE = re.compile(
    r'(?P<keyword>msgctxt|msgid|msgid_plural|msgstr|msgstr\[\d+\])?\s*(?P<string>"(?:[^\\]|\\.)*")'
)
#: How the lines begin of an entry that is no longer used, and of the original that a translation was made for.
_OBSOLETE, _PREVIOUS = "#~", ("#|", "#~|")
_HEADER = Message(None, "")


@dataclass
class Entry:
    comments: list[str] = field(default_factory=list)
    #: The lines of each keyword. These and the comments are without the mark of an obsolete entry.
    fields: dict[str, list[str]] = field(default_factory=dict)
    is_obsolete: bool = False

    @property
    def message(self) -> Message:
        return Message(self._text("msgctxt") or None, self._text("msgid"))

    @property
    def translation(self) -> str:
        return self._text("msgstr")

    @property
    def is_fuzzy(self) -> bool:
        return any(re.match(r"#,.*\bfuzzy\b", line) for line in self.comments)

    def _text(self, keyword: str) -> str:
        return "".join(unescape(line[line.index('"') :]) for line in self.fields.get(keyword, ()))

    def lines(self) -> Iterator[str]:
        previous = [line[2:].strip() for line in self.comments if line.startswith("#|")]
        yield from (line for line in self.comments if not line.startswith("#|"))
        # Release 0.1 wrapped these in the middle of a string, which gettext's own tools reject.
        if all(map(_LINE.fullmatch, previous)):
            yield from (f"{_PREVIOUS[self.is_obsolete]} {line}" for line in previous)
        for lines in self.fields.values():
            yield from (f"{_OBSOLETE} {line}" if self.is_obsolete else line for line in lines)


def read_catalogue(path: Path) -> list[Entry]:
    """No entries if there is no file."""
    entries = [Entry()]
    text = read_text(path, limit=_MAX_BYTES) if path.is_file() else ""
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            _read_line(line.strip(), entries)
        except ValueError as error:
            raise RulewrightError(f"{path} is not a gettext catalogue: line {number} {error}") from None
    if entries[-1].fields and not _is_complete(entries[-1]):
        raise RulewrightError(f"{path} is not a gettext catalogue: its last entry has no msgstr")
    return [each for each in entries if each.comments or each.fields]


def _is_complete(entry: Entry) -> bool:
    return any(keyword.startswith("msgstr") for keyword in entry.fields)


def _read_line(line: str, entries: list[Entry]) -> None:
    if is_obsolete := line.startswith(_OBSOLETE):
        line = f"#{line[2:]}" if line.startswith(_PREVIOUS) else line[2:].strip()
    if not line:
        return
    if line.startswith(("#", "msgctxt", "msgid")) and _is_complete(entries[-1]):
        entries.append(Entry())
    entry = entries[-1]
    if line.startswith("#"):
        entry.comments.append(line)
    elif not (found := _LINE.fullmatch(line)):
        raise ValueError("does not end with a closing quote" if _LINE.match(f'{line}"') else "makes no sense")
    elif keyword := found["keyword"]:
        if keyword in entry.fields or (keyword not in ("msgctxt", "msgid") and "msgid" not in entry.fields):
            raise ValueError(f"has a {keyword} out of its place")
        entry.fields[keyword], entry.is_obsolete = [line], is_obsolete
    elif entry.fields:
        next(reversed(entry.fields.values())).append(line)
    else:
        raise ValueError("has a text that belongs to no msgid or msgstr")


def updated(entries: Sequence[Entry], messages: Sequence[Message], lang: str) -> str:
    """The text of a catalogue with an entry for each message. No translation or comment is lost."""
    best: dict[Message, Entry] = {}
    for entry in sorted(entries, key=lambda each: (not each.translation, each.is_obsolete)):
        if entry.fields:
            best.setdefault(entry.message, entry)
    wanted = {_HEADER, *messages}
    orphans = [each for message, each in best.items() if message not in wanted and each.translation]
    current, used = [_header(best.get(_HEADER), lang)], [best.get(each) for each in wanted]
    for message in messages:
        if message in best:
            current.append(replace(best[message], is_obsolete=False))
        elif earlier := _closest(message, orphans):
            current.append(_for_review(earlier, message))
            used.append(earlier)
        else:
            current.append(Entry(fields=_fields(msgctxt=message.context, msgid=message.text, msgstr="")))
    taken = set(map(id, used))
    rest = [_retired(each, best) for each in entries if id(each) not in taken and not _is_blank(each)]
    rest.sort(key=lambda each: not each.fields)  # Elsewhere, a comment would belong to the entry after it.
    return "\n\n".join("\n".join(each.lines()) for each in (*current, *rest)) + "\n"


def _header(old: Entry | None, lang: str) -> Entry:
    """Whatever it said before, the file is written in UTF-8."""
    content_type = "Content-Type: text/plain; charset=utf-8\n"
    given = (
        old.translation if old else f"Language: {lang}\nMIME-Version: 1.0\nContent-Transfer-Encoding: 8bit\n"
    )
    if old and content_type.lower() in given.lower():
        return old
    others = "".join(
        f"{line}\n" for line in given.split("\n") if line and not line.startswith("Content-Type")
    )
    return Entry(old.comments if old else [], _fields(msgid="", msgstr=others + content_type))


def _closest(message: Message, orphans: Sequence[Entry]) -> Entry | None:
    """The entry that a changed text had: one of the same rule, say, or else one with much the same words."""
    of_the_same = [
        each for each in orphans if message.is_about_one_thing and each.message.context == message.context
    ]
    by_text = {each.message.text: each for each in of_the_same or orphans}
    closest = get_close_matches(message.text, by_text, n=1, cutoff=0 if of_the_same else 0.6)
    return by_text[closest[0]] if closest else None


def _for_review(earlier: Entry, message: Message) -> Entry:
    comments = [line for line in earlier.comments if not line.startswith(("#,", "#|"))]
    previous = [f"#| {line}" for key in ("msgctxt", "msgid") for line in earlier.fields.get(key, ())]
    fields = _fields(msgctxt=message.context, msgid=message.text) | {"msgstr": earlier.fields["msgstr"]}
    return Entry([*comments, "#, fuzzy", *previous], fields)


def _is_blank(entry: Entry) -> bool:
    """Whether a translator has written nothing into it."""
    has_remark = any(not line.startswith(("#,", "#|")) for line in entry.comments)
    return not (has_remark or entry.translation or "msgid_plural" in entry.fields)


def _retired(entry: Entry, best: dict[Message, Entry]) -> Entry:
    if entry.fields and best[entry.message] is not entry:
        # gettext allows no text twice, not even in an obsolete entry. So the second becomes a comment.
        return Entry([f"# {line}" for line in entry.lines()])
    return replace(entry, is_obsolete=True)


def _fields(**texts: str | None) -> dict[str, list[str]]:
    return {
        keyword: f"{keyword} {normalize(text, width=_WIDTH)}".split("\n")
        for keyword, text in texts.items()
        if text is not None
    }
