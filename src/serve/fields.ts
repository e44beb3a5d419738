import { UserError } from "../diagnostics/diagnostic.js";

const MAX_TEXT = 4000;
const MAX_ITEMS = 100;

/** A mistake in one part of the page's form. */
export class FieldError extends UserError {
  constructor(
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

/** An object that came from a page, and may hold anything. */
export class RequestFields {
  readonly #values: Readonly<Record<string, unknown>>;

  constructor(
    values: unknown,
    /** The part of the form that it is, if it is one. */
    readonly field?: string,
  ) {
    if (typeof values !== "object" || values === null) throw new FieldError("The request is malformed.", field);
    this.#values = values as Record<string, unknown>;
  }

  has(name: string): boolean {
    return this.#values[name] !== undefined;
  }

  text(name: string): string {
    const value = this.#values[name] ?? "";
    if (typeof value !== "string" || value.length > MAX_TEXT)
      this.#refuse(name, `a text of at most ${MAX_TEXT} characters`);
    // A column that is pasted from a spreadsheet has tabs or line breaks, and XML can hold no other control character.
    return value.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ").trim();
  }

  whole(name: string, [least, most]: readonly [number, number]): number {
    const value = this.#values[name];
    if (typeof value !== "number" || !Number.isInteger(value) || value < least || value > most)
      this.#refuse(name, `a whole number from ${least} to ${most}`);
    return value;
  }

  number(name: string): number {
    const value = this.#values[name];
    return typeof value === "number" && Number.isFinite(value) ? value : this.#refuse(name, "a number");
  }

  oneOf<T extends string>(name: string, choices: readonly T[]): T {
    return choices.find((each) => each === this.text(name)) ?? this.#refuse(name, `one of ${choices.join(", ")}`);
  }

  boolean(name: string): boolean {
    return this.#values[name] === true;
  }

  part(name: string): RequestFields {
    return new RequestFields(this.#values[name]);
  }

  list(name: string): RequestFields[] {
    const items = this.#values[name] ?? [];
    if (!Array.isArray(items) || items.length > MAX_ITEMS) this.#refuse(name, `a list of at most ${MAX_ITEMS}`);
    return items.map((item, index) => new RequestFields(item, `${name}.${index}`));
  }

  #refuse(name: string, wanted: string): never {
    throw new FieldError(`The ${name} must be ${wanted}.`, this.field ?? name);
  }
}
