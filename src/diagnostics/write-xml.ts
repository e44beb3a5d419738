import type { XmlElement } from "./xml.js";

export interface XmlTree extends Pick<XmlElement, "name" | "attributes"> {
  readonly children: readonly XmlTree[];
}

/** Text that stays text in XML or HTML: between tags, and in an attribute with either quotation mark. */
export function escapeXml(text: string): string {
  return text.replace(/[&<>"'\t\r\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Elements and their attributes, a tag to a line. */
export function writeXml({ name, attributes, children }: XmlTree, indent = ""): string {
  const tag = [name, ...Object.entries(attributes).map(([key, text]) => `${key}="${escapeXml(text)}"`)].join(" ");
  if (children.length === 0) return `${indent}<${tag}/>\n`;
  return `${indent}<${tag}>\n${children.map((child) => writeXml(child, `${indent}  `)).join("")}${indent}</${name}>\n`;
}
