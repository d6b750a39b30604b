// The visitor's screen. It draws the view that the service sends, and sends touches back.

import { mountCall } from "./call.js";
import { Keyboard } from "./keyboard.js";
import { drawDraft, drawMenu, openSheet, rewindMenu } from "./panels.js";
import {
  $, Refusal, applyLook, button, capital, draw, element, icon, request, screenKey, setText,
  weightyButton,
} from "./shared.js";

// The label, the icon, and what a newcomer is told to do.
const STATES = {
  listening: ["Listening", "microphone", "Just speak, or use the screen."],
  hearing: ["Listening", "microphone", ""],
  thinking: ["Thinking", "thinking", ""],
  speaking: ["Speaking", "speaking", ""],
  muted: ["Muted", "muted", "The microphone is off. You can use the screen."],
  asleep: ["Ready", "waiting", "Press Talk and speak, or use the screen."],
  soundless: ["No sound", "keyboard", "Please use the screen."],
  uncalled: ["No call", "keyboard", "Press Call to talk, or use the screen."],
  busy: ["In use", "waiting", "Somebody else is talking to it."],
  starting: ["Starting", "waiting", "One moment, please."],
  offline: ["Connecting", "waiting", "One moment, please."],
  refused: ["Not connected", "close",
    "This browser may not show the screen. On the device, “appliance screen” says how to allow it."],
};
const UNUSABLE = ["busy", "starting", "offline", "refused"];
const SILENT_MS = 8000; // the server sends something every three seconds
const RETRY_MS = 1000;
const PRESENCE_MS = 1500;
const BROWSING_MS = 60000; // whoever only looks has no visit that could end

let view = { state: "offline" };
let touches = Promise.resolve();
let presentAt = -Infinity;
let browsing;
let following = false;
let caller = null; // with `run --browser`

/** Resolves to whether it was taken. `shown` names the view that the visitor had before them. */
function touch(fields, shown = view.shown) {
  touches = touches
    .then(() => request("/api/touch", { ...fields, shown }))
    .then((answer) => answer.taken, () => false);
  return touches;
}

const keyboard = new Keyboard(touch);

/** A call is its caller's alone: any other page only watches. */
function stateHere() {
  if (!view.browser) return view.state;
  if (view.state === "soundless") return "uncalled";
  return view.sound && !caller?.isCalling() ? "busy" : view.state;
}

function render() {
  const state = stateHere();
  const [label, symbol] = STATES[state];
  const usable = !UNUSABLE.includes(state);
  document.body.dataset.state = state;
  draw($("state"), [label, symbol], () => [element("span.lamp", {}, icon(symbol)), label]);
  $("footer").inert = !usable;
  $("menu").inert = $("draft").inert = !usable || Boolean(view.guarded);
  drawTalk(state, usable);
  drawMenu(usable && (!view.draft || view.draft.isOrder) ? view.menu : null, touch);
  drawDraft(view.draft, touch, keyboard);
  drawTools();
  keyboard.expect(view.asked);
  draw($("ending"), Boolean(usable && view.ending), (ending) => ending && element("div", {},
    "Are you still there? This will be cleared soon.",
    button(".primary", () => touch({ touch: "here" }), "I need more time")));
  if (view.browser) caller ??= mountCall(render);
  caller?.follow(view);
}

function drawTalk(state, usable) {
  const reply = view.reply ?? "";
  const fresh = !(view.heard || reply || view.replying || view.number);
  const phrase = state === "asleep" && view.phrase;
  const advice = phrase ? `Say “${phrase}”, or use the screen.` : STATES[state][2];
  const heading = view.draft ? `There is an unfinished ${view.draft.title}.` : view.greeting;
  const welcome = fresh && [usable && heading, advice, STATES[state][1]];
  draw($("welcome"), welcome, () => welcome && [
    element("span.lamp", {}, icon(welcome[2])),
    welcome[0] && element("h2", {}, welcome[0]),
    element("p", {}, advice),
  ]);
  $("main").classList.toggle("fresh", fresh);
  $("reply").classList.toggle("long", reply.length > 130);
  setText($("heard"), view.heard ?? "");
  const isNew = !reply.startsWith($("reply").textContent);
  const grown = reply !== $("reply").textContent;
  setText($("reply"), reply);
  setText($("number"), view.number ?? "");
  setText($("announced"), view.replying ? "" : reply);
  const offered = draw($("choices"), [usable, view.shown, view.replying], () => usable && choices(view));
  // A reply that is played is followed to its end. One that comes whole is read from its start.
  following = view.state === "speaking" || (following && !isNew);
  if (following && (grown || offered)) $("talk").scrollTop = $("talk").scrollHeight;
  else if (isNew) $("talk").scrollTop = 0;
}

