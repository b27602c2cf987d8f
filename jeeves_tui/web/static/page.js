// The laptop holds all the state. The page asks for it, shows it, and sends photos and taps.

import { bounds, cellAt, drawBoard, isBroken } from "./drawing.js";
import { Outbox } from "./outbox.js";
import { Table } from "./table.js";
import { Viewer } from "./viewer.js";

const POLL = 1000, BUSY_POLL = 200; // ms between looks at the laptop
const PATIENCE = 8000; // ms without an answer, after which it has gone
const GLANCE = 1500; // ms after a move or a new hint: nobody has tried a piece so soon, so a tap was meant for the last
const OURS = { "X-Jeeves": "1" };
const GONE = "The laptop is not answering. Is it awake, on this Wi-Fi, with Jeeves open? If Jeeves was started again, scan its new code.";
const RETAKE = "The phone closed this page while the camera was open. Please take that photo again.";
const OLD_KEY = "Jeeves has a new code. Scan the one on the laptop.";

const $ = (id) => document.getElementById(id);
const show = (id, shown) => $(id).toggleAttribute("hidden", !shown);
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

let state = {}, timer, asked = 0, acting = false, glancing = null;
let refusal = ""; // of the last tap
let unanswered = ""; // what the user is told of a tap that got no answer, until the puzzle or the user moves on

const outbox = new Outbox(() => `${state.wants} ${state.title}`, renderNews, () => {
  glance();
  renderNews();
  poll();
});
const board = new Viewer($("board"), (place) => {
  const cell = state.card?.can.try && cellAt(state.board, place);
  if (cell) act({ do: "pin", cell }, $("board"));
});
const table = new Table($("table"), $("map"), (piece) => act({ do: "choose", piece }, $("table")));

// Talking to the laptop

function request(address, options) {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE);
  return fetch(address, { headers: OURS, signal: giveUp.signal, ...options });
}

// Only the answer to the latest question is shown, since an earlier one can come later.
async function ask(address, options, picked = false, tapped = "") {
  const number = ++asked;
  clearTimeout(timer);
  try {
    const answer = await request(address, options);
    const content = await (answer.ok ? answer.json() : answer.text());
    if (number !== asked) return;
    const first = !("wants" in state), back = !$("gone").hidden;
    say("gone", answer.status === 404 ? OLD_KEY : "");
    if (answer.ok) {
      render(content, picked);
      if (first) outbox.recall();
      else if (back) outbox.resume();
    } else if (answer.status !== 404) refusal = content;
  } catch {
    if (number !== asked) return;
    say("gone", GONE);
    if (tapped) unanswered = `${tapped} did not reach the laptop.`;
  }
  renderNews();
  timer = setTimeout(poll, state.work || outbox.progress ? BUSY_POLL : POLL);
}

function poll() {
  if (!document.hidden && !acting) ask("state");
}

async function act(action, control) {
  if (acting) return;
  const { piece, cell, other } = state.card ?? {};
  acting = true;
  control.setAttribute("aria-busy", "true");
  forgetTroubles();
  const body = JSON.stringify({ piece, cell, other, moves: state.moves, ...action });
  const tapped = control.tagName === "BUTTON" ? `“${control.textContent}”` : "Your tap";
  await ask("act", { method: "POST", body }, ["pin", "pick"].includes(action.do), tapped);
  control.removeAttribute("aria-busy");
  acting = false;
}

function forgetTroubles() {
  refusal = unanswered = "";
  outbox.forgetRefusals();
  renderNews();
}

function send({ target }) {
  noteCamera(false);
  forgetTroubles();
  $("menu").close();
  outbox.add([...target.files], state.most_bytes);
  target.value = "";
}

// Android may close the tab to make room for the camera, and the photo is then lost. Answers whether it was open.
function noteCamera(open) {
  try {
    const was = localStorage.getItem("camera") === location.pathname;
    localStorage.setItem("camera", open ? location.pathname : "");
    return was;
  } catch {
    return false; // the browser stores nothing
  }
}

