// Draws the desk. Users' text reaches the page through textContent alone.
import { canAnswer, desk, isWaitingFor, sameQuestion, takingBack, unsaved } from "./desk.js";
import { matches, meant } from "./search.js";

export const byId = (id) => document.getElementById(id);
export const search = byId("search");
export const shown = { item: undefined, since: 0 };
const panes = [byId("item"), byId("labels")];
let drawnFields = new Map(); // of the items in hand, so that their images load ahead
let drawnLabels = null;
let notice = {};

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Text that is set again is read out again, and loses the reader's selection.
function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function say(text, failed = false) {
  notice = { text, failed };
  drawNotice();
}

export function draw(text) {
  const { state, hand } = desk;
  const [item] = hand;
  drawnFields = new Map(hand.map(fieldsKey).map((key, at) => [key, drawnFields.get(key) ?? fieldsOf(hand[at])]));
  byId("item").hidden = byId("choice").hidden = byId("skip").disabled = !item;
  byId("pause").hidden = Boolean(item);
  if (item !== shown.item) drawItem(item);
  if (!item) drawPause();
  if (state) {
    write("annotator", state.annotator);
    write("count", `${state.saved} saved, ${state.left} left`);
    Object.assign(byId("progress"), { max: state.saved + state.left || 1, value: state.saved });
  }
  write("last", latestChange());
  document.body.classList.toggle("busy", !canAnswer());
  if (text) notice = { text };
  drawNotice();
  drawProblem();
}

function latestChange() {
  const [latest, ...earlier] = unsaved().reverse();
  const waiting = latest && latest.name + (earlier.length ? `, and ${earlier.length} more` : "");
  if (waiting && desk.error) return `Not saved: ${waiting}.`;
  if (takingBack() && !desk.error) return `Taking back ${takingBack().name}…`;
  if (waiting) return `Saving ${waiting}…`;
  return desk.state?.last ? `Last saved: ${desk.state.last.name}.` : "";
}

function drawNotice() {
  const isHeldUp = desk.isSlow && !canAnswer() && !isWaitingFor("build");
  const slow = isHeldUp && "Waiting for the warehouse. A build may be running.";
  write("notice", notice.text || slow || (shown.item && desk.state.remark) || "");
  byId("notice").classList.toggle("failed", Boolean(notice.failed));
}

function drawProblem() {
  const names = unsaved().map(({ name }) => name);
  const lost = names.length === 1 ? "1 answer is" : `${names.length} answers are`;
  const failure = names.length
    ? [`${lost} not saved yet.`, desk.error, `Waiting: ${names.join("; ")}.`]
    : ["That did not go through.", desk.error];
  const lines = [...(desk.error ? failure : []), ...desk.refused];
  byId("problem").hidden = !lines.length;
  write("problem-text", lines.join("\n"));
  write("problem-button", desk.error ? "Try again" : "OK");
}

function drawPause() {
  const isBuilding = isWaitingFor("build") && !desk.error;
  const doing = unsaved().length ? "Saving your answers…" : "Reading the queue…";
  const loading = { title: desk.error ? "Waiting to try again" : doing, lines: [] };
  const building = { title: "Building the next round…", lines: ["Your answers are saved. It will load by itself."] };
  const { kind, title, lines } = isBuilding ? building : (!unsaved().length && desk.state?.pause) || loading;
  write("pause-title", title);
  write("pause-lines", lines.join("\n"));
  byId("again").hidden = !["done", "failed"].includes(kind);
  write("again-text", kind === "failed" ? "Build again" : "Look again");
}

function fieldsKey(item) {
  return JSON.stringify([item.item_id, item.fields]);
}

function fieldsOf(item) {
  return item.fields.flatMap(({ name, text, image, problem }) => {
    const value = element("dd", text ?? problem ?? "", problem && "failed");
    if (image) {
      const onerror = () => value.replaceChildren(element("span", "This image could not be loaded.", "failed"));
      value.append(Object.assign(new Image(), { alt: name, onerror, src: image }));
    }
    return [element("dt", name), value];
  });
}

function drawItem(item) {
  const before = shown.item;
  Object.assign(shown, { item, since: performance.now() });
  if (!sameQuestion(item, before)) notice = {};
  document.activeElement.blur(); // or Space, pressed to scroll, would press the last clicked button again
  enlarge(null);
  search.hidden = !item || Boolean(item.keys);
  search.value = "";
  byId("skip-key").hidden = !search.hidden;
  write("undo-key", search.hidden ? "U" : "Ctrl Z");
  if (!item) return;
  const [number, questions] = item.place;
  write("name", `Item ${item.item_id}`);
  write("question", item.question);
  const place = [questions > 1 && `Question ${number} of ${questions} on this item`, item.task !== "default" && item.task];
  write("place", place.filter(Boolean).join(" · "));
  byId("choice").classList.toggle("later", number % 2 === 0);
  if (!before || fieldsKey(before) !== fieldsKey(item)) {
    byId("fields").replaceChildren(...drawnFields.get(fieldsKey(item)));
    byId("item").scrollTop = 0;
  }
  drawLabels(item);
  if (matchMedia("(pointer: coarse)").matches) return; // a phone's keyboard would cover the item
  search.focus();
}

function drawLabels({ labels, descriptions, keys }) {
  const key = JSON.stringify([labels, descriptions]);
  if (key !== drawnLabels) {
    drawnLabels = key;
    const buttons = labels.map((label, at) => {
      const button = Object.assign(element("button", label), { value: label });
      if (keys) button.prepend(element("kbd", keys[at]), " ");
      if (descriptions[at]) button.append(element("small", descriptions[at]));
      return button;
    });
    byId("labels").replaceChildren(...buttons);
    byId("labels").classList.toggle("listed", descriptions.some(Boolean));
    byId("labels").scrollTop = 0;
  }
  filterLabels();
}

export function filterLabels() {
  const chosen = meant(shown.item.labels, search.value);
  const found = new Set([chosen, ...matches(shown.item.labels, search.value)]);
  for (const button of byId("labels").children) {
    button.hidden = !found.has(button.value);
    button.classList.toggle("meant", button.value === chosen);
  }
  markOverflow();
}

// Let this image fill the window, or none.
export function enlarge(image) {
  for (const each of byId("fields").querySelectorAll("img")) each.classList.toggle("enlarged", each === image);
}

// Phones and some desktops hide their scroll bars, and an answer to half an item is a wrong answer.
function markOverflow() {
  for (const pane of panes) {
    const hidden = pane.scrollHeight - pane.clientHeight - pane.scrollTop;
    pane.classList.toggle("has-more", hidden > parseFloat(getComputedStyle(pane).paddingBottom) + 1);
  }
}

const resizes = new ResizeObserver(markOverflow);
for (const part of [...panes, byId("fields")]) resizes.observe(part);
for (const pane of panes) pane.onscroll = markOverflow;
