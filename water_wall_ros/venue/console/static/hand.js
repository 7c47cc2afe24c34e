// Plays with a hand in front of the phone's camera. Pictures go to a worker on the phone, and nowhere else.

import { sleep } from "./api.js";
import { isTouching } from "./finger.js";
import { $, setText } from "./page.js";
import { say } from "./words.js";

// As PHONE_MARGIN in hands/gestures.py.
const MARGIN = 0.22;
const CAMERA = { facingMode: "user", width: { ideal: 640 }, height: { ideal: 480 }, frameRate: { ideal: 30 } };

let stream = null;

export async function startHand(link) {
  $("camera").hidden = true;
  setText($("advice"), say("Getting the camera ready…"));
  const worker = new Worker("worker.js");
  const ask = (message, transfer) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data));
      worker.onerror = reject;
      worker.postMessage(message, transfer);
    });
  try {
    stream = await navigator.mediaDevices.getUserMedia({ video: CAMERA });
    Object.assign($("mirror"), { srcObject: stream, hidden: false });
    await Promise.all([$("mirror").play(), ask({})]);
    await follow($("mirror"), ask, link);
  } catch (error) {
    console.warn(error);
  }
  worker.terminate();
  stopHand();
  link.point(null);
  $("camera").hidden = false;
  setText($("advice"), say("The camera cannot be used. Drag a finger over a packet in the picture, and hold it."));
}

export function stopHand() {
  for (const track of stream?.getTracks() ?? []) track.stop();
  $("mirror").hidden = true;
}

async function follow(video, ask, link) {
  for (let due = 0; stream.active; ) {
    await sleep(due - performance.now());
    await new Promise((resolve) => video.requestVideoFrameCallback?.(resolve) ?? requestAnimationFrame(resolve));
    const now = performance.now();
    due = Math.max(due + link.periodMs(), now);
    if (isTouching()) continue;
    const picture = await createImageBitmap(video);
    const size = [picture.width, picture.height];
    const { hand } = await ask({ picture, now }, [picture]);
    link.send({ t: now / 1000, size, hand });
    link.point(hand && onWall(hand));
    video.classList.toggle("found", Boolean(hand));
    const advice = hand ? say("Close your hand on a packet, and hold it") : say("Hold one hand up, well back from the phone");
    setText($("advice"), advice);
  }
}

/** The palm is midway between joints 1 and 5. */
function onWall(hand) {
  const [x, y] = [0, 1].map((axis) => (hand[3 + axis] + hand[15 + axis]) / 2);
  return [1 - x, y].map((share) => Math.min(Math.max((share - MARGIN) / (1 - 2 * MARGIN), 0), 1));
}
