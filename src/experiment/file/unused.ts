import type { Element } from "../../settings/element.js";

/** An interaction can give agents another behaviour, which may use what their first one does not. */
export const sendsInteractions = (elements: readonly Element[]): boolean =>
  elements.some((each) => each.is("event") && each.text("send"));
