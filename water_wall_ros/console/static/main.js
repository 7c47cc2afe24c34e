// Finds out who is asking, and shows the page for staff, the page for players, or the form for a token.

import { currentToken, json, repeat, sleep, useToken } from "./api.js";
import { $, showHeadline } from "./page.js";
import { refreshStaff, startStaff } from "./staff.js";
import { startWall } from "./wall.js";

const UNAUTHORIZED = 401;
const STAFF_REFRESH_MS = 700;
const PLAYER_REFRESH_MS = 3000;

/** A link may end in #TOKEN, which is kept and taken out of the address bar. */
function takeTokenFromLink() {
  if (location.hash.length < 2) return false;
  useToken(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  return true;
}

function showOffline(error) {
  if (error.status === UNAUTHORIZED) location.reload();
  document.body.classList.add("offline");
  showHeadline("error", "No connection to the wall. Trying again…");
}

function askForToken() {
  showHeadline("", "Locked");
  $("sign-in-problem").textContent = currentToken() ? "That token is not this wall's, or is no longer." : "";
  $("sign-in").hidden = false;
  return new Promise((resolve) => {
    $("sign-in").onsubmit = (event) => {
      event.preventDefault();
      useToken($("token").value.trim().replace(/.*#/, "").replace(/[^\w-]/g, "-"));
      resolve();
    };
  });
}

async function findRole() {
  for (;;) {
    try {
      return (await json("role")).role;
    } catch (error) {
      if (error.status !== UNAUTHORIZED) showOffline(error);
      await (error.status === UNAUTHORIZED ? askForToken() : sleep(1000));
    }
  }
}

async function refreshPlayer() {
  await json("role");
  showHeadline("ok", "Connected");
}

takeTokenFromLink();
addEventListener("hashchange", () => takeTokenFromLink() && location.reload());
$("headline").onclick = () => $("health-card").scrollIntoView({ behavior: "smooth" });

const staff = (await findRole()) === "staff";
document.body.classList.toggle("staff", staff);
$("sign-in").hidden = true;
document.querySelector("main").hidden = false;
startWall();
if (staff) startStaff();
async function refresh() {
  await (staff ? refreshStaff() : refreshPlayer());
  document.body.classList.remove("offline");
}
repeat(staff ? STAFF_REFRESH_MS : PLAYER_REFRESH_MS, refresh, showOffline);
