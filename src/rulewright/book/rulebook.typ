// The layout of a rulebook and of its quick reference. pdf.py appends one call of `book` or `sheet`.

#let accent = rgb("#17567d")
#let faint = luma(85)
#let run(..parts) = [#parts.pos().join()]

#let titled(depth, id, body) = if depth == 1 [
  #block(below: 1.2em, text(2.2em, weight: "bold", fill: accent, hyphenate: false, body)) #label(id)
] else {
  // The front page's own sections run on, and the contents follow them.
  if id == "rules" { outline() }
  if id in ("rules", "rulings") { pagebreak(weak: true) }
  // A ruling starts a page, so that its pictures are not taken for the next one's.
  if id.starts-with("ruling-") {
    context if counter("rulings").get().first() > 0 { pagebreak(weak: true) }
    counter("rulings").step()
  }
  [#heading(level: depth - 1, body) #label(id)]
}

#let anchored(id, body) = [#strong(body) #label(id)]
#let refer(id, body) = link(label(id), text(fill: accent, body))

// One that leads to a picture stays with it.
#let para(kinds, body, leads: false) = if "on-screen" in kinds { none } else if "heading" in kinds {
  block(sticky: true, above: 0.9em, below: 0.6em, text(weight: "bold", fill: accent, body))
} else if "aside" in kinds {
  block(sticky: leads, text(0.88em, fill: faint, body))
} else if "detail" in kinds {
  block(inset: (left: if "part" in kinds { 1.6em } else { 0.8em }), body)
} else { block(sticky: leads, body) }

#let marked(kinds, body) = if "tag" in kinds {
  let is-warning = ("assumed", "refuted", "undecided", "unchecked", "house").any(kind => kind in kinds)
  let fill = if is-warning { rgb("#fbe9b7") } else { luma(235) }
  box(fill: fill, radius: 2pt, inset: (x: 3pt), outset: (y: 2pt), text(0.85em, weight: "bold", fill: black, body))
} else if "ruled" in kinds {
  underline(stroke: (dash: "dotted", paint: faint, thickness: 0.6pt), offset: 2pt, body)
} else if "house-rule" in kinds {
  highlight(fill: rgb("#fbe9b7"), underline(offset: 2pt, body))
} else if "number" in kinds { text(fill: accent, body) } else { body }

#let formula(source) = block(
  breakable: source.split("\n").len() > 24,
  fill: luma(246),
  inset: 5pt,
  width: 100%,
  raw(source, lang: "python", block: true),
)

// Columns that ran over a page break would be read in the wrong order, so a long list comes in blocks that do not.
#let moves(start, items, leads: false) = if items.len() > 3 {
  set text(0.8em)
  for part in items.enumerate(start: start).chunks(48) {
    let column(chunk) = enum(start: chunk.first().first(), ..chunk.map(array.last))
    let columns = part.chunks(calc.ceil(part.len() / 3)).map(column)
    let table = grid(columns: (1fr, 1fr, 1fr), column-gutter: 6pt, ..columns)
    block(breakable: false, sticky: leads and items.len() <= 48, spacing: 1.6em, table)
  }
} else { block(sticky: leads, enum(start: start, ..items)) }

// A whole game, with what each move brought about.
#let story(start, items) = {
  set text(0.8em)
  set block(spacing: 0.55em)
  set par(leading: 0.45em)
  columns(2, enum(start: start, spacing: 0.7em, ..items))
}

#let tabulated(kinds, has-head, rows) = {
  set text(0.92em)
  set block(spacing: 0.55em)
  let head = if has-head { (table.header(..rows.first().map(strong)),) } else { () }
  let columns = if "facts" in kinds { (3fr, 2fr) } else if "terms" in kinds { (auto, 1fr) } else { rows.first().len() }
  block(spacing: 1em, breakable: "figures" not in kinds and "cases" not in kinds, table(
    columns: columns,
    stroke: (x: none, y: 0.4pt + luma(190)),
    ..head,
    ..rows.slice(head.len()).flatten().map(table.cell.with(breakable: false)),
  ))
}

// A tall picture shrinks only as far as it stays legible, unless it is too wide or too tall for the page.
#let picture(svg, caption, large: false) = block(breakable: false, width: 100%, layout(room => {
  let size = measure(image(bytes(svg), format: "svg"))
  let wanted = if large { 0.9 } else { calc.clamp(275pt / size.height, 0.55, 0.66) }
  let scale = calc.min(wanted, room.width / size.width, 580pt / size.height)
  align(center, image(bytes(svg), format: "svg", width: size.width * scale))
  align(center, block(above: 0.6em, text(0.88em, fill: faint, caption)))
}))

#let side-by-side(pictures) = grid(columns: (1fr,) * calc.min(pictures.len(), 2), gutter: 10pt, ..pictures)

// A box stays in one piece unless that would leave a large gap.
#let grouped(kinds, body) = if "on-screen" in kinds { none } else if "box" in kinds {
  let colour = if "example" in kinds { accent } else { rgb("#b07800") }
  let framed = block.with(width: 100%, stroke: (left: 2pt + colour), inset: (left: 9pt, y: 4pt), spacing: 1.2em)
  context framed(breakable: measure(block(width: 16cm, body)).height > 12.5cm, body)
} else { body }

#let book(title: "", lang: "en", contents: "", appendix: "", notes: (), body) = {
  set document(title: title, date: none)
  set text(10.5pt, lang: lang)
  set block(spacing: 1.05em)
  set page(paper: "a4", margin: 2.2cm, footer: context text(0.85em, fill: faint)[#title #h(1fr) #counter(page).display()])
  show heading: set block(above: 1.4em, below: 0.7em)
  show heading.where(level: 1): set text(1.25em, fill: accent)
  show heading.where(level: 2): set text(1.08em)
  set outline(title: contents, depth: 1)
  body
  pagebreak(weak: true)
  heading(appendix)
  set text(8.5pt)
  for (id, name, note) in notes {
    block(sticky: true, above: 1.6em, text(1.2em, strong(refer(id, name))))
    note
  }
}

// One page, in the largest type that fits. If none that can be read does, the text has said so.
#let sheet(title: "", lang: "en", body, ..rest) = {
  set document(title: title, date: none)
  // The wide margin at the foot is what Letter paper lacks.
  set page(paper: "a4", margin: (rest: 1.3cm, bottom: 2.6cm))
  set text(lang: lang, hyphenate: true)
  set par(leading: 0.5em)
  set block(spacing: 0.65em)
  layout(room => {
    let width = (room.width - 16pt) / 2
    let fits(size) = measure(block(width: width, text(size, body))).height <= 1.92 * room.height
    let size = range(48, 16, step: -1).map(quarters => quarters * 0.25pt).find(fits)
    columns(2, gutter: 16pt, text(if size == none { 8pt } else { size }, body))
  })
}
