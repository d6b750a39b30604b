// The tabs of the staff's page. Each fills `place`, and asks the server through `ask`.

import { button, capital, draw, element, icon, weightyButton } from "./shared.js";

const CALLS = { emergency: "Emergency", handover: "Call for help" };
const STATUSES = {
  failed: "Its action failed. The visitor was told so.",
  unknown: "It is not known whether its action was carried out.",
};
const OUTCOMES = {
  committed: "Completed",
  failed: "An action failed",
  "handed-over": "Called for a person",
  abandoned: "Left unfinished",
  cancelled: "Cancelled",
  fault: "The device had a fault",
  ignored: "Some speech was ignored",
  unanswered: "Something went unanswered",
  answered: "Answered",
  interrupted: "A reply was cut short",
  announcement: "Announcement",
  noise: "Only noise",
};
const AMOUNTS = { options: "", extra: "extra ", light: "light ", without: "no " };
const OF_AN_ORDER = ["items", "line_totals", "total", "currency", "order_number"];
const DONE_SHOWN = 20;
const STOCK_SHOWN = 200; // besides all that is sold out
const AWAITED_MS = 10_000;

const words = (name) => capital(name.replaceAll("_", " "));
const empty = (text) => element("p.empty", {}, text);
const pairs = (rows) => element("dl", {}, rows.flatMap(([name, value]) =>
  [element("dt", {}, name), element("dd", { dir: "auto" }, value)]));

/** Only the time, if it is today. */
function when(date) {
  const today = date.toDateString() === new Date().toDateString();
  const day = today ? {} : { day: "numeric", month: "short" };
  return date.toLocaleString([], { ...day, hour: "2-digit", minute: "2-digit" });
}

function valueText(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value)) {
    return new Date(`${value}T12:00`).toLocaleDateString([], { dateStyle: "full" });
  }
  if (value === null || typeof value !== "object") return String(value ?? "");
  if (value.item) return `${value.quantity}× ${value.item}`;
  const parts = Object.entries(value).map(([name, inner]) =>
    (Array.isArray(value) ? valueText(inner) : `${name} ${valueText(inner)}`));
  return parts.join(", ");
}

export const isWaiting = (record) => !record.done_at;

export function inbox(place, { ask, now, changed }) {
  const mark = (record) => async ({ currentTarget }) => {
    currentTarget.disabled = true;
    now.records = (await ask("done", { id: record.id, done: isWaiting(record) })) ?? now.records;
    currentTarget.disabled = false;
    changed();
  };
  draw(place, [now.records, Boolean(now.status)], ([records, loaded]) => {
    const waiting = records.filter(isWaiting); // the longest wait comes first
    waiting.sort((a, b) => (b.form in CALLS) - (a.form in CALLS));
    const done = records.filter((record) => !isWaiting(record))
      .sort((a, b) => b.done_at.localeCompare(a.done_at)).slice(0, DONE_SHOWN);
    const cards = (some) => element("div.cards", {}, some.map((one) => card(one, mark(one))));
    return [
      element("h2", {}, "Waiting"),
      waiting.length ? cards(waiting) : empty(loaded ? "Nothing is waiting." : "Loading…"),
      done.length && element("h2", {}, "Done"), done.length && cards(done),
    ];
  });
}

function card(record, mark) {
  const { stated_restrictions: stated, ...given } = record.arguments;
  const lines = Array.isArray(given.items) ? given.items : null;
  const rows = Object.entries(given)
    .filter(([name, value]) => valueText(value) && !(lines && OF_AN_ORDER.includes(name)))
    .map(([name, value]) => [words(name), valueText(value)]);
  if (lines && given.total) rows.push(["Total", `${given.currency}${given.total}`]);
  if (record.state) rows.push(["State", record.state]);
  const title = CALLS[record.form] ?? `${words(record.form)} ${given.order_number ?? ""}`;
  const kind = !isWaiting(record) ? ".done" : record.form in CALLS ? ".urgent" : "";
  return element(`article.card${kind}`, {},
    element("div.row", {}, element("h3", {}, title),
      element("small", {}, when(new Date(record.at.replace(" ", "T"))))),
    stated && element("p.note", {}, `Allergy or diet: ${stated}`),
    STATUSES[record.status] && element("p.note", {}, STATUSES[record.status]),
    lines && element("ul.lines", {}, lines.map((line) => element("li", {},
      element("b", {}, `${line.quantity}× ${capital(line.item)}`),
      Object.entries(AMOUNTS).flatMap(([key, before]) =>
        (line[key] ?? []).map((name) => `, ${before}${name}`))))),
    rows.length && pairs(rows),
    isWaiting(record) ? weightyButton(mark, icon("tick"), "Done") : button("", mark, "Undo"));
}

async function loaded(place, ask, path) {
  place.replaceChildren(empty("Loading…"));
  const answer = await ask(path);
  place.replaceChildren();
  return answer;
}

const unsent = new Map(); // by name, whether it is to be sold out
const awaited = new Map(); // likewise, until the service is sure to have read it
let sending = Promise.resolve();

/** Resolves to whether it was saved. Those that are switched during one request share the next. */
function saveSwitch(ask, name, soldOut) {
  const wish = { soldOut };
  awaited.set(name, wish);
  if (!unsent.size) {
    sending = sending.then(() => {
      const wanted = Object.fromEntries(unsent);
      unsent.clear();
      return ask("stock", wanted);
    });
  }
  unsent.set(name, soldOut);
  return sending.then((saved) => {
    setTimeout(() => awaited.get(name) === wish && awaited.delete(name), saved ? AWAITED_MS : 0);
    return saved;
  });
}

