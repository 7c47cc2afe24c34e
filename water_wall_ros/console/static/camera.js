// The camera's picture, and each hand's pinch and fist against their thresholds.

import { follow } from "./api.js";
import { $, element, setOptions, styled } from "./page.js";

// The ends of each gauge: a closed hand's measure and a wide open one's.
const SCALES = { pinch: [0, 1.4], fist: [0.8, 2.1] };
const GRIPS = { open: "open", pinch: "pinching", fist: "a fist" };

export function startCamera() {
  $("show-camera").onclick = () => {
    const show = $("camera-view").hidden;
    $("camera-view").hidden = !show;
    $("camera-hint").hidden = show;
    $("show-camera").textContent = show ? "Hide the camera" : "Show the camera";
  };
  const path = () => ($("camera-view").hidden ? null : `picture/camera?station=${$("station").value}&`);
  follow($("camera"), path, (frame) => {
    $("camera-note").hidden = Boolean(frame);
    $("hands").replaceChildren(...(frame ? JSON.parse(frame.headers.get("X-Hands")) : []).map(handGauges));
  });
}

export function showCameras(stations) {
  setOptions($("station"), stations, (station) => station || "Main camera");
  $("station").hidden = stations.length < 2;
}

function handGauges(hand) {
  const title = element("strong", {}, `Hand ${hand.id} is ${GRIPS[hand.grip]}`);
  return element("div", { className: "hand" }, title, ...gauge("Pinch", hand.pinch), ...gauge("Fist", hand.fist));
}

function gauge(name, measures) {
  const [low, high] = SCALES[name.toLowerCase()];
  const [now, closes, opens] = measures.map((value) => `${100 * Math.min(Math.max((value - low) / (high - low), 0), 1)}%`);
  const bar = element("div", { className: "gauge", title: `Starts below ${measures[1]}, ends above ${measures[2]}` });
  return [element("small", {}, name), styled(bar, { now, closes, opens }), element("small", {}, measures[0].toFixed(2))];
}
