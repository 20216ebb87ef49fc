// The items in hand, and the steps that the server has not confirmed. An answer leaves `steps` only once it is saved.
import { noteStep, wantedItems } from "./pace.js";

const MAX_BATCH = 50;
const RETRY = 5000; // milliseconds, like the rest
const SLOW = 1500;
const GRACE = 3000; // to take back a round's last answer, or between two looks at a colleague's round
const STOPPED = "The page cannot reach `labelcert label`. If that has stopped, start it again, and open its new address.";

export const desk = {
  state: null, // the server's last reply
  hand: [], // its first is on the screen
  steps: [], // each has a `name`, and may have an `answer`
  error: null, // why the first step failed
  refused: [], // what the server did not save, until the person has seen that
  isSlow: false,
  onChange: () => {},
};
let isRunning = false;
let timer = null;

export const sameQuestion = (one, other) => one?.task === other?.task && one?.item_id === other?.item_id;
export const unsaved = () => desk.steps.filter(({ name }) => name === "answer").map(({ answer }) => answer);
export const takingBack = () => desk.steps.find(({ name }) => name === "undo")?.answer;
export const lastAnswer = () => unsaved().at(-1) ?? desk.state?.last;
export const isWaitingFor = (step) => desk.steps.some(({ name }) => name === step);
export const canAnswer = () => desk.hand.length > 0 && !desk.error && desk.steps.length === unsaved().length;

export function answer(label) {
  const { task, item_id } = desk.hand.shift();
  const given = label === null ? "a skip" : `“${label}”`;
  const name = `${given} for item ${item_id}` + (task === "default" ? "" : `, task ${task}`);
  add({ name: "answer", answer: { task, item_id, label, name } });
}

// The server removes this answer or none, however often it is asked.
export function takeBack(answer) {
  if (!isWaitingFor("undo")) add({ name: "undo", answer });
}

export function goOn() {
  if (desk.steps.length) run();
  else add({ name: ["build", "failed"].includes(desk.state?.pause?.kind) ? "build" : "state" });
}

// Start the wait for whatever the page does by itself.
export function rest() {
  clearTimeout(timer);
  if (isRunning) return;
  if (desk.error) timer = setTimeout(run, RETRY);
  else if (!desk.hand.length && ["build", "wait"].includes(desk.state?.pause?.kind)) timer = setTimeout(goOn, GRACE);
}

function add(step) {
  desk.steps.push(step);
  desk.onChange();
  run();
}

async function run() {
  if (isRunning || !desk.steps.length) return;
  isRunning = true;
  clearTimeout(timer);
  const [{ name }] = desk.steps;
  const other = desk.steps.findIndex((step, at) => at === MAX_BATCH || step.name !== "answer");
  const sent = desk.steps.slice(0, other < 0 ? undefined : other || 1);
  const slow = setTimeout(() => {
    desk.isSlow = true;
    desk.onChange();
  }, SLOW);
  const started = performance.now();
  const reply = await request(name, sent.flatMap((step) => step.answer ?? []));
  clearTimeout(slow);
  isRunning = desk.isSlow = false;
  desk.error = reply.error ?? null;
  if (!desk.error) {
    if (name !== "build") noteStep(performance.now() - started);
    desk.steps.splice(0, sent.length);
    accept(reply, name === "answer" ? desk.hand[0] : undefined);
  }
  desk.onChange(reply.notice);
  if (desk.error || !desk.steps.length) rest();
  else run();
}

async function request(name, answers) {
  try {
    const body = JSON.stringify(answers.map(({ task, item_id, label }) => ({ task, item_id, label })));
    const response = await fetch(`${name}?hand=${wantedItems()}`, { method: "POST", body });
    const reply = await response.json();
    return response.ok ? reply : { error: reply.error || STOPPED };
  } catch {
    return { error: STOPPED };
  }
}

// A save never changes the item that the person is reading.
function accept(state, shown) {
  const passed = [shown, ...unsaved()];
  const others = state.items.filter((item) => !passed.some((each) => sameQuestion(each, item)));
  desk.hand = shown ? [shown, ...others] : others;
  desk.state = state;
  desk.refused.push(...(state.refused ?? []));
}
