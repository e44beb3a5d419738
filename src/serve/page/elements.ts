/** What all three sections build and update their elements with. */
import { commandBox, type CommandBox } from "../../ui/web/page/command-box.js";
import { byId, make, setText, tell } from "../../ui/web/page/dom.js";
import type { ShownTable } from "./studies/protocol.js";

export const complain = ({ message }: Error): void => tell(message, true);

/** Shows a text in an element, which is hidden without one. */
export function showText(id: string, text: string | undefined): void {
  setText(Object.assign(byId(id), { hidden: !text }), text ?? "");
}

const itemsShown = new WeakMap<Element, string>();

/** Gives an element a child for each item. That of an unchanged item stays, with its focus and a frame's place. */
export function showItems<Item, Child extends HTMLElement>(
  id: string,
  items: readonly Item[],
  build: (item: Item) => Child,
): Child[] {
  const parent = byId(id);
  const old = [...parent.children] as Child[];
  const children = items.map((item) => {
    const text = JSON.stringify(item);
    const at = old.findIndex((child) => itemsShown.get(child) === text);
    const child = at < 0 ? build(item) : old.splice(at, 1)[0];
    itemsShown.set(child, text);
    return child;
  });
  for (const child of old) child.remove();
  for (const [at, child] of children.entries())
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
  return children;
}

/** The same for one item, or none. */
export function showItem<Item>(id: string, item: Item | false | undefined, build: (item: Item) => HTMLElement): void {
  showItems(id, item ? [item] : [], build);
}

/** Makes a function that tells whether its arguments differ from those of the call before. */
export function changeTest(): (...values: unknown[]) => boolean {
  let last: string | undefined;
  return (...values) => last !== (last = JSON.stringify(values));
}

export function markCurrent(links: readonly HTMLAnchorElement[], address: string): void {
  for (const link of links) link.ariaCurrent = link.getAttribute("href") === address ? "page" : null;
}

/** Adds a box for a command to an element, and returns the function that shows one there. */
export function commandIn(id: string, label?: string): CommandBox["show"] {
  const { element, show } = commandBox(label);
  byId(id).append(element);
  return show;
}

export const option = (value: string, text = value): HTMLOptionElement => new Option(text, value);

/** `choices` has the text for each value. */
export const selectOf = (
  choices: Record<string, string>,
  properties: Partial<HTMLSelectElement> = {},
): HTMLSelectElement =>
  make("select", properties, ...Object.entries(choices).map(([value, text]) => option(value, text)));

/** Keeps the choice if it is still there, and leaves an unchanged list alone, since it may be open. */
export function setOptions(select: HTMLSelectElement, given: readonly (string | HTMLOptionElement)[]): void {
  const { value } = select;
  const options = given.map((each) => (typeof each === "string" ? option(each) : each));
  if (options.length === select.length && options.every((each, index) => each.isEqualNode(select.options[index])))
    return;
  select.replaceChildren(...options);
  if (options.some((each) => each.value === value)) select.value = value;
}

export function tableOf({ title, note = "", head, labels, rows }: ShownTable): HTMLElement {
  const row = (cells: readonly string[], tag: "th" | "td"): HTMLElement =>
    make("tr", {}, ...cells.map((cell, at) => make(tag, { className: at < labels ? "label" : "" }, cell)));
  const body = make("tbody", {}, ...rows.map((cells) => row(cells, "td")));
  const table = make("table", {}, make("caption", { hidden: !title }, title), make("thead", {}, row(head, "th")), body);
  return make("div", { className: "scroll findings", tabIndex: 0 }, table, make("p", { className: "faint" }, note));
}

/** Resolves with the answer that is chosen, or with "" for none. The focus starts on the button that gives none. */
export function askUser(title: string, text: string, ...answers: string[]): Promise<string> {
  const button = (value: string): HTMLButtonElement =>
    // The second click of a double click must not answer the question that its first has raised.
    make(
      "button",
      { onclick: ({ detail }) => detail > 1 || dialog.close(value), autofocus: !value },
      value || "Go back",
    );
  const bar = make("div", { className: answers.length > 1 ? "stack" : "bar" }, ...["", ...answers].map(button));
  const dialog = make(
    "dialog",
    { className: "card", ariaLabel: title },
    make("h2", {}, title),
    make("p", {}, text),
    bar,
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}
