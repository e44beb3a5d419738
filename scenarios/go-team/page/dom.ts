import { COLOURS } from "../words.js";

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Strings among the children become text, never markup. */
export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function tinted<T extends HTMLElement>(element: T, team: string): T {
  element.style.setProperty("--team", COLOURS[team]);
  return element;
}

const shown = new Map<string, string>();

/** Fills an element anew only when `data` has changed, so that a click or a selection is not lost under way. */
export function refill(id: string, data: unknown, children: () => (Node | string)[]): boolean {
  const json = JSON.stringify(data);
  if (shown.get(id) === json) return false;
  shown.set(id, json);
  byId(id).replaceChildren(...children());
  return true;
}