export async function stock(place, { ask }) {
  const products = (await loaded(place, ask, "stock")) ?? [];
  const row = (product) => {
    const { name } = product;
    const checked = awaited.get(name)?.soldOut ?? product.sold_out;
    const box = element("input", { type: "checkbox", role: "switch", checked });
    box.onchange = async () => {
      const wanted = (product.sold_out = box.checked);
      if (!(await saveSwitch(ask, name, wanted))) product.sold_out = box.checked = !wanted;
    };
    return element("label.row", {}, element("span", {}, capital(name)), element("small", {}, "sold out"), box);
  };
  const list = element("div");
  const show = (typed) => {
    const sought = typed.toLowerCase().split(" ");
    const found = products.filter(({ name, kind }) =>
      sought.every((word) => `${name} ${kind}`.toLowerCase().includes(word)));
    const shown = found.filter((product, n) => n < STOCK_SHOWN || product.sold_out);
    list.replaceChildren(...[...new Set(shown.map(({ kind }) => kind))].flatMap((kind) => [
      element("h2", {}, capital(kind || "menu")),
      element("div.card.list", {}, shown.filter((product) => product.kind === kind).map(row)),
    ]));
    if (!found.length) list.append(empty("Nothing has that name."));
    if (found.length > shown.length) list.append(empty(`Search to find the other ${found.length - shown.length}.`));
  };
  const search = element("input", { type: "search", oninput: () => show(search.value) });
  place.append(element("label.hint", {}, "Find whatever has sold out, and switch it on.", search), list);
  show("");
}

export async function questions(place, { ask }) {
  const found = await loaded(place, ask, "questions");
  if (!found) return;
  const forms = found.filter(({ answer }) => !answer).map(({ words: asked, count }) => {
    const say = element("textarea", { required: true, maxLength: 1000, rows: 2 });
    const save = element("button.primary", {}, "Save the answer");
    const form = element("form.card", {},
      element("div.row", {}, element("h3", {}, capital(asked)), element("small", {}, `asked ${count}×`)),
      element("label", {}, "What should it say?", say), save);
    form.onsubmit = async (event) => {
      event.preventDefault();
      save.disabled = true;
      const saved = await ask("answer", { ask: asked, say: say.value });
      save.disabled = false;
      if (saved) form.replaceChildren(form.firstChild, element("p", { role: "status" }, `Saved: ${say.value}`));
    };
    return form;
  });
  place.append(element("h2", {}, "Unanswered questions"),
    forms.length ? element("div.cards", {}, forms) : empty("There are none."));
}

/** Nearly every visit has an answer in it, so that is told only where nothing else is. */
const outcomeText = (outcomes) => outcomes
  .filter((name) => name !== "answered" || outcomes.length === 1)
  .map((name) => OUTCOMES[name] ?? words(name)).join(" · ");

export async function visits(place, { ask }) {
  const found = await loaded(place, ask, "visits");
  if (!found) return;
  const rows = found.visits.reverse().map((visit) => {
    const timeline = element("div");
    const details = element("details", {},
      element("summary", {}, element("b", {}, when(new Date(visit.time * 1000))), " ",
        element("small", {}, outcomeText(visit.outcomes)), element("p", {}, visit.opening)),
      timeline);
    details.ontoggle = async () => {
      const whole = details.open && (await loaded(timeline, ask, `visits/${visit.id}`));
      if (whole) timeline.append(element("ol.timeline", {}, whole.entries.map(entry)));
    };
    return details;
  });
  place.append(element("h2", {}, "Recent visits"),
    rows.length ? element("div.card.list", {}, rows) : empty("There are none yet."));
}

function entry({ at, kind, words: said, why }) {
  if (kind === "floor" || kind === "hold") return null;
  const who = { turn: "Visitor", reply: "Appliance", tool: "Action" }[kind] ?? "";
  return element(kind === "turn" ? "li.turn" : "li", {},
    element("small", {}, `${Math.max(at, 0).toFixed(1)} s`),
    element("div", {}, who && element("b", {}, `${who} `), said, why && element("small", {}, why)));
}

export function device(place, { now: { status } }) {
  if (!status) return;
  const hours = Math.floor(status.uptime_s / 3600);
  const rows = [
    ["State", status.state + (status.muted ? ", muted" : "")],
    ["Running for", `${hours} h ${Math.floor(status.uptime_s / 60) % 60} min`],
    ["Microphone", status.devices?.input ?? "none"],
    ["Loudspeaker", status.devices?.output ?? "none"],
    ["Screens open", String(status.screen?.pages ?? 0)],
    ["Disk", `${status.disk.condition}, ${(status.disk.free_mb / 1000).toFixed(1)} GB free`],
    ["Clock", status.clock.trusted ? "set" : "not set"],
    ["Last fault", status.last_fault?.cause ?? "none"],
    ["Version", status.version],
  ];
  const notes = [...status.problems, ...status.warnings].map(({ text }) => capital(text));
  const well = status.state === "listening" && !status.problems.length;
  draw(place, [rows, notes, well], () => [
    element("h2", {}, well ? "The appliance is well" : "The appliance needs attention"),
    element("div.card", {}, notes.map((text) => element("p.note", {}, text)), pairs(rows)),
  ]);
}