// Showing the state. Whatever comes from the laptop is set as text, never as markup.

function say(id, text = "") {
  if ($(id).textContent !== text) $(id).textContent = text;
  show(id, text);
}

// `picked` says that the user has just named the cell or neighbour, and so needs no time to take it in.
function render(next, picked) {
  const before = state, changed = (part) => !same(part(before), part(next));
  state = next;
  const { card, warnings = [] } = state;
  say("title", state.title ?? "Jeeves");
  for (const id of ["tally", "prompt", "said"]) say(id, state[id]);
  if (changed(({ warnings }) => warnings)) renderWarnings(warnings, before.warnings ?? []);
  if (changed(({ correction }) => correction)) buttons("correction", state.correction ?? []);
  if (changed(({ offers }) => offers)) buttons("offers", state.offers ?? []);
  if (changed(({ answer }) => answer)) renderAnswer(state.answer);
  if (changed(({ menu }) => menu)) renderMenu(state.menu ?? []);
  if ("wants" in before && changed(({ moves }) => moves)) refusal = unanswered = "";
  if ("wants" in before && state.said && changed(({ said }) => said)) refusal = "";
  if (before.waiting === state.waiting && !state.arriving && changed(({ moves }) => moves)) outbox.forgetRefusals();
  document.body.classList.toggle("bare", !state.board);
  document.body.classList.toggle("finished", Boolean(state.finished));
  for (const [id, shown] of Object.entries({ card, more: card?.can.more, stage: state.board, photos: state.wants })) show(id, shown);
  $("library").multiple = state.wants === "several";
  if (changed(({ card, moves }) => [moves, card?.piece, picked || [card?.cell, card?.other]])) glance();
  if (changed(({ card }) => card?.choices)) renderChoices(card?.choices ?? []);
  if (changed(({ views, view }) => [views, view])) renderViews(state.views ?? []);
  if (card) renderCard(card);
  if (state.board) {
    show("board", !state.table);
    show("table", state.table);
    if (changed(({ board }) => board?.size)) board.reset(state.board.size);
    if (changed(({ board }) => board) || isBroken($("board"))) renderBoard(state.board, changed(({ board }) => board?.cell));
    if (state.table && (changed(({ table }) => table) || table.name !== state.table.outlines || isBroken($("table")))) renderTable(state.table);
    if (!state.table) table.clear();
  }
}

function renderCard(card) {
  say("words", card.words);
  say("detail", card.more);
  say("caption", card.caption);
  say("fits", card.done ? "Done" : "It fits");
  const image = $("piece");
  if (image.getAttribute("src") === card.picture && (image.naturalWidth || !image.complete)) return;
  image.hidden = true; // or the last piece would stand beside this one's words
  image.onload = () => (image.hidden = false);
  image.src = card.picture;
}

function element(kind, textContent) {
  return Object.assign(document.createElement(kind), { textContent });
}

function button({ text, pressed, action, ask }) {
  const made = element("button", text);
  if (pressed != null) made.setAttribute("aria-pressed", pressed);
  made.onclick = async () => {
    if (!ask || confirm(ask)) await act(action, made);
    $("menu").close();
  };
  return made;
}

// They fold away at a tap, and open again for a new one.
function renderWarnings(warnings, known) {
  const [summary, list] = $("warnings").children;
  summary.textContent = warnings.length > 1 ? `${warnings.length} warnings` : "Warning";
  list.replaceChildren(...warnings.map((text) => element("li", text)));
  $("warnings").open ||= warnings.some((text) => !known.includes(text));
  show("warnings", warnings.length);
}

function renderAnswer(answer) {
  if (!answer) return $("answer").close();
  const picture = answer.picture ? [Object.assign(new Image(), { src: answer.picture, alt: answer.name })] : [];
  $("told").replaceChildren(...answer.lines.map((line) => element("p", line)), ...answer.entries.map(button), ...picture);
  Object.assign($("save"), { href: answer.picture, download: answer.name, hidden: !answer.picture });
  if (!$("answer").open) $("answer").showModal();
}

