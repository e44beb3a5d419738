import type { Place, Source } from "../../diagnostics/diagnostic.js";
import type { BasicType, DataType, Sharing } from "../model.js";

/** A value from a module, in its standard spelling, and where it is written. */
export interface LocatedText {
  readonly text: string;
  readonly place: Place;
}

/** The text of a cell that may be empty. */
export type CellText = LocatedText | undefined;

/** What one file says, whatever its dialect. Nothing in it is resolved, and what the file leaves out is absent. */
export interface Module {
  readonly source: Source;
  /** The name that it gives itself, or else that of its file. */
  readonly name: string;
  readonly dependencies: readonly string[];
  readonly objectRoot?: ClassDraft;
  readonly interactionRoot?: ClassDraft;
  readonly dataTypes: readonly TypeDraft[];
  readonly dimensions: readonly (NamedDraft & { readonly upperBound?: LocatedText })[];
  readonly updateRates: readonly (NamedDraft & { readonly rate?: LocatedText })[];
  readonly transportations: readonly string[];
  readonly switches: ReadonlyMap<string, LocatedText>;
  /** The types named in the tables that the model does not keep: time, tags and the like. */
  readonly otherTypeUses: readonly { readonly table: string; readonly type: LocatedText }[];
}

export interface NamedDraft {
  readonly name: LocatedText;
  readonly semantics?: string;
}

export interface FieldDraft extends NamedDraft {
  readonly dataType?: LocatedText;
}

export interface DeliveryDraft extends NamedDraft {
  readonly order?: LocatedText;
  readonly transportation?: LocatedText;
  readonly dimensions: readonly LocatedText[];
  readonly sharing?: Sharing;
}

export type MemberDraft = FieldDraft & DeliveryDraft;

export interface ClassDraft extends DeliveryDraft {
  readonly members: readonly MemberDraft[];
  readonly subclasses: readonly ClassDraft[];
  readonly directedInteractions: readonly LocatedText[];
}

/** One shape for every kind of data type. Each kind fills in its own columns. */
export interface TypeDraft extends FieldDraft {
  readonly kind: DataType["kind"];
  readonly size?: LocatedText;
  readonly endian?: LocatedText;
  readonly number?: BasicType["number"];
  readonly units?: string;
  readonly cardinality?: LocatedText;
  readonly encoding?: LocatedText;
  readonly discriminant?: LocatedText;
  readonly enumerators?: readonly EnumeratorDraft[];
  readonly fields?: readonly FieldDraft[];
  readonly alternatives?: readonly AlternativeDraft[];
}

export interface EnumeratorDraft {
  readonly name: LocatedText;
  readonly values: readonly LocatedText[];
}

export interface AlternativeDraft extends FieldDraft {
  readonly enumerators: readonly LocatedText[];
}

/** The same place with another text. Finding a place takes time, so it waits until a message needs it. */
export function respell(word: LocatedText, text: string): LocatedText {
  if (text === word.text) return word;
  return {
    text,
    get place() {
      return word.place;
    },
  };
}

/** The name of a source's file, without its folder and extension. */
export function fileStem({ file }: Source): string {
  return file.replace(/^.*[\\/]/s, "").replace(/\.\w+$/, "");
}
