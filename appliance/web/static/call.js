// Makes this page the appliance's microphone and loudspeaker, for `appliance run --browser`.
// appliance/audio/webrtc/device.py describes the messages on the data channel.

import { openSheet } from "./panels.js";
import { $, Refusal, button, capital, element, icon, request, setText } from "./shared.js";

// Only the browser knows when a sound leaves its loudspeaker, so it cancels the echo. The
// recogniser does better with the noise left in, and levels tell the visitor from a bystander.
const MICROPHONE = { echoCancellation: true, noiseSuppression: false, autoGainControl: false };
const GATHER_MS = 2000;
const CONNECT_MS = 8000;
const SILENT_MS = 8000; // the appliance polls twice a second
const REDIAL_MS = 2000;
const REDIAL_FOR_MS = 60_000;
const TICKS_A_MS = 48;
const GAP_MS = 200; // a shorter one hides no whole word
const DOUBLE_TAP_MS = 600;
const DEAF_SECONDS = 8;
const FAINTEST = 4e-9; // energy in a second: two steps of 16 bits, which any live microphone passes

const INSECURE = "A browser gives its microphone only to https or localhost. Open one of those.";
const UNREACHED = "No sound gets through. It travels by UDP, straight to the appliance, "
  + "so both must be on one network, with no firewall between them.";
const OFFLINE = "a browser makes no call while its computer is on no network: "
  + "join any, even one without the internet";
const LOST = "The call was lost.";
const DROPS = "A call begins a new visit, so what you have given so far will be cleared.";
const AFRESH = "The call was lost and has begun afresh. Anything unfinished was dropped.";
const DEAF = "No sound is coming from your microphone. If you are speaking, see that it is not muted.";
const MICROPHONE_FAULTS = {
  NotAllowedError: "Allow the microphone for this page, and call again.",
  NotFoundError: "This computer has no microphone.",
};

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Plays the replies, turns down those that are taken back, and says how far it has played. */
class Loudspeaker {
  #audio = new Audio();
  #dampers = new Map(); // until which RTP timestamp, and at what gain
  #checked = null; // a timestamp, and how many samples the browser had made up by then
  #played = null;
  #gaps = 0;
  #timer;

  constructor(receiver) {
    this.receiver = receiver;
    this.#audio.autoplay = true;
    this.#audio.srcObject = new MediaStream([receiver.track]);
  }

  damp(dampers) {
    for (const [until, gain] of dampers) {
      this.#dampers.set(until, Math.min(gain, this.#dampers.get(until) ?? 1));
    }
    this.#setVolume();
  }

