// Which labels a typed text can mean.
const SKIP = "(skip)";
const wordsOf = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);
const isNumber = (text) => !Number.isNaN(Number(text));

// The labels that hold every typed word, in any order.
export function matches(labels, typed) {
  const words = wordsOf(typed);
  return labels.filter((label) => words.every((word) => label.toLowerCase().includes(word)));
}

// The label that the text can only mean, null for a skip, or undefined. Part of a number means no other number.
export function meant(labels, typed) {
  const text = typed.trim().toLowerCase();
  if (!text) return undefined;
  const exact =
    labels.find((label) => label.toLowerCase() === text) ??
    labels.find((label) => isNumber(text) && Number(label) === Number(text));
  if (exact !== undefined) return exact;
  const found = matches(labels, text);
  if (text === SKIP || (`(${text})` === SKIP && !found.length)) return null;
  if (found.length !== 1) return undefined;
  const numbers = found[0].match(/[-+]?\d+(\.\d+)?/g) ?? [];
  return wordsOf(text).every((word) => !isNumber(word) || numbers.includes(word)) ? found[0] : undefined;
}
