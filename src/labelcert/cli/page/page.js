// Users' text reaches the page through textContent alone.
const KEYS = "1234567890";
const byId = (id) => document.getElementById(id);
let item = null;
let offered = [];

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function say(text, failed = false) {
  byId("notice").textContent = text ?? "";
  byId("notice").classList.toggle("failed", failed);
}

async function step(name, body) {
  if (document.body.classList.contains("busy")) return;
  document.body.classList.add("busy");
  const slow = setTimeout(() => say("Waiting for the warehouse. A build may be running."), 1500);
  try {
    const response = await fetch(name, body && { method: "POST", body: JSON.stringify(body) });
    const state = await response.json();
    if (response.ok) show(state);
    else say(`That did not go through: ${state.error}`, true);
  } catch {
    say("That did not go through. Start `labelcert label` again, and open its new address.", true);
  } finally {
    clearTimeout(slow);
    document.body.classList.remove("busy");
  }
}

function answer(label) {
  if (item) step("answer", { task: item.task, item_id: item.item_id, label });
}

function show(state) {
  item = state.item;
  document.activeElement.blur(); // or Space, pressed to scroll, would press the last clicked button again
  byId("annotator").textContent = state.annotator;
  byId("count").textContent = `${state.saved} saved, ${state.left} left`;
  Object.assign(byId("progress"), { max: state.saved + state.left || 1, value: state.saved });
  byId("item").hidden = byId("skip").disabled = !item;
  byId("done").hidden = Boolean(item);
  byId("undo").disabled = !state.saved;
  byId("search").hidden = !item || item.labels.length <= KEYS.length;
  byId("search").value = "";
  if (item) {
    byId("name").textContent = `Item ${item.item_id}` + (item.task === "default" ? "" : `, task ${item.task}`);
    byId("fields").replaceChildren(...item.fields.flatMap(([name, text]) => [element("dt", name), element("dd", text)]));
    document.querySelector("main").scrollTop = 0;
    byId("search").focus();
  }
  showLabels();
  say(state.notice);
}

function showLabels() {
  const typed = byId("search").value.trim().toLowerCase();
  const rank = (label) => (label.toLowerCase() === typed ? 0 : label.toLowerCase().startsWith(typed) ? 1 : 2);
  offered = (item?.labels ?? []).filter((label) => label.toLowerCase().includes(typed)).sort((a, b) => rank(a) - rank(b));
  const buttons = offered.map((label, index) => {
    const button = element("button", label);
    if (byId("search").hidden) button.prepend(element("kbd", KEYS[index]), " ");
    button.classList.toggle("first", Boolean(typed) && index === 0);
    button.onclick = (event) => event.detail < 2 && answer(label); // a double click must not answer the next item
    return button;
  });
  byId("labels").replaceChildren(...buttons);
}

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (event.target === byId("search")) {
    if (key === "enter" && event.target.value.trim() && offered.length) answer(offered[0]);
    if (key === "escape") event.target.blur();
    return;
  }
  if (key === "s") answer(null);
  else if (key === "u") step("undo", {});
  else if (key === "r") step("state");
  else if (byId("search").hidden && offered[KEYS.indexOf(key)] !== undefined) answer(offered[KEYS.indexOf(key)]);
});
byId("search").oninput = showLabels;
byId("skip").onclick = (event) => event.detail < 2 && answer(null);
byId("undo").onclick = () => step("undo", {});
step("state");
