// What the pages have in common: requests, making elements, and the operator's colour.

export const $ = (id) => document.getElementById(id);

/** A refusal by the server. Its message is fit to show. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** The key with which a browser on another device shows the screen. It comes once, as #key=…. */
export function screenKey() {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  if (given) {
    localStorage.setItem("key", given.replace(/[^\w-]/g, ""));
    history.replaceState(null, "", location.pathname);
  }
  return localStorage.getItem("key") ?? "";
}

/** Posts `fields` as JSON, or with none gets. Resolves to the answer's JSON. */
export async function request(path, fields, token = screenKey()) {
  const response = await fetch(path, {
    method: fields ? "POST" : "GET",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
    body: fields && JSON.stringify(fields),
  });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response.json();
}

/** `element("p.note", {onclick}, "text", child)`. Strings only ever become text nodes. */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...present(children));
  return made;
}

const present = (children) => children.flat().filter(Boolean);

export const button = (classes, onclick, ...children) =>
  element(`button${classes}`, { type: "button", onclick }, ...children);

const SETTLE_MS = 600;

/** A main button that at first takes no tap, since one may have been meant for what was there. */
export function weightyButton(onclick, ...children) {
  const made = button(".primary", (event) => made.ariaDisabled || onclick(event), ...children);
  made.ariaDisabled = "true";
  setTimeout(() => (made.ariaDisabled = null), SETTLE_MS);
  return made;
}

// Kept in the page, since some are first drawn when the server is down.
const icons = new XMLHttpRequest();
icons.open("GET", "/static/icons.svg");
icons.onload = () => document.head.append(icons.responseXML.documentElement);
icons.send();

export function icon(name) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, use] = [make("svg"), make("use")];
  use.setAttribute("href", `#${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.append(use);
  return svg;
}

const drawn = new WeakMap();

/** Fills `parent` anew only if `data` has changed, and leaves the focus at the same place. */
export function draw(parent, data, build) {
  const signature = JSON.stringify(data);
  if (drawn.get(parent) === signature) return false;
  drawn.set(parent, signature);
  const controls = () => [...parent.querySelectorAll("button, input, textarea")];
  const focused = controls().indexOf(document.activeElement);
  parent.replaceChildren(...present([build(data)].flat()));
  if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus({ preventScroll: true });
  return true;
}

export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

function luminance(rgb) {
  const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  const [r, g, b] = rgb.map((channel) => linear(channel / 255));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

/** Shows the operator's name, logo and colour. Any colour ends with a contrast of 4.5 or more. */
export function applyLook({ name, logo, colour }, title) {
  const rgb = colour.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  let dark = rgb;
  while (luminance(dark) > 0.12) dark = dark.map((channel) => Math.floor(channel * 0.95));
  const style = document.documentElement.style;
  style.setProperty("--accent", colour);
  style.setProperty("--on-accent", luminance(rgb) > 0.179 ? "#000" : "#fff");
  style.setProperty("--accent-ink", `rgb(${dark})`);
  style.setProperty("--accent-tint", `rgb(${dark.map((c) => Math.round(0.08 * c + 0.92 * 255))})`);
  document.title = name ?? title;
  setText($("name"), document.title);
  $("logo").hidden = true;
  $("logo").onload = () => ($("logo").hidden = false);
  if (logo) $("logo").src = "/logo";
}
