// How many items the page should hold, so that its person does not run out of them during a save.
const REMEMBERED = 5;
const STEPS_AHEAD = 3; // one step to send an answer, one to bring its successor, and one to spare
const answers = []; // milliseconds, the latest last
const steps = [];

function note(times, milliseconds) {
  if (times.push(milliseconds) > REMEMBERED) times.shift();
}

const median = (times) => [...times].sort((one, other) => one - other)[times.length >> 1];

export const noteAnswer = (milliseconds) => note(answers, milliseconds);
export const noteStep = (milliseconds) => note(steps, milliseconds);
export const wantedItems = () => Math.ceil((STEPS_AHEAD * median(steps)) / median(answers)) || 0;
