import type { Resident } from "../agents/spaces/residents.js";
import { allowFields, type HlaObject, type MemberInfo, type ObjectClass } from "../federate/store/classes.js";
import { getOrInsert } from "../system/get-or-insert.js";

/** An object of a population. */
export type LiveAgent = HlaObject &
  Resident &
  Record<string, unknown> & {
    /** Undefined once it has been deleted. */
    readonly $population?: object;
    /** The step in which it was made. */
    $born: number;
    /** Sets each attribute but its place, from `values` or else from `others`. */
    $assign(values: object, others: object): void;
    /** Drops its copies of values, so that reading them after its death is an error. */
    $forget(): void;
  };

/** The class of a population's objects. */
export interface AgentClass extends ObjectClass {
  /** Whether it has an attribute for each of these values. */
  $knows(values: object): boolean;
}

/** Numbers the classes. That also keeps their texts apart, where V8 would let them share what it learns. */
let compiled = 0;
const made = new WeakMap<ObjectClass, Map<string, AgentClass>>();

/**
 * A subclass whose accessors tell the population's space and indexes of each change. It is compiled from text, as
 * generated classes are, so that V8 sees one class and one kind of column in each accessor. It serves every run.
 */
export function agentClassOf(base: ObjectClass, published: readonly string[], place?: string): AgentClass {
  const classes = getOrInsert(made, base, () => new Map());
  return getOrInsert(classes, JSON.stringify([published, place]), () => compile(base, published, place));
}

function compile(base: ObjectClass, published: readonly string[], place?: string): AgentClass {
  const members = base.fom.members
    .map((member, index) => ({ ...member, index, name: JSON.stringify(member.property) }))
    .filter(({ property }) => published.includes(property));
  const others = members.filter(({ property }) => property !== place);
  const copies = others.filter(isChoice).map(({ index }) => `$copy${index}`);
  const references = [...(place === "position" ? ["$point", "$indexed"] : []), "$rare"];
  const cleared = (fields: readonly string[]): string => fields.map((name) => `this.${name} = undefined;`).join(" ");
  const assignments = others.map(
    ({ name }) => `if ((value = values[${name}] ?? others[${name}]) !== undefined) this[${name}] = value;`,
  );
  const accessors = members.map((each) => (each.property === place ? placeAccessors : valueAccessors)(each));
  // The constructor of HlaObject has met too many classes to be fast. Only a model's own subclass adds anything to it.
  const isSubclass = !Object.hasOwn(base, "fom");
  const resident = "this.$place = -1; this.$slot = 0;";
  // A loop over agents fetches `$row` ahead. It comes after the fields that a turn uses, so those are fetched with it.
  const fields = `${cleared(copies)} ${resident} this.$columns = columns; this.$table = table; ${cleared(references)}`;
  const text = `return class Agent ${isSubclass ? "extends base" : ""} {
    constructor(table, columns, row) {
      ${isSubclass ? `super(table, columns, row); ${resident}` : `${fields} this.$row = row;`}
      this.$born = 0;
    }
    get $kind() { return ${++compiled}; }
    get $population() { return this.$table.population; }
    ${RARE_FIELDS.map(rareAccessors).join("\n")}
    static $knows(values) {
      for (const name in values) if (${members.map(({ name }) => `name !== ${name}`).join(" && ") || true}) return false;
      return true;
    }
    $assign(values, others) { let value; ${assignments.join("\n")} }
    $forget() { ${cleared(copies)} }
    [Symbol.for("nodejs.util.inspect.custom")]() {
      return this.$row < 0 ? { id: this.id } : { id: this.id, ${members.map(({ name }) => `${name}: this[${name}]`)} };
    }
    ${accessors.join("\n")}
  };`;
  const type = Object.setPrototypeOf(new Function("base", text)(base), base) as AgentClass;
  Object.setPrototypeOf(type.prototype, base.prototype as object);
  allowFields(type.prototype as object, [...references, ...copies, "$place", "$slot", "$born"]);
  return type;
}

/** Few agents use these, so they lie in an object apart. The smaller the agents, the more of them the cache holds. */
const RARE_FIELDS = ["$id", "$state", "$memory"];

function rareAccessors(name: string): string {
  const empty = `{ ${RARE_FIELDS.map((each) => `${each}: undefined`).join()} }`;
  return `get ${name}() { return this.$rare?.${name}; } set ${name}(value) { (this.$rare ??= ${empty}).${name} = value; }`;
}

/** `name` is quoted. */
type QuotedMember = MemberInfo & { readonly index: number };

const isChoice = ({ codec }: MemberInfo): boolean => /string|boolean/.test(typeof codec.initial());

/** An agent that has been deleted has columns that throw. Only the space knows a place that nobody else reads. */
function placeAccessors({ name, index, codec }: QuotedMember): string {
  const column = `this.$columns[${index}]`;
  const axes = Object.keys(codec.initial() as object);
  const isPlain = /^x,y(,z)?$/.test(String(axes)) && /^(Int32|Float64)Array$/.test(codec.packed?.array.name ?? "");
  const isExact = isPlain && (name === '"cell"' || codec.packed?.array === Float64Array);
  const store = (numbers: readonly string[], value: string): string => {
    if (!isExact) return `${column}.set(this.$row, ${value});`;
    const lanes = numbers.map((number, lane) => `values[${axes.length} * row + ${lane}] = ${number};`);
    return `const column = ${column}, row = this.$row, { values } = column; column.touch(row); ${lanes.join(" ")}`;
  };
  return `get ${name}() { return this.$row < 0 ? ${column}.get(this.$row) : this.$population.space.placeOf(this); }
    set ${name}(value) { if (this.$row < 0) ${column}.get(this.$row); this.$population.space.moveTo(this, value); }
    $store(value) { if (!${column}.isTracked) return; ${store(
      axes.map((axis) => `value.${axis} ?? 0`),
      "value",
    )} }
    $storeCell(x, y) { if (!${column}.isTracked) return; ${store(["x", "y", "0"].slice(0, axes.length), "{ x, y }")} }`;
}

/** An agent keeps a copy of each text and switch. A text that has been a key is one that V8 compares by its address. */
function valueAccessors(member: QuotedMember): string {
  const { name, index, codec } = member;
  const [column, copy] = [`this.$columns[${index}]`, `this.$copy${index}`];
  const [read, write] = [`${column}.get(this.$row)`, `${column}.set(this.$row, value)`];
  // Short enough for V8 to copy into every caller, where the number needs no box.
  if (codec.packed?.array === Float64Array && typeof codec.initial() === "number")
    return `get ${name}() { return ${column}.getFloat(this.$row); } set ${name}(value) { ${column}.setFloat(this.$row, value); }`;
  if (!isChoice(member)) return `get ${name}() { return ${read}; } set ${name}(value) { ${write}; }`;
  const type = typeof codec.initial();
  return `get ${name}() { return ${copy} ?? this.$read${index}(); }
    $read${index}() { return (${copy} = ${type === "string" ? `Object.keys({ [${read}]: 0 })[0]` : read}); }
    set ${name}(value) {
      if (value !== undefined && value === ${copy}) return ${column}.touchOwn(this.$row);
      if (this.$row < 0) ${read};
      const { indexes } = this.$population, old = indexes.isInUse && this[${name}];
      ${write};
      ${copy} = typeof value === "${type}" ? value : undefined;
      if (indexes.isInUse) indexes.change(this, ${name}, old, this[${name}]);
    }`;
}
