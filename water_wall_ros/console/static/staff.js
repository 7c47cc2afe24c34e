// The controls, coupons, health and the players' invitation.

import { json } from "./api.js";
import { showCameras, startCamera } from "./camera.js";
import { startCounts } from "./counts.js";
import { $, element, sentence, setOptions, setText, showHeadline, toast } from "./page.js";
import { setNote } from "./wall.js";

const VERDICTS = {
  redeemed: ["ok", (value) => `Hand over ${value}`],
  valid: ["ok", (value) => `Genuine, worth ${value}`],
  demo: ["warn", () => "A demo, with no prize"],
  spent: ["error", () => "Already redeemed"],
  unknown: ["error", () => "Not in this wall's ledger"],
  invalid: ["error", () => "Not a valid coupon"],
};

const switches = [...document.querySelectorAll("[data-switch]")];
const parts = new Map(); // by title, kept so that an open one stays open
let currency = "";
let switching = 0;
let switchedAt = 0;

export function startStaff() {
  for (const button of document.querySelectorAll("[data-command]")) {
    button.onclick = () => json(`command/${button.dataset.command}`, {}).catch((error) => toast(error.message));
  }
  for (const control of switches) control.onchange = () => sendSwitch(control);
  $("coupon-card").onsubmit = submitCoupon;
  startCamera();
  startCounts();
  json("invitation").then(showInvitation, (error) => toast(error.message));
}

export async function refreshStaff() {
  const askedAt = performance.now();
  const state = await json("state");
  currency = state.currency;
  showHealth(state.health);
  showCameras(state.cameras);
  if (!switching && askedAt > switchedAt) showSwitches(state);
}

async function sendSwitch(control) {
  switching++;
  const value = control.type === "checkbox" ? control.checked : control.value;
  await json(`switch/${control.dataset.switch}`, { value }).catch((error) => toast(error.message));
  switching--;
  switchedAt = performance.now();
}

function showSwitches(state) {
  const { paused, blank, prizes } = state.switches;
  setOptions($("scene"), state.scenes);
  for (const control of switches) {
    const value = state.switches[control.dataset.switch];
    control.disabled = value === null;
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
  }
  const whenOn = state.real_prizes ? "A catch can win a real coupon" : "Demos only, until prize_sources is set";
  const hint = prizes === null ? "Not running" : prizes ? whenOn : "Off: every coupon is a demo";
  setText($("prizes-hint"), hint);
  setNote("state", blank ? "The wall is blank" : paused ? "Paused" : "");
}

function showHealth(health) {
  showHeadline(health.level, health.headline);
  const rows = health.parts.map((part) => {
    if (!parts.has(part.title)) {
      const words = element("span", {}, part.title, element("small", {}));
      const summary = element("summary", {}, element("span", { className: "dot" }), words);
      parts.set(part.title, element("details", {}, summary, element("dl", {})));
    }
    const row = parts.get(part.title);
    row.firstChild.className = part.level;
    setText(row.querySelector("small"), sentence(part.message));
    const figures = part.figures.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
    row.lastChild.replaceChildren(...figures);
    return row;
  });
  const shown = $("parts").children;
  if (rows.length !== shown.length || rows.some((row, index) => row !== shown[index])) {
    $("parts").replaceChildren(...rows);
  }
}

async function submitCoupon(event) {
  event.preventDefault();
  const action = event.submitter?.value ?? "redeem";
  const code = $("code").value;
  const buttons = $("coupon-card").querySelectorAll("button");
  // A second press would replace "hand over" with "already redeemed" before anybody had read it.
  for (const button of buttons) button.disabled = true;
  $("verdict").hidden = true;
  try {
    const answer = await json(`coupon/${action}`, { code });
    const [level, title] = VERDICTS[answer.status];
    const detail = sentence(answer.message.replace(`${answer.status}: `, ""));
    showVerdict(level, title(currency + (answer.value_cents / 100).toFixed(2)), detail, code);
    // A scanner types into the field, so its next code must replace this one.
    if (action === "redeem" && $("code").value === code) $("code").value = "";
  } catch (error) {
    showVerdict("error", "Could not be checked", sentence(error.message), code);
  }
  for (const button of buttons) button.disabled = false;
  $("code").select();
}

function showVerdict(level, title, detail, code) {
  const shortened = code.length > 48 ? `${code.slice(0, 24)}…` : code;
  const lines = [element("strong", {}, title), element("small", {}, detail), element("code", {}, shortened)];
  Object.assign($("verdict"), { className: level, hidden: false }).replaceChildren(...lines);
}

function showInvitation({ link, code }) {
  if (!link) return;
  $("invitation-code").src = code;
  $("invitation-link").textContent = link;
  $("invitation-card").hidden = false;
}
