"use strict";

const byId = (id) => document.getElementById(id);
const { key, command, spots } = JSON.parse(byId("data").textContent);
const STORE = `crosswise-review-${key}`;
const REACH = 4; // characters beyond a spot that the cursor can go

// Offsets count code points, as in Python. Gap i lies before character i.
for (const spot of spots) spot.characters = [...spot.text];

// An answer is {cuts, start, end}: the person vouches for the words from start to end. A spot has one from
// the moment it is changed or accepted. Past the last spot comes the closing screen.
let work = { at: 0, answers: {} };
let cursor = 0;
let isKept = true;
let isSaved = true;
const earlier = [];

function load() {
  try {
    work = JSON.parse(localStorage.getItem(STORE)) ?? work;
  } catch {
    isKept = false;
  }
}

function store() {
  try {
    localStorage.setItem(STORE, JSON.stringify(work));
  } catch {
    isKept = false;
  }
}

function current() {
  const { cuts, start, end } = work.answers[work.at] ?? spots[work.at];
  return { cuts, start, end };
}

function isOpen(spot, gap) {
  return gap > 0 && gap < spot.characters.length && !spot.fixed.includes(gap);
}

function openGaps(spot, from, to) {
  return Array.from({ length: to - from + 1 }, (_, n) => from + n).filter((gap) => isOpen(spot, gap));
}

const numberedGaps = (spot) => openGaps(spot, spot.start, spot.end).slice(0, 9);
const isChanged = (number) => String(work.answers[number]?.cuts ?? spots[number].cuts) !== String(spots[number].cuts);

function goTo(at) {
  work.at = Math.max(0, Math.min(at, spots.length));
  const spot = spots[work.at];
  if (spot) cursor = openGaps(spot, spot.start + 1, spot.end)[0] ?? spot.start;
}

function setAnswer(answer) {
  earlier.push({ at: work.at, cursor, answer: work.answers[work.at] });
  replaceAnswer(answer);
}

function replaceAnswer(answer) {
  if (answer) work.answers[work.at] = answer;
  else delete work.answers[work.at];
  isSaved = false;
}

function toggle(gap) {
  if (gap === undefined || !isOpen(spots[work.at], gap)) return;
  const { cuts, start, end } = current();
  const next = cuts.includes(gap) ? cuts.filter((at) => at !== gap) : [...cuts, gap].sort((a, b) => a - b);
  cursor = gap;
  // A change outside the spot takes in the words on both sides of it.
  setAnswer({
    cuts: next,
    start: next.findLast((at) => at <= Math.min(start, gap - 1)),
    end: next.find((at) => at >= Math.max(end, gap + 1)),
  });
}

function moveCursor(step) {
  const { start, end } = current();
  const gaps = openGaps(spots[work.at], start - REACH, end + REACH);
  cursor = gaps[gaps.indexOf(cursor) + step] ?? cursor;
}

function accept() {
  if (work.at === spots.length) return save();
  setAnswer(current());
  goTo(work.at + 1);
}

function undo() {
  const step = earlier.pop();
  if (!step) return;
  goTo(step.at);
  replaceAnswer(step.answer);
  cursor = step.cursor;
}

function correction([number, { cuts, start, end }]) {
  const { text, characters, era, standard } = spots[number];
  const edges = cuts.filter((at) => start <= at && at <= end);
  const tokens = edges
    .slice(1)
    .map((to, n) => ({ word: characters.slice(edges[n], to).join(""), start: edges[n], end: to }))
    .filter(({ word }) => word.trim());
  return JSON.stringify({ text, tokens, era, standard }) + "\n";
}

function save() {
  const lines = Object.entries(work.answers).map(correction);
  if (!lines.length) return;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  link.download = "corrections.jsonl";
  link.click();
  isSaved = true;
}

function element(name, text, classes = {}) {
  const made = document.createElement(name);
  made.textContent = text;
  for (const [own, wanted] of Object.entries(classes)) made.classList.toggle(own, wanted);
  return made;
}

function gapElement(spot, { cuts, start, end }, gap) {
  const [cut, open] = [cuts.includes(gap), isOpen(spot, gap)];
  const looked = !cut && start < gap && gap < end;
  const made = element("span", "", { gap: true, cut, open, looked, cursor: gap === cursor });
  const number = numberedGaps(spot).indexOf(gap) + 1;
  if (number) made.append(element("i", number));
  made.dataset.gap = gap;
  return made;
}

