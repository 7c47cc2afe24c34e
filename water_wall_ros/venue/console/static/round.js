// The staff's card for rounds, phones and named prizes.

import { json, repeat } from "./api.js";
import { download } from "./counts.js";
import { $, element, setText, styled, toast } from "./page.js";
import { say } from "./words.js";

const LEADERS = 5;

export function startRound() {
  $("download-prizes").onclick = () => download("prizes.csv").catch((error) => toast(error.message));
  repeat(700, async () => showRound(await json("round")));
  repeat(3000, async () => showPrizes(await json("prizes")));
}

function showRound({ phase, seconds, players, link, code, playing, waiting }) {
  const states = {
    countdown: say("Get ready: {seconds}", { seconds }),
    playing: say("{seconds} s left", { seconds }),
    results: say("Time is up!"),
  };
  setText($("round-state"), states[phase] ?? "");
  $("start-round").disabled = phase === "countdown" || phase === "playing";
  const rows = players.slice(0, LEADERS).flatMap(({ name, colour, score }) => [
    styled(element("dt", {}, name), { dim: colour }),
    element("dd", {}, String(score)),
  ]);
  $("leaders").replaceChildren(...rows);
  $("join").hidden = !link;
  if (link && $("join-code").src !== code) $("join-code").src = code;
  setText($("join-link"), link);
  setText($("phones"), say("Phones: {playing} playing, {waiting} waiting", { playing, waiting }));
}

function showPrizes(prizes) {
  $("stock").hidden = !prizes.length;
  const rows = prizes.flatMap(({ name, given, left }) => [
    element("dt", {}, name),
    element("dd", {}, say("{given} won, {left} left", { given, left })),
  ]);
  $("prizes").replaceChildren(...rows);
}
