// The laptop holds all the state. The page asks for it, shows it, and sends photos and taps.

import { bounds, cellAt, drawBoard, drawTable, isBroken, middleOf, pieceAt } from "./drawing.js";
import { Outbox } from "./outbox.js";
import { Viewer } from "./viewer.js";

const POLL = 1000, BUSY_POLL = 200; // ms between looks at the laptop
const PATIENCE = 8000; // ms without an answer, after which it has gone
const GLANCE = 1500; // ms after a move or a new hint: nobody has tried a piece so soon, so a tap was meant for the last
const OURS = { "X-Jeeves": "1" };
const GONE = "The laptop is not answering. Is it awake, on this Wi-Fi, with Jeeves open? Trying again…";
const OLD_KEY = "Jeeves has a new code. Scan the one on the laptop.";

const $ = (id) => document.getElementById(id);
const show = (id, shown) => $(id).toggleAttribute("hidden", !shown);
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

let state = {}, timer, asked = 0, acting = false, glancing = null;
let refusal = ""; // of the last tap
let traced = {}; // the size and outlines of the table photo on show, with their `name`

const outbox = new Outbox(() => `${state.wants} ${state.title}`, renderNews, () => {
  glance();
  renderNews();
  poll();
});
const board = new Viewer($("board"), (place) => {
  const cell = state.card?.can.try && cellAt(state.board, place);
  if (cell) act({ do: "pin", cell });
});
const table = new Viewer($("table"), (place) => {
  const number = traced.name === state.table?.outlines ? pieceAt(state.table, traced, place) : -1;
  if (number >= 0) act({ do: "choose", piece: state.table.letter + (number + 1) });
});

// Talking to the laptop

function request(address, options) {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE);
  return fetch(address, { headers: OURS, signal: giveUp.signal, ...options });
}

// Only the answer to the latest question is shown, since an earlier one can come later.
async function ask(address, options, picked = false) {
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
  }
  renderNews();
  timer = setTimeout(poll, state.work || outbox.progress ? BUSY_POLL : POLL);
}

function poll() {
  if (!document.hidden && !acting) ask("state");
}

async function act(action) {
  if (acting) return;
  const { piece, cell, other } = state.card ?? {};
  acting = true;
  refusal = "";
  outbox.forgetRefusals();
  const body = JSON.stringify({ piece, cell, other, moves: state.moves, ...action });
  await ask("act", { method: "POST", body }, ["pin", "pick"].includes(action.do));
  acting = false;
}

function send({ target }) {
  refusal = "";
  outbox.add([...target.files], state.most_bytes);
  target.value = "";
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
  show("warnings", warnings.length);
  $("warnings").firstChild.textContent = warnings[0];
  $("warnings").lastChild.textContent = warnings.slice(1).join("\n");
  document.body.classList.toggle("bare", !state.board);
  for (const [id, shown] of Object.entries({ card, stage: state.board, steps: state.board, photos: state.wants })) show(id, shown);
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
    if (state.table && (changed(({ table }) => table) || traced.name !== state.table.outlines || isBroken($("table")))) renderTable(state.table);
  }
}

function renderCard(card) {
  say("words", card.words);
  say("detail", card.more);
  say("caption", card.caption);
  const image = $("piece");
  if (image.getAttribute("src") === card.picture && (image.naturalWidth || !image.complete)) return;
  image.hidden = true; // or the last piece would stand beside this one's words
  image.onload = () => (image.hidden = false);
  image.src = card.picture;
}

function buttons(id, items) {
  $(id).replaceChildren(
    ...items.map(({ text, pressed, action }) => {
      const button = document.createElement("button");
      button.textContent = text;
      button.setAttribute("aria-pressed", pressed);
      button.onclick = () => act(action);
      return button;
    }),
  );
  show(id, items.length);
  const chosen = $(id).querySelector("[aria-pressed=true]");
  if (chosen) $(id).scrollLeft = chosen.offsetLeft - $(id).clientWidth / 2;
}

function renderChoices(choices) {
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
  if (traced.name !== shown.outlines) {
    if (fetching === shown.outlines) return;
    fetching = shown.outlines;
    $("table").replaceChildren();
    const fetched = await request(shown.outlines).then((answer) => answer.json()).catch(() => null);
    if (fetching === shown.outlines) fetching = "";
    if (!fetched || state.table?.outlines !== shown.outlines) return; // the next look at the laptop asks again
    traced = { name: shown.outlines, ...fetched };
    table.reset(traced.size);
  }
  drawTable($("table"), state.table, traced);
  if (state.table.ringed.length) table.reveal(middleOf(traced.outlines[state.table.ringed[0]]));
}

function renderNews() {
  const reading = state.arriving > 1 ? { done: 0, ...state.work, doing: `Reading photos, ${state.arriving} to go` } : state.work;
  const work = outbox.progress ?? ($("gone").hidden && reading);
  say("problem", [refusal, ...(state.problems ?? []), ...outbox.refusals, outbox.failures].filter(Boolean).join("\n"));
  show("unsent", outbox.failures);
  show("tries", state.card && !outbox.failures);
  show("work", work);
  show("said", state.said && !work && $("problem").hidden);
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
  const can = { ...state.can, ...state.card?.can }, settled = !(glancing || outbox.progress || state.arriving);
  const tries = settled && can.try;
  const live = { fits: tries, no: tries, undo: settled && can.undo, more: can.more, next: can.next, retry: state.wants, camera: true, library: true };
  for (const [id, enabled] of Object.entries(live)) $(id).disabled = !$("gone").hidden || !enabled;
}

for (const id of ["fits", "no", "undo", "more", "next"]) $(id).onclick = () => act({ do: id });
$("retry").onclick = () => outbox.retry();
$("discard").onclick = () => confirm("Discard what has not reached the laptop?") && outbox.discard();
$("camera").onchange = $("library").onchange = send;
document.addEventListener("visibilitychange", poll); // a phone suspends the page, timers and all
addEventListener("pageshow", poll);
poll();
