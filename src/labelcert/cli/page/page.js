// What keys and clicks do.
import { answer, canAnswer, desk, goOn, lastAnswer, rest, takeBack, unsaved } from "./desk.js";
import { noteAnswer } from "./pace.js";
import { meant } from "./search.js";
import { byId, draw, enlarge, filterLabels, say, search, shown } from "./view.js";

const PAUSE = 400; // milliseconds without a key that end a word
const UNREAD = 250; // nobody has read an item this soon, so a key then was meant for the one before
const SCROLLS = { arrowdown: 0.15, arrowup: -0.15, pagedown: 0.85, pageup: -0.85, " ": 0.85 }; // shares of the view
let word = null; // the keys since the last pause, where they did not go to the search box

const isReady = () => canAnswer() && performance.now() - shown.since > UNREAD;

function give(label) {
  if (isReady()) {
    noteAnswer(performance.now() - shown.since);
    answer(label);
  } else if (shown.item) say("That saved nothing. Give the answer again.", true);
}

function undo(given) {
  if (given) takeBack(given);
  else say("There is no answer to take back.");
}

// A letter acts only if it stands alone, so that the S of a typed "spam" skips nothing.
function extendWord(key) {
  clearTimeout(word?.timer);
  word ??= { text: "", seen: isReady() ? shown.item : null, given: lastAnswer() };
  word.text += key;
  word.timer = setTimeout(endWord, PAUSE);
}

function endWord() {
  const { text, seen, given } = word;
  word = null;
  if (search.hidden && /^\d*u+\d*$/.test(text)) undo(given);
  else if (search.hidden && text === "r") goOn();
  else if (search.hidden && text === "s" && seen && seen === shown.item) give(null);
  else if (shown.item) {
    const hint = search.hidden ? "Press one of the keys that are shown" : "Type the label again";
    say(`“${text}” saved nothing. ${hint}.`, true);
  }
}

function submitSearch() {
  const label = meant(shown.item.labels, search.value);
  if (label !== undefined) give(label);
  else if (search.value.trim()) say(`“${search.value.trim()}” is not just one label. Type more, or click a label.`, true);
}

function scrolled(event, key) {
  const isSpaceTaken = key === " " && (word || search.value || event.target.tagName === "BUTTON");
  if (!Object.hasOwn(SCROLLS, key) || isSpaceTaken || !shown.item) return false;
  event.preventDefault();
  byId("item").scrollBy(0, SCROLLS[key] * byId("item").clientHeight * (event.shiftKey ? -1 : 1));
  return true;
}

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.isComposing) return;
  rest(); // no build starts while someone is taking an answer back
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (key === "z" && !event.altKey && !event.shiftKey && !search.value) {
      event.preventDefault();
      if (!event.repeat) undo(lastAnswer());
    }
    return;
  }
  if (key === "escape") enlarge(null);
  if (scrolled(event, key)) return;
  const isText = key.length === 1 && (key !== " " || Boolean(word));
  if (!search.hidden && isReady() && !word) {
    if (isText) search.focus();
    if (key === "enter" && !event.repeat && event.target.tagName !== "BUTTON") submitSearch();
  } else if (isReady() && !word && shown.item.keys.includes(key)) {
    event.preventDefault(); // or the digit would land in the next question's search box
    if (!event.repeat) give(shown.item.labels[shown.item.keys.indexOf(key)]);
  } else if (isText) {
    // What is typed as an item appears was not meant for it, and nor is the rest of that word.
    event.preventDefault();
    extendWord(key);
  }
});

function onClick(id, action) {
  byId(id).onclick = (event) => {
    const button = event.target.closest("button");
    if (button && event.detail < 2) action(button); // a double click must not act twice
  };
}

onClick("labels", (button) => give(button.value));
onClick("skip", () => give(null));
onClick("undo", () => undo(lastAnswer()));
onClick("again", goOn);
onClick("problem-button", () => {
  if (desk.error) return goOn();
  desk.refused = [];
  draw();
});
byId("fields").onclick = ({ target }) => enlarge(target.matches("img:not(.enlarged)") ? target : null);
search.oninput = filterLabels;
window.addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());
desk.onChange = draw;
goOn();