function renderMenu(groups) {
  $("entries").replaceChildren(...groups.flatMap(({ title, entries }) => [element("h2", title), ...entries.map(button)]));
}

function buttons(id, items) {
  $(id).replaceChildren(...items.map(button));
  show(id, items.length);
  const chosen = $(id).querySelector("[aria-pressed=true]");
  if (chosen) $(id).scrollLeft = chosen.offsetLeft - $(id).clientWidth / 2;
}

function renderChoices(choices) {
  if (choices.length === 1 && choices[0].picked) choices = []; // the words have said it, and room is short
  const text = ({ name, chance }) => (chance ? `${name} · ${chance}` : name);
  buttons("choices", choices.map((one, number) => ({ text: text(one), pressed: one.picked, action: { do: "pick", number } })));
}

function renderViews(views) {
  const some = views.length > 1 ? views : [];
  buttons("views", some.map(({ name, number }) => ({ text: name, pressed: number === state.view, action: { do: "view", number } })));
}

function renderBoard(shown, moved) {
  drawBoard($("board"), shown);
  show("near", shown.cell);
  if (!shown.cell) return;
  drawBoard($("place"), shown, true);
  if (moved) board.reveal(bounds(shown, shown.cell).slice(0, 2));
}

let fetching = "";

async function renderTable(shown) {
  if (table.name !== shown.outlines) {
    if (fetching === shown.outlines) return;
    fetching = shown.outlines;
    table.clear();
    const fetched = await request(shown.outlines).then((answer) => answer.json()).catch(() => null);
    if (fetching === shown.outlines) fetching = "";
    if (!fetched || state.table?.outlines !== shown.outlines) return; // the next look at the laptop asks again
    table.load(shown.outlines, fetched);
  }
  table.draw(state.table);
}

function renderNews() {
  const reading = state.arriving > 1 ? { done: 0, ...state.work, doing: `Reading photos, ${state.arriving} to go` } : state.work;
  const work = outbox.progress ?? ($("gone").hidden && reading);
  say("problem", [refusal, unanswered, ...(state.problems ?? []), ...outbox.refusals, outbox.failures].filter(Boolean).join("\n"));
  show("unsent", outbox.failures);
  show("tries", state.card && !outbox.failures);
  show("work", work);
  show("said", state.said && !work);
  if (work) [$("doing").textContent, $("done").value] = [work.doing, work.done];
  enable();
}

function glance() {
  clearTimeout(glancing);
  glancing = setTimeout(() => {
    glancing = null;
    enable();
  }, GLANCE);
}

// While a photo is on its way, the piece on show is not the one in the user's hand.
function enable() {
  const can = { ...state.can, ...state.card?.can }, settled = !(glancing || outbox.progress || state.waiting);
  const tries = settled && can.try;
  const live = { fits: tries, no: tries, undo: settled && can.undo, more: true, open: true, next: can.next, retry: state.wants, camera: true, library: true };
  for (const [id, enabled] of Object.entries(live)) $(id).disabled = !$("gone").hidden || !enabled;
}

for (const id of ["fits", "no", "undo", "more", "next"]) $(id).onclick = () => act({ do: id }, $(id));
$("open").onclick = () => $("menu").showModal();
$("done-reading").onclick = $("answer").oncancel = () => void act({ do: "close" }, $("done-reading"));
$("close").onclick = () => $("menu").close();
$("camera").addEventListener("click", () => noteCamera(true));
$("camera").addEventListener("cancel", () => noteCamera(false));
if (noteCamera(false)) refusal = RETAKE;
$("retry").onclick = () => outbox.retry();
$("discard").onclick = () => confirm("Discard what has not reached the laptop?") && outbox.discard();
$("camera").onchange = $("library").onchange = send;
document.addEventListener("visibilitychange", poll); // a phone suspends the page, timers and all
addEventListener("pageshow", poll);
poll();
