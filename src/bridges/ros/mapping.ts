import type { Values } from "../../settings/parameters.js";
import { wordsOf } from "../../settings/section.js";
import { about, BadKey } from "../../settings/bad-key.js";
import type { Classes, UsedInteractions, UsedObjects } from "./classes.js";
import { FieldMap, ID } from "./field-map.js";
import { NUMBER, TEXT, type ValueKind, type RecordKind } from "./kinds.js";
import { plainTypeName } from "./msg/definition.js";
import { type SUBSCRIBE } from "./settings.js";
import { topicName, type RosTopics } from "./topics.js";

/** What routes are made with. */
export interface RouteContext {
  readonly classes: Classes;
  readonly topics: RosTopics;
  readonly kindOf: (type: string) => ValueKind;
  readonly version: 1 | 2;
}

/** What `<publish>` and `<subscribe>` have in common, checked. */
export interface TopicMapping {
  readonly type: string;
  readonly objects?: UsedObjects;
  readonly interactions?: UsedInteractions;
  readonly ids: readonly string[];
  readonly fields: FieldMap;
  /** Whether each id has a topic of its own. */
  readonly perId: boolean;
}

export function readMapping(
  element: Omit<Values<typeof SUBSCRIBE>, "wait">,
  direction: "publish" | "subscribe",
  { classes, kindOf }: RouteContext,
): TopicMapping {
  for (const key of ["topic", "type"] as const) if (!element[key].trim()) throw new BadKey(key, "it needs a value");
  if (!element.class && !element.interaction) throw new BadKey("class", "name a class or an interaction");
  about("topic", () => topicName(element.topic));
  const type = plainTypeName(element.type.trim());
  if (!type.includes("/")) throw new BadKey("type", `"${type}" needs its package, as in geometry_msgs/Twist`);
  const message = about("type", () => kindOf(type)) as RecordKind;
  const objects = element.class ? about("class", () => classes.objects(element.class)) : undefined;
  const interactions = element.interaction
    ? about("interaction", () => classes.interactions(element.interaction))
    : undefined;

  const { kind, name } = (interactions ?? objects)!;
  const members = interactions && direction === "publish" ? withTimeAndSender(kind) : kind;
  const fields = about("fields", () => new FieldMap(element.fields, message, members, name, direction));
  const ids = [...new Set(wordsOf(element.ids))];
  return { type, objects, interactions, ids, fields, perId: element.topic.includes(ID) };
}

function withTimeAndSender({ fields }: RecordKind): RecordKind {
  const extra = Object.entries({ time: NUMBER, sender: TEXT }).filter(([name]) => !fields.has(`${name}$`));
  return { is: "record", fields: new Map([...fields, ...extra]) };
}
