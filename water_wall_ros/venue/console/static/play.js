// The game on a visitor's phone: joins by the wall's code, and shows the wall, the score and the coupons.

import { Refusal, json, keep, kept, sleep } from "./api.js";
import { couponCard } from "./coupon.js";
import { startFinger } from "./finger.js";
import { startHand, stopHand } from "./hand.js";
import { $, setText, styled, toast } from "./page.js";
import { say } from "./words.js";

const PASS_KEY = "water-wall-pass";
const TURN_OVER = 4001;
const REPLACED = 4002;
const TRY_AGAIN_LATER = 1013;
// A connection that has this much waiting is stalled, and more would only arrive late.
const MAX_BUFFERED_BYTES = 4096;

let pass = kept(PASS_KEY);
let socket = null;
let state = {};
let serials = null;
let shownWallet = "";

/** What the hand and the finger need. */
const link = {
  periodMs: () => 1000 / (state.rate ?? 15),
  send(message) {
    const open = socket?.readyState === WebSocket.OPEN;
    if (open && socket.bufferedAmount < MAX_BUFFERED_BYTES) socket.send(JSON.stringify(message));
  },
  point(place) {
    $("own").hidden = !place;
    if (place) styled($("own"), { x: place[0], y: place[1] });
  },
};

/** Returns the refusal, if the link's code is not good. */
async function join() {
  const code = location.hash.slice(1);
  while (code) {
    try {
      keep(PASS_KEY, (pass = (await json("join", { code }, pass)).pass));
      history.replaceState(null, "", location.pathname);
      break;
    } catch (error) {
      if (error instanceof Refusal && error.status === 409) return error.message;
      setText($("status"), error.message);
      await sleep(2000);
    }
  }
}

/** Resolves with the closing code. */
function connect() {
  const address = new URL("api/play", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  socket = new WebSocket(address, ["water-wall", pass]);
  state = {};
  socket.onopen = () => link.send({ picture: true });
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") show(JSON.parse(data));
    else showWall(data).finally(() => link.send({ picture: true }));
  };
  return new Promise((resolve) => (socket.onclose = ({ code }) => resolve(code)));
}

async function showWall(jpeg) {
  const [picture, canvas] = [await createImageBitmap(jpeg), $("wall")];
  if (canvas.width !== picture.width || canvas.height !== picture.height) {
    Object.assign(canvas, { width: picture.width, height: picture.height });
    styled(canvas.parentElement, { aspect: picture.width / picture.height });
  }
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
}

function show(news) {
  if (news.catches > state.catches) {
    navigator.vibrate?.(80);
    $("score").animate({ scale: [1.8, 1] }, 300);
  }
  if (news.coupons !== state.coupons) showCoupons();
  state = news;
  styled(document.body, { own: news.colour });
  setText($("name"), news.name);
  setText($("score"), String(news.phase === "idle" ? news.catches : news.score));
  setText($("status"), headline(news));
  $("game").hidden = $("score").hidden = Boolean(news.waiting);
  $("camera").disabled = !news.camera;
}

function headline({ waiting, notice, phase, seconds, rank }) {
  if (waiting) return say("The game is full, so please wait. You are number {place} in the queue.", { place: waiting });
  if (notice) return notice;
  if (phase === "countdown") return say("Get ready: {seconds}", { seconds });
  if (phase === "playing") return say("{seconds} s left", { seconds });
  if (phase === "results") return rank ? say("Time is up! You are number {rank}.", { rank }) : say("Time is up!");
  return say("Find your name on the wall");
}

async function showCoupons() {
  try {
    const coupons = await json("coupons", undefined, pass);
    const wallet = JSON.stringify(coupons);
    if (wallet !== shownWallet) $("coupons").replaceChildren(...coupons.map(couponCard));
    shownWallet = wallet;
    if (serials && coupons.length && !serials.includes(coupons[0].serial)) {
      navigator.vibrate?.([120, 60, 120, 60, 240]);
      toast(say("You won {prize}! Your coupon is below.", { prize: coupons[0].title }));
    }
    serials = coupons.map((coupon) => coupon.serial);
  } catch (error) {
    toast(error.message);
    setTimeout(showCoupons, 10000);
  }
}

async function play() {
  while (pass) {
    while (document.hidden) await sleep(300);
    const code = await connect();
    if (code === REPLACED) return say("You are playing in another tab.");
    if (code === TURN_OVER) return say("Your turn is over. Scan the code on the wall to play again.");
    const full = code === TRY_AGAIN_LATER;
    setText($("status"), full ? say("The game is full, so please wait.") : say("Connecting…"));
    await sleep(full ? 5000 : 1000);
  }
  return say("Scan the code on the wall to play.");
}

addEventListener("hashchange", () => location.hash && location.reload());
// A page that is out of sight leaves its place to another.
document.addEventListener("visibilitychange", () => document.hidden && socket?.close());
setInterval(() => link.send({}), 1000);
startFinger($("wall"), link);
$("camera").onclick = () => startHand(link);

const refusal = await join();
if (pass) showCoupons();
const ending = await play();
setText($("status"), refusal ?? ending);
$("game").hidden = true;
stopHand();
