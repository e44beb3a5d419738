/**
 * One checked, merged object model, whatever dialect its modules were in.
 * It is plain JSON data, so the RTI can hand it to a federate that has no XML parser loaded.
 */
export interface ObjectModel {
  /** Parents before their children. The first is `HLAobjectRoot`. */
  readonly objectClasses: readonly ClassDefinition[];
  /** Parents before their children. The first is `HLAinteractionRoot`. */
  readonly interactionClasses: readonly ClassDefinition[];
  readonly dataTypes: readonly DataType[];
  readonly dimensions: readonly Dimension[];
  readonly updateRates: readonly UpdateRate[];
  /** The switches that some module sets, such as `autoProvide: "true"` or `automaticResignAction: "NoAction"`. */
  readonly switches: Readonly<Record<string, string>>;
}

export const OBJECT_ROOT = "HLAobjectRoot";
export const INTERACTION_ROOT = "HLAinteractionRoot";
export const PRIVILEGE = "HLAprivilegeToDeleteObject";

export type Order = "Receive" | "TimeStamp";
export type Sharing = "Neither" | "Publish" | "Subscribe" | "PublishSubscribe";

interface Described {
  readonly name: string;
  readonly semantics?: string;
  /** Set on what the standard MIM defines. */
  readonly standard?: true;
}

/** How an attribute or an interaction class travels. */
export interface Delivery {
  readonly order: Order;
  /** `HLAreliable`, `HLAbestEffort`, or a name from the FOM's own table. */
  readonly transportation: string;
  readonly dimensions: readonly string[];
}

/** An object class or an interaction class. Its `name` is fully qualified: `HLAobjectRoot.Animal.Fish`. */
export interface ClassDefinition extends Described, Delivery {
  readonly parent?: string;
  readonly sharing: Sharing;
  /** The attributes or parameters that this class declares, without the inherited ones. */
  readonly members: readonly ClassMember[];
  /** HLA 4: the qualified names of the interaction classes that can be directed at an instance. */
  readonly directedInteractions?: readonly string[];
}

/** An attribute or a parameter. A parameter travels as its class does. */
export interface ClassMember extends Described, Delivery {
  /** Absent for `NA` and in FED files: the value is then raw bytes. */
  readonly dataType?: string;
  readonly sharing: Sharing;
}

export interface Dimension extends Described {
  readonly upperBound?: number;
}

export interface UpdateRate extends Described {
  readonly hertz: number;
}

export type DataType = BasicType | SimpleType | EnumeratedType | ArrayType | RecordType | VariantType;

export interface BasicType extends Described {
  readonly kind: "basic";
  readonly bits: number;
  readonly endian: "Big" | "Little";
  /** `opaque` where the FOM does not tell what the bits mean. */
  readonly number: "signed" | "unsigned" | "float" | "opaque";
}

export interface SimpleType extends Described {
  readonly kind: "simple";
  readonly representation: string;
  readonly units?: string;
}

export interface EnumeratedType extends Described {
  readonly kind: "enumerated";
  readonly representation: string;
  readonly enumerators: readonly { readonly name: string; readonly values: readonly string[] }[];
}

export interface ArrayType extends Described {
  readonly kind: "array";
  readonly element: string;
  /** One range of lengths per dimension. `max` is absent where there is no upper limit. */
  readonly cardinality: readonly { readonly min: number; readonly max?: number }[];
  readonly encoding: string;
}

export interface RecordType extends Described {
  readonly kind: "record";
  readonly fields: readonly RecordField[];
  readonly encoding: string;
}

export interface RecordField extends Described {
  readonly dataType: string;
}

export interface VariantType extends Described {
  readonly kind: "variant";
  readonly discriminant: RecordField;
  readonly alternatives: readonly Alternative[];
  readonly encoding: string;
}

export interface Alternative extends Described {
  /** The enumerators that select it, with ranges and `HLAother` spelled out. */
  readonly enumerators: readonly string[];
  /** Absent where the variant holds only its discriminant. */
  readonly dataType?: string;
}
