// Finds and orders the sections that hold every word of a query.
window.rankSections = (() => {
  const SHORTEST_STEM = 3;
  const LONG_STEM = 6;
  let sections, vocabulary, usualLength;

  function prepare() {
    sections = window.searchIndex.map(([address, title, heading, text]) => {
      const [inTitle, inHeading, inText] = [title, heading, text].map(turkish.words);
      return { address, title, heading, text, inTitle, inHeading, inText };
    });
    const all = new Set(sections.flatMap((s) => [...s.inHeading, ...s.inText].map(({ word }) => word)));
    vocabulary = Array.from(all, (word) => [word, turkish.stems(word)]);
    usualLength = sections.reduce((sum, s) => sum + s.inText.length, 1) / sections.length;
  }

  // How well each word of the course answers a typed one, from 0 to 1. The last may be half typed.
  function likeness(typed, isLast) {
    const roots = [...turkish.stems(typed)].filter((root) => root.length >= SHORTEST_STEM);
    const weights = new Map();
    for (const [word, stems] of vocabulary) {
      const shared = Math.max(0, ...roots.filter((root) => stems.has(root)).map((root) => root.length));
      const weight = Math.max(
        word === typed ? 1 : 0,
        stems.has(typed) ? 0.9 : 0,
        shared && 0.4 + (0.4 * shared) / typed.length,
        isLast && typed.length > 1 && word.startsWith(typed) ? 0.5 : 0,
        roots.some((root) => root.length >= LONG_STEM && word.startsWith(root)) ? 0.3 : 0,
      );
      if (weight) weights.set(word, weight);
    }
    return weights;
  }

  const weightsIn = (words, term) => words.map(({ word }) => term.get(word) ?? 0).filter(Boolean);
  const best = (weights) => weights.reduce((a, b) => Math.max(a, b), 0);

  // Repeats count for less and less, and a heading that is little but the word counts most.
  function termScore(section, term) {
    const inText = weightsIn(section.inText, term);
    const damping = 1 + section.inText.length / usualLength;
    const inHeading = best(weightsIn(section.inHeading, term)) * (1 + 1 / (section.inHeading.length || 1));
    const inTitle = best(weightsIn(section.inTitle, term));
    return (2 * best(inText) * inText.length) / (inText.length + damping) + 1.5 * inHeading + 0.6 * inTitle;
  }

  const phraseAt = (words, terms) =>
    words.findIndex((_, at) => terms.every((term, nth) => term.has(words[at + nth]?.word)));

  return (query) => {
    if (!sections) prepare();
    const terms = turkish.words(query).map(({ word }, nth, all) => likeness(word, nth === all.length - 1));
    const isHit = ({ word }) => terms.some((term) => term.has(word));
    const scores = terms.map((term) => sections.map((section) => termScore(section, term)));
    const rarity = scores.map((all) => Math.log(1 + sections.length / all.filter(Boolean).length));
    return sections
      .flatMap((section, place) => {
        const hits = section.inText.filter(isHit);
        const headingHits = section.inHeading.filter(isHit);
        if (!(hits.length || headingHits.length) || !scores.every((all) => all[place])) return [];
        const phrase = section.inText[phraseAt(section.inText, terms)];
        const isPhrase = phrase || phraseAt(section.inHeading, terms) >= 0;
        const sum = scores.reduce((total, all, nth) => total + all[place] * rarity[nth], 0);
        return { ...section, hits, headingHits, first: phrase ?? hits[0], score: isPhrase ? 1.5 * sum : sum };
      })
      .sort((a, b) => b.score - a.score);
  };
})();
