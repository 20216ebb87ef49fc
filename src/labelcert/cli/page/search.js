// Which labels a typed text can mean.
const SKIP = "(skip)";
const isNumber = (text) => !Number.isNaN(Number(text));

const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase(); // no accents
const spaced = (text) => text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "); // the words of camelCase
const wordsOf = (text) => plain(text).split(/\s+/).filter(Boolean);

// The labels that hold every typed word, in any order.
export function matches(labels, typed) {
  const words = wordsOf(typed);
  return labels.filter((label) => words.every((word) => plain(label).includes(word)));
}

// The label that the text can only mean, null for a skip, or undefined.
export function meant(labels, typed) {
  const text = typed.trim().toLowerCase();
  if (!text) return undefined;
  const exact =
    labels.find((label) => label.toLowerCase() === text) ??
    labels.find((label) => isNumber(text) && Number(label) === Number(text));
  if (exact !== undefined) return exact;
  const found = matches(labels, text);
  if (text === SKIP || (`(${text})` === SKIP && !found.length)) return null;
  return found.length === 1 && wordsOf(text).every((word) => standsIn(found[0], word)) ? found[0] : undefined;
}

// "1" does not mean "10", nor "safe" "unsafe". Scripts without case, which may have no spaces, match anywhere.
function standsIn(label, word) {
  if (isNumber(word)) return (label.match(/[-+]?\d+(\.\d+)?/g) ?? []).includes(word);
  const beginsWord = (text) => text.split(word).slice(0, -1).some((before) => !/\p{Ll}$/u.test(before));
  return [label, spaced(label)].map(plain).some(beginsWord);
}
