import { byId } from "../../../ui/web/page/dom.js";

/**
 * Makes a list add what is picked from it. Keys change a closed list's value at each press, so what they reach is added
 * only by Enter or by the button beside it.
 */
export function setUpAdder(id: string, add: (value: string) => void): void {
  const [list, button] = [byId<HTMLSelectElement>(id), byId<HTMLButtonElement>(`${id}-button`)];
  let isBrowsing = false;
  const commit = (): void => {
    const { value } = list;
    list.value = "";
    button.hidden = true;
    if (!value) return;
    add(value);
    list.parentElement!.dispatchEvent(new Event("input", { bubbles: true }));
  };
  list.onkeydown = (event) => {
    isBrowsing = event.key !== "Enter" && event.key !== " " && !event.altKey;
    if (event.key !== "Enter" || !list.value) return;
    event.preventDefault();
    commit();
  };
  list.onpointerdown = list.onblur = () => (isBrowsing = false);
  list.oninput = (event) => {
    event.stopPropagation();
    if (isBrowsing) button.hidden = !list.value;
    else commit();
  };
  button.onclick = () => {
    commit();
    list.focus();
  };
}
