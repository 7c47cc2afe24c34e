// Shows the coupon whose code follows the # of the link.

import { json } from "./api.js";
import { couponCard } from "./coupon.js";
import { $ } from "./page.js";

addEventListener("hashchange", () => location.reload());
try {
  $("coupons").append(couponCard(await json("coupon", { code: location.hash.slice(1) }, "")));
  $("status").hidden = true;
} catch (error) {
  $("status").textContent = error.message;
}