  /** Null while nothing is being played, as when the browser or a media key has paused it. */
  async progress() {
    const played = this.#position();
    if (played === undefined || this.#audio.paused) return null;
    const msSince = (earlier) => ((played - earlier) | 0) / TICKS_A_MS;
    if (!this.#checked || msSince(this.#checked.played) > GAP_MS) {
      // A jump may also mean that this script was held up while the sound went on.
      const [before, madeUp] = [this.#checked, await this.#samplesMadeUp()];
      const jumped = before && msSince(this.#played) > GAP_MS;
      if (jumped && madeUp - before.madeUp > GAP_MS * TICKS_A_MS) this.#gaps++;
      this.#checked = { played, madeUp };
    }
    this.#played = played;
    return { played, gaps: this.#gaps };
  }

  close() {
    clearTimeout(this.#timer);
    this.#audio.srcObject = null;
  }

  #position() {
    return this.receiver.getSynchronizationSources()[0]?.rtpTimestamp;
  }

  async #samplesMadeUp() {
    const stats = [...(await this.receiver.getStats()).values()];
    return stats.find(({ type }) => type === "inbound-rtp")?.concealedSamples ?? 0;
  }

  #setVolume() {
    const played = this.#dampers.size ? this.#position() : undefined;
    for (const until of this.#dampers.keys()) {
      if (played !== undefined && ((played - until) | 0) >= 0) this.#dampers.delete(until);
    }
    const gain = Math.min(1, ...this.#dampers.values());
    this.#audio.volume = gain;
    this.#audio.muted = !gain; // iOS ignores the volume
    clearTimeout(this.#timer);
    if (this.#dampers.size) this.#timer = setTimeout(() => this.#setVolume(), 5);
  }
}

/** Says each second whether the microphone has given nothing for long. Returns how to end that. */
function watchMicrophone(sender, onDeaf) {
  let [energy, silent] = [0, 0];
  const timer = setInterval(async () => {
    const source = [...(await sender.getStats()).values()].find(({ type }) => type === "media-source");
    if (source?.totalAudioEnergy === undefined) return;
    silent = Math.abs(source.totalAudioEnergy - energy) > FAINTEST ? 0 : silent + 1;
    energy = source.totalAudioEnergy;
    onDeaf(silent >= DEAF_SECONDS);
  }, 1000);
  return () => clearInterval(timer);
}

/** Resolves when the call is over, to whether it ever connected. A refusal is thrown. */
async function call(microphone, hangUp, onConnected, onDeaf) {
  const iceServers = await request("/api/call");
  const peer = new RTCPeerConnection({ iceServers, bundlePolicy: "max-bundle" });
  const { sender, receiver } = peer.addTransceiver(microphone);
  const loudspeaker = new Loudspeaker(receiver);
  const stopWatching = watchMicrophone(sender, (deaf) => connected && onDeaf(deaf));
  const channel = peer.createDataChannel("playout", { ordered: false });
  let [connected, silence, answers] = [false, undefined, Promise.resolve()];
  let end;
  const over = new Promise((resolve) => (end = resolve));
  const endUnlessPolled = (ms) => {
    clearTimeout(silence);
    silence = setTimeout(end, ms);
  };
  channel.onmessage = ({ data }) => {
    const { clock, dampers } = JSON.parse(data);
    loudspeaker.damp(dampers);
    answers = answers.then(async () => {
      const progress = await loudspeaker.progress();
      if (progress) channel.send(JSON.stringify({ clock, ...progress }));
    }).catch(end);
    endUnlessPolled(SILENT_MS);
    if (!connected) onConnected();
    connected = true;
  };
  channel.onclose = microphone.onended = end;
  // At once, since a tab that is closing runs nothing later.
  hangUp.onabort = () => end(peer.close());
  try {
    const gathered = new Promise((resolve) => {
      peer.onicecandidate = ({ candidate }) => candidate || resolve();
    });
    await peer.setLocalDescription();
    await Promise.race([gathered, pause(GATHER_MS)]);
    hangUp.throwIfAborted();
    const offer = peer.localDescription.sdp;
    if (!offer.includes("a=candidate")) throw new Refusal(0, OFFLINE);
    const { sdp } = await request("/api/call", { sdp: offer });
    await peer.setRemoteDescription({ type: "answer", sdp });
    endUnlessPolled(CONNECT_MS);
    await over;
    return connected;
  } finally {
    clearTimeout(silence);
    stopWatching();
    loudspeaker.close();
    peer.close();
  }
}

/** Calls, and calls again if the call is lost. Resolves to what the visitor should be told. */
async function stayInTouch(hangUp, show, onDeaf) {
  if (!navigator.mediaDevices) return INSECURE;
  let redialUntil = 0;
  while (!hangUp.aborted) {
    let microphone, trouble;
    try {
      [microphone] = (await navigator.mediaDevices.getUserMedia({ audio: MICROPHONE })).getTracks();
    } catch (error) {
      return MICROPHONE_FAULTS[error.name] ?? "The microphone cannot be opened.";
    }
    try {
      const onConnected = () => show("connected", redialUntil ? AFRESH : "");
      if (await call(microphone, hangUp, onConnected, onDeaf)) {
        redialUntil = performance.now() + REDIAL_FOR_MS;
      }
      trouble = redialUntil ? LOST : UNREACHED;
    } catch (error) {
      trouble = error instanceof Refusal ? `${capital(error.message)}.` : LOST;
    } finally {
      microphone.stop();
    }
    if (hangUp.aborted) break;
    if (performance.now() > redialUntil) return trouble;
    show("calling", `${LOST} Calling again…`);
    await pause(REDIAL_MS);
  }
  return "";
}

/** Puts the button in the page. `onChange` is called when a call of this page begins or ends. */
export function mountCall(onChange) {
  let hangUp = null;
  let view = {};
  let own = false; // the call that the view shows, which outlasts a hang-up by a moment
  let tappedAt = -Infinity;
  const note = $("call-note");
  const control = button("", ({ timeStamp }) => {
    if (timeStamp - tappedAt < DOUBLE_TAP_MS) return;
    tappedAt = timeStamp;
    if (hangUp) end();
    else if (!view.draft || view.sound) begin();
    else openSheet("Call?", element("p", {}, DROPS), [["Clear it and call", begin]]);
  });
  async function begin() {
    const begun = (hangUp = new AbortController());
    show("calling");
    const trouble = await stayInTouch(begun.signal, show, (deaf) => {
      // The echo canceller may let nothing through under a reply.
      if (deaf ? !view.replying : note.textContent === DEAF) tell(deaf ? DEAF : "");
    });
    if (hangUp === begun) end(trouble);
  }
  function end(trouble) {
    hangUp?.abort();
    hangUp = null;
    show("idle", trouble);
  }
  function tell(text) {
    setText(note, text);
    note.hidden = !text;
  }
  function draw(state) {
    const label = { idle: "Call", calling: "Calling…", connected: "Hang up" }[state];
    control.replaceChildren(icon(state === "connected" ? "close" : "microphone"), label);
    control.classList.toggle("primary", state === "idle");
  }
  function show(state, text = "") {
    own ||= state === "connected";
    draw(state);
    tell(text);
    onChange();
  }
  addEventListener("pagehide", () => end());
  draw("idle");
  $("call").replaceChildren(control);
  return {
    isCalling: () => Boolean(hangUp) || own,
    /** A note goes when another's call is over, or when the visitor has moved on. */
    follow(next) {
      const over = view.sound && !next.sound;
      if ((over && !own && !hangUp) || (next.heard && next.heard !== view.heard)) tell("");
      if (over) own = false;
      view = next;
    },
  };
}
