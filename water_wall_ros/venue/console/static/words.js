// The page's words, in the language that the server chose for this browser.

import translations from "./translations.js";

export const language = document.documentElement.lang;

/** `template` must be a literal, since it is also the catalogue's key. */
export function say(template, values = {}) {
  return (translations[template] ?? template).replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}
