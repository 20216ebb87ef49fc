// Users' text reaches the page through textContent alone.
const SKIP = "(skip)";
const PAUSE = 400; // milliseconds without a key that end a word
const byId = (id) => document.getElementById(id);
const search = byId("search");
let item = null;
let last = null; // the last answer, from the moment that it is sent
let running = null; // the name of the step that is under way
let regretted = null; // an answer to take back once that step has ended
let word = null; // the keys since the last pause, where they did not go to the search box

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function say(text, failed = false) {
  byId("notice").textContent = text ?? "";
  byId("notice").classList.toggle("failed", failed);
}

async function step(name, body) {
  if (running) return;
  running = name;
  document.body.classList.add("busy");
  const slow = setTimeout(() => say("Waiting for the warehouse. A build may be running."), 1500);
  const before = last;
  if (name === "answer") last = body;
  let wentThrough = false;
  try {
    const response = await fetch(name, body && { method: "POST", body: JSON.stringify(body) });
    const state = await response.json();
    wentThrough = response.ok;
    if (wentThrough) show(state);
    else say(`That did not go through: ${state.error}`, true);
  } catch {
    say("That did not go through. Start `labelcert label` again, and open its new address.", true);
  }
  clearTimeout(slow);
  document.body.classList.remove("busy");
  const next = regretted;
  running = regretted = null;
  if (!wentThrough) last = before;
  else if (next) takeBack(next);
}

function answer(label) {
  if (item) step("answer", { task: item.task, item_id: item.item_id, label });
}

// The server removes this answer or none, however often it is asked.
function takeBack(given) {
  if (!given) say("There is no answer to take back.");
  else if (!running) step("undo", given);
  else if (running !== "undo") regretted = given;
}

function show(state) {
  ({ item, last } = state);
  document.activeElement.blur(); // or Space, pressed to scroll, would press the last clicked button again
  byId("annotator").textContent = state.annotator;
  byId("count").textContent = `${state.saved} saved, ${state.left} left`;
  Object.assign(byId("progress"), { max: state.saved + state.left || 1, value: state.saved });
  byId("item").hidden = byId("skip").disabled = !item;
  byId("done").hidden = Boolean(item);
  byId("last").textContent = last ? `Last saved: ${last.name}.` : "";
  byId("question").textContent = item?.question ?? "";
  search.hidden = !item || Boolean(item.keys);
  search.value = "";
  byId("skip-key").hidden = !search.hidden;
  byId("undo-key").textContent = search.hidden ? "U" : "Ctrl Z";
  if (item) {
    byId("name").textContent = `Item ${item.item_id}` + (item.task === "default" ? "" : `, task ${item.task}`);
    byId("fields").replaceChildren(...item.fields.flatMap(([name, text]) => [element("dt", name), element("dd", text)]));
    document.querySelector("main").scrollTop = 0;
    search.focus();
  }
  showLabels();
  say(state.notice);
}

function typed() {
  return search.value.trim().toLowerCase();
}

function matches() {
  return (item?.labels ?? []).filter((label) => label.toLowerCase().includes(typed()));
}

// The label that the typed text can only mean, null for a skip, or undefined. Part of a number means no other number.
function meant() {
  const text = typed();
  if (!text) return undefined;
  const isNumber = !Number.isNaN(Number(text));
  const exact =
    item.labels.find((label) => label.toLowerCase() === text) ??
    item.labels.find((label) => isNumber && Number(label) === Number(text));
  if (exact !== undefined) return exact;
  const found = matches();
  if (text === SKIP || (`(${text})` === SKIP && !found.length)) return null;
  const hasNumber = (label) => label.match(/[-+]?\d+(\.\d+)?/g)?.includes(text);
  return found.length === 1 && (!isNumber || hasNumber(found[0])) ? found[0] : undefined;
}

function showLabels() {
  const chosen = meant();
  const buttons = matches().map((label) => {
    const button = element("button", label);
    const index = item.labels.indexOf(label);
    if (item.keys) button.prepend(element("kbd", item.keys[index]), " ");
    if (item.descriptions[index]) button.append(element("small", item.descriptions[index]));
    button.classList.toggle("meant", label === chosen);
    onClick(button, () => answer(label));
    return button;
  });
  byId("labels").replaceChildren(...buttons);
}

function onClick(button, action) {
  button.onclick = (event) => event.detail < 2 && action(); // a double click must not act twice
}

// A letter acts only if it stands alone, so that the S of a typed "spam" skips nothing.
function extendWord(key) {
  clearTimeout(word?.timer);
  word ??= { text: "", seen: running ? null : item, given: last };
  word.text += key;
  word.timer = setTimeout(endWord, PAUSE);
}

function endWord() {
  const { text, seen, given } = word;
  word = null;
  if (search.hidden && /^\d*u+\d*$/.test(text)) takeBack(given);
  else if (search.hidden && text === "r") step("state");
  else if (search.hidden && text === "s" && seen && seen === item) answer(null);
  else if (item) {
    const hint = search.hidden ? "Press one of the keys that are shown" : "Type the label again";
    say(`“${text}” saved nothing. ${hint}.`, true);
  }
}

function submitSearch() {
  if (meant() !== undefined) answer(meant());
  else if (typed()) say(`“${typed()}” is not just one label. Type more, or click a label.`, true);
}

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.isComposing) return;
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (key === "z" && !event.altKey && !event.shiftKey && (running || !search.value)) {
      event.preventDefault();
      if (!event.repeat) takeBack(last);
    }
    return;
  }
  const isText = key.length === 1 && (key !== " " || Boolean(word));
  if (!search.hidden && !running && !word) {
    if (isText) search.focus();
    if (key === "enter" && !event.repeat && event.target.tagName !== "BUTTON") submitSearch();
  } else if (!running && !word && item?.keys.includes(key)) {
    if (!event.repeat) answer(item.labels[item.keys.indexOf(key)]);
  } else if (isText) {
    // What is typed during a save was not meant for the next item, and nor is the rest of that word.
    event.preventDefault();
    extendWord(key);
  }
});
search.oninput = showLabels;
onClick(byId("skip"), () => answer(null));
onClick(byId("undo"), () => takeBack(last));
step("state");