function choices({ choices: offered, shown, asked, replying }) {
  const buttons = (offered ?? []).map(({ label, weighty }, choice) => {
    const choose = () => touch({ touch: "choice", choice }, shown);
    return weighty ? weightyButton(choose, label) : button("", choose, capital(label));
  });
  const typed = asked && !asked.choices.length && !replying;
  return [...buttons, typed && button("", () => keyboard.open(asked), icon("keyboard"), "Type it")];
}

function drawTools() {
  const hasSound = view.sound;
  const tools = [view.replying, hasSound && view.state !== "muted", hasSound, view.textOnly,
    view.visiting, Boolean(view.draft)];
  draw($("tools"), tools, ([replying, canTalk, , textOnly, visiting, drafting]) => {
    const tool = (symbol, label, enabled, onclick, more = {}) =>
      element("button", { type: "button", disabled: !enabled, onclick, ...more }, icon(symbol), label);
    return [
      hasSound && tool("microphone", "Talk", canTalk, () => touch({ touch: "talk" })),
      hasSound && tool("stop", "Stop", replying, () => touch({ touch: "stop" })),
      hasSound && tool("text", "Text only", true, () => touch({ touch: "text only", on: !textOnly }),
        { "aria-pressed": Boolean(textOnly) }),
      tool("again", "Start again", visiting, drafting ? askToLeave : leave),
    ];
  });
}

const leave = () => touch({ touch: "leave" });

function askToLeave() {
  openSheet("Start again?", element("p", {}, "What you have given so far will be cleared."),
    [["Clear it", leave]]);
}

/** Nothing that was half typed or half chosen is left for the next visitor. */
function tidy() {
  keyboard.clear();
  $("sheet").close();
  rewindMenu();
}

function show(changes) {
  const before = view;
  view = { ...view, ...changes };
  if (view.cleared !== before.cleared) tidy();
  render();
}

function lose(state) {
  view = { cleared: view.cleared };
  show({ state, cleared: undefined });
  setTimeout(connect, RETRY_MS);
}

async function connect() {
  try {
    applyLook(await request("/api/look"), "Welcome");
  } catch (error) {
    return lose(error instanceof Refusal && error.status === 403 ? "refused" : "offline");
  }
  const address = `${location.origin.replace("http", "ws")}/api/view`;
  const socket = new WebSocket(address, ["view", screenKey()].filter(Boolean));
  const end = () => {
    socket.onclose = socket.onmessage = null;
    socket.close();
    clearTimeout(silence);
    lose("offline");
  };
  let silence = setTimeout(end, SILENT_MS);
  socket.onclose = end;
  socket.onmessage = ({ data }) => {
    clearTimeout(silence);
    silence = setTimeout(end, SILENT_MS);
    show(JSON.parse(data));
  };
}

// Whoever reads, scrolls or types is still there, though they say nothing.
for (const kind of ["pointerdown", "keydown", "wheel"]) {
  addEventListener(kind, () => {
    if (stateHere() === "busy" || performance.now() - presentAt < PRESENCE_MS) return;
    presentAt = performance.now();
    clearTimeout(browsing);
    browsing = setTimeout(() => {
      if (!view.visiting) tidy();
      render();
    }, BROWSING_MS);
    touch({ touch: "here" });
  }, { passive: true });
}
sessionStorage.clear(); // in case the staff signed in with this tab
render();
connect();
