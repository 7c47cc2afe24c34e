// Builds the page's elements. Text from the wall only ever becomes text nodes, never markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Gives an element CSS variables. */
export function styled(target, variables) {
  for (const [name, value] of Object.entries(variables)) target.style.setProperty(`--${name}`, value);
  return target;
}

/** Leaves text that is unchanged alone, so that a screen reader does not repeat it. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export function setOptions(select, values, label = (value) => value) {
  if (JSON.stringify([...select.options].map((option) => option.value)) !== JSON.stringify(values)) {
    select.replaceChildren(...values.map((value) => element("option", { value })));
  }
  for (const option of select.options) setText(option, label(option.value));
}

export function showHeadline(level, text) {
  $("headline").className = level;
  setText($("headline").lastElementChild, text);
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

let toastTimer;
export function toast(text) {
  $("toast").textContent = sentence(text);
  $("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), 2500 + 40 * text.length);
}
