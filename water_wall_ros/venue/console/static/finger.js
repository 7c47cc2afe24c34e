// Plays with a finger on the wall's picture.

import { sleep } from "./api.js";

let touch = null;

export const isTouching = () => touch !== null;

export function startFinger(surface, link) {
  function place({ clientX, clientY }) {
    const box = surface.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  }
  async function report(own) {
    while (touch === own) {
      link.send({ t: performance.now() / 1000, finger: own.place });
      await sleep(link.periodMs());
    }
  }
  surface.onpointerdown = (event) => {
    if (touch) return;
    surface.setPointerCapture(event.pointerId);
    report((touch = { id: event.pointerId, place: place(event) }));
    link.point(touch.place);
  };
  surface.onpointermove = (event) => {
    if (touch?.id === event.pointerId) link.point((touch.place = place(event)));
  };
  surface.onpointerup = surface.onpointercancel = (event) => {
    if (touch?.id !== event.pointerId) return;
    touch = null;
    link.send({ t: performance.now() / 1000, finger: null });
    link.point(null);
  };
}