function drawLine(spot, answer) {
  const { cuts, start, end } = answer;
  const parts = { before: [], focus: [], after: [] };
  spot.characters.forEach((character, at) => {
    const part = parts[at < spot.start ? "before" : at < spot.end ? "focus" : "after"];
    // What the rules join, such as a letter and its accent, is drawn as one.
    if (part.length && !cuts.includes(at) && !isOpen(spot, at)) part.at(-1).append(character);
    else {
      const classes = { looked: start <= at && at < end, first: cuts.includes(at) };
      part.push(gapElement(spot, answer, at), element("span", character, classes));
    }
    part.at(-1).classList.toggle("last", cuts.includes(at + 1));
  });
  for (const [id, children] of Object.entries(parts)) byId(id).replaceChildren(...children);
  byId("line").classList.toggle("changed", isChanged(work.at));
}

function drawSpot(spot) {
  const answer = current();
  const slice = (from, to) => spot.characters.slice(from, to).join("");
  drawLine(spot, answer);
  const marked = element("mark", slice(answer.start, answer.end));
  byId("passage").replaceChildren(slice(0, answer.start), marked, slice(answer.end));
  byId("number").textContent = `Spot ${work.at + 1} of ${spots.length}`;
  byId("state").textContent = isChanged(work.at) ? "· corrected" : work.answers[work.at] ? "· accepted" : "";
  const alike = spot.alike > 1 ? [`in doubt ${spot.alike} times`] : [];
  byId("about").textContent = [spot.place, spot.era, ...alike].join(" · ");
}

function draw() {
  const spot = spots[work.at];
  const done = Object.keys(work.answers);
  const tally = `${done.length} of ${spots.length} checked, ${done.filter(isChanged).length} corrected`;
  byId("tally").textContent = byId("summary").textContent = tally;
  Object.assign(byId("progress"), { max: spots.length, value: done.length });
  byId("accept-label").textContent = spot ? "Accept" : "Save";
  byId("spot").hidden = byId("skip").disabled = !spot;
  byId("end").hidden = Boolean(spot);
  byId("warning").hidden = isKept;
  byId("save").disabled = !done.length;
  byId("undo").disabled = !earlier.length;
  byId("back").disabled = !work.at;
  if (spot) drawSpot(spot);
}

function perform(action) {
  action();
  store();
  draw();
}

const onSpot = (action) => () => work.at < spots.length && action();
const back = () => goTo(work.at - 1);
const skip = () => goTo(work.at + 1);
const firstUnchecked = () => goTo([...spots.keys()].find((number) => !work.answers[number]) ?? spots.length);
const KEYS = {
  Enter: accept,
  " ": onSpot(() => toggle(cursor)),
  ArrowLeft: onSpot(() => moveCursor(-1)),
  ArrowRight: onSpot(() => moveCursor(1)),
  ArrowUp: back,
  ArrowDown: skip,
  Home: firstUnchecked,
  Delete: onSpot(() => setAnswer(undefined)),
  Backspace: onSpot(() => setAnswer(undefined)),
  z: undo,
  s: save,
};
for (let n = 1; n <= 9; n++) KEYS[n] = onSpot(() => toggle(numberedGaps(spots[work.at])[n - 1]));

document.addEventListener("keydown", (event) => {
  // An input method hides the letter, but not which key was pressed.
  const typed = event.key === "Process" ? event.code.replace(/^(Key|Digit)/, "") : event.key;
  const name = typed.length === 1 ? typed.toLowerCase() : typed;
  const isBrowsers = event.altKey || ((event.ctrlKey || event.metaKey) && name !== "z" && name !== "s");
  const isButtons = event.target.matches("button") && (name === "Enter" || name === " ");
  if (!KEYS[name] || isBrowsers || isButtons) return;
  event.preventDefault();
  // A key that is held down must not accept spots that nobody saw.
  if (!event.repeat || name.startsWith("Arrow") || name === "z") perform(KEYS[name]);
});
for (const [id, action] of Object.entries({ save, back, undo, skip, accept })) {
  byId(id).addEventListener("click", () => perform(action));
  byId(id).addEventListener("mousedown", (event) => event.preventDefault()); // Enter must still accept
}
byId("line").addEventListener("click", ({ target }) => {
  const gap = target.closest(".gap");
  if (gap) perform(() => toggle(Number(gap.dataset.gap)));
});
// The same page in another tab.
addEventListener("storage", (event) => {
  if (event.key !== STORE) return;
  load();
  goTo(work.at);
  draw();
});
addEventListener("beforeunload", (event) => {
  if (!isKept && !isSaved) event.preventDefault();
});

byId("command").textContent = command;
load();
perform(() => goTo(work.at));
