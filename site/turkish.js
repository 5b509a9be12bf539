// Turkish words for the search: folding, suffixes and softened consonants.
window.turkish = (() => {
  const WORD = /([\p{L}\p{M}\p{N}]+(?:[.,]\p{N}+)*)(?:['’]\p{L}+)?/gu;

  // Lower case without Turkish letters, as typed on an English keyboard.
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i");

  // A suffix after an apostrophe is no part of the word.
  const words = (text) =>
    Array.from(text.matchAll(WORD), (match) => ({
      word: fold(match[1]),
      start: match.index,
      end: match.index + match[1].length,
    }));

  // A stands for a or e, I for a narrow vowel, D for d or t; V and C are the vowel or consonant before.
  const SOUNDS = { A: "[ae]", I: "[iu]", D: "[dt]", V: "[aeiou]", C: "[^aeiou]" };
  const patterns = (suffixes) =>
    suffixes.split(" ").map((suffix) => {
      const pattern = suffix.replace(/^(.*)\+(.*)$/, "^(.+$1)($2)$$");
      return new RegExp(pattern.replace(/[AIDVC]/g, (sound) => SOUNDS[sound]));
    });

  // From the end of a word inwards: copula, -ki, case, possessor, plural, verb forms.
  const SLOTS = [
    ".+DIr V+yDI V+ysA ...C+DI ...C+sA",
    "DA+ki(?:lAr)?(?:n?[ia]n?|n?DAn?)? In+ki",
    ".+DA .+DAn V+yI V+yA V+nIn V+ylA I+nI I+nA I+ndAn? C+I C+A C+In C+lA",
    "V+sI C+I V+[mn]Iz C+I[mn]Iz",
    ".+lAr",
    "..+mAk? ..+mIs .C+Iyor ..+y?AcA[kg] ..+y?ArAk ..+DI[kg]",
  ].map(patterns);
  const HARD = { b: "p", d: "t", g: "k" };

  // Before a vowel a stem may have softened (eşiği) or lost a vowel (metni), or both (kaybı).
  function restored(stem) {
    const hard = stem.replace(/[bdg]$/, (soft) => HARD[soft]);
    const filled = (form) => ["i", "u"].map((v) => form.replace(/([^aeiou])([^aeiou])$/, `$1${v}$2`));
    return [stem, hard, ...filled(stem), ...filled(hard)];
  }

  // Everything that a folded word could be an inflection of, itself included.
  function stems(word) {
    const found = new Set([word]);
    for (const slot of SLOTS) {
      for (const form of [...found]) {
        for (const pattern of slot) {
          const [, stem, suffix] = pattern.exec(form) ?? [];
          if (!stem) continue;
          for (const bare of /^[aeiou]/.test(suffix) ? restored(stem) : [stem]) found.add(bare);
        }
      }
    }
    return found;
  }

  return { words, stems };
})();
