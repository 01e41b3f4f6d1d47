// The search of a rulebook. Its index lies in the page, so it needs no server, and text only ever goes in as text.
// `Stemmer` and `stopwords` are Sphinx's, for the book's language.
{
  const search = document.querySelector(".rw-search");
  const input = search.querySelector("input");
  const { pages, words } = JSON.parse(search.querySelector("script").textContent);
  const places = pages.flatMap((page) => page.places);
  const SENTENCES_SHOWN = 2;
  // How well a word matches, and what a match in the title adds. A rule that is found through its ruling comes last.
  const [SAME_WORD, PART_OF_WORD, IN_TITLE, BY_RULING] = [4, 2, 2, 1];

  const segmenter = (granularity) => {
    const splitter = new Intl.Segmenter(document.documentElement.lang.replace("_", "-"), { granularity });
    return (text) => [...splitter.segment(text.normalize())];
  };
  const [piecesOf, sentencesOf] = [segmenter("word"), segmenter("sentence")];
  const wordsOf = (text) => piecesOf(text).flatMap((each) => (each.isWordLike ? [each.segment.toLowerCase()] : []));
  const stemmer = new Stemmer();
  const plain = (word) => word.toLowerCase().normalize("NFD").replace(/\p{Diacritic}/gu, "");
  const formsOf = (word) => ({ word: plain(word), stem: plain(stemmer.stemWord(word.toLowerCase())) });
  const analysed = (text) => ({ text, forms: wordsOf(text).map(formsOf) });

  for (const place of places) {
    place.heading = analysed(place.title);
    place.sentences = place.texts.flatMap(sentencesOf).map((each) => analysed(each.segment.trim()));
  }

  // A part of a word finds "Höchstgebot" by "Gebot", and a word that is still being typed. Short ones would find anything.
  const likeness = (term, form) => {
    if (term.stem === form.stem || term.word === form.word) return SAME_WORD;
    const isPart = [term.stem, term.word].some((part) => part.length > 3 && form.word.includes(part));
    return isPart ? PART_OF_WORD : 0;
  };
  const best = (term, forms) => Math.max(0, ...forms.map((form) => likeness(term, form)));
  const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

  const ownScore = (place, term) => {
    const inTitle = best(term, place.heading.forms);
    return inTitle ? inTitle + IN_TITLE : Math.max(0, ...place.sentences.map((each) => best(term, each.forms)));
  };
  const score = (place, term) =>
    ownScore(place, term) ||
    (places.some((each) => place.rulings.includes(each.url) && ownScore(each, term)) ? BY_RULING : 0);

  const termsOf = (query) => {
    const all = [...new Set(wordsOf(query))];
    const telling = all.filter((word) => !stopwords.has(word));
    return (telling.length ? telling : all).map(formsOf);
  };

  // The places that have the most of the terms, so that a whole question finds something too.
  const find = (terms) => {
    const scored = places.map((place) => {
      const scores = terms.map((term) => score(place, term));
      return { place, met: scores.filter(Boolean).length, total: sum(scores) };
    });
    const most = Math.max(1, ...scored.map((each) => each.met));
    const found = scored.filter((each) => each.met === most);
    found.sort((one, other) => one.place.is_example - other.place.is_example || other.total - one.total);
    return found.map((each) => each.place);
  };

  const excerpt = (place, terms) => {
    const weight = (sentence) => sum(terms.map((term) => best(term, sentence.forms)));
    const telling = place.sentences.filter(weight).sort((one, other) => weight(other) - weight(one));
    const chosen = place.sentences.filter((each) => telling.slice(0, SENTENCES_SHOWN).includes(each));
    if (chosen.length) return chosen.map((each) => each.text).join(" … ");
    const isByRuling = !terms.some((term) => ownScore(place, term));
    return (isByRuling && place.ruled.join(" ")) || (place.sentences[0]?.text ?? "");
  };

  const element = (name, children, properties = {}) => {
    const made = Object.assign(document.createElement(name), properties);
    made.append(...children);
    return made;
  };
  const marked = (text, terms) =>
    piecesOf(text).map(({ segment, isWordLike }) =>
      isWordLike && terms.some((term) => likeness(term, formsOf(segment))) ? element("mark", [segment]) : segment,
    );
  const result = (place, terms) => {
    const lines = [element("strong", marked(place.title, terms)), element("p", marked(excerpt(place, terms), terms))];
    return element("li", [element("a", lines, { href: place.url })]);
  };

  const show = () => {
    const terms = termsOf(input.value);
    const found = find(terms);
    const groups = pages.flatMap((page) => {
      const results = found.filter((place) => page.places.includes(place)).map((place) => result(place, terms));
      return results.length ? [element("h2", [page.title]), element("ul", results)] : [];
    });
    search.querySelector(".rw-results").replaceChildren(...groups);
    const outcome = found.length ? `${words.found} ${found.length}` : words.nothing;
    search.querySelector("[role=status]").textContent = input.value.trim() ? outcome : words.hint;
  };

  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.addEventListener("input", () => {
    // The way back from a rule leads to the same results.
    history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
    show();
  });
  show();
}
