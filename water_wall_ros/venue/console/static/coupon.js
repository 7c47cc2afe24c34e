// A coupon, as its winner sees it.

import { element } from "./page.js";
import { say } from "./words.js";

export function couponCard({ title, picture, voucher, qr, status, state, serial, day, last_day, rehearsal }) {
  const parts = [
    rehearsal && element("p", { className: "mark" }, say("REHEARSAL: not a real prize")),
    picture && element("img", { className: "prize", src: picture, alt: "" }),
    element("h2", {}, title),
    voucher && element("p", { className: "voucher" }, voucher),
    element("img", { className: "qr", src: qr, alt: say("The coupon's QR code") }),
    element("strong", {}, state),
    last_day && element("p", {}, say("Last day to redeem it: {day}", { day: last_day })),
    status === "valid" && element("small", {}, say("Take a screenshot, so that you have it without the Wi-Fi.")),
    element("small", {}, `${serial} · ${day}`),
  ];
  return element("article", { className: `coupon ${status}` }, ...parts.filter(Boolean));
}
