import type { Source } from "../../diagnostics/diagnostic.js";
import type { Message } from "../messages.js";
import type { Bound } from "../shared/clock.js";
import type { Holdings } from "../shared/holdings.js";
import type { Publisher } from "../shared/publications.js";
import type { Region } from "../shared/regions.js";
import type { Retractor } from "../shared/retractions.js";
import type { Fdd, Range, ResignAction, TimeImplementation } from "../vocabulary.js";

/** A federation's persistent state. It is plain data, and a snapshot stores it as it is. */
export interface State {
  modules: readonly Source[];
  fdd: Fdd;
  readonly timeImplementation: TimeImplementation;
  readonly members: JoinedFederate[];
  readonly instances: Map<number, Instance>;
  readonly instancesByClass: Map<number, Set<Instance>>;
  /** The names in use, apart from default names. */
  readonly names: Set<string>;
  /** Who holds each reserved name. */
  readonly reserved: Map<string, number>;
  readonly regions: Map<number, RegionInUse>;
  readonly points: Map<string, SynchronizationPoint>;
  lastFederate: number;
  /** Numbers the messages, and so gives each sender's sequence. */
  lastSerial: number;
  autoProvide: boolean;
  /** The switches of the FOM that it was created with. */
  readonly switches?: Fdd["model"]["switches"];
  lastSave?: SaveRequest;
}

export interface SaveRequest {
  readonly label: string;
  readonly time: number | undefined;
}

/** A federate's own switches, from their names in a FOM to those that snapshots store. */
export const FEDERATE_SWITCHES = {
  objectClassRelevanceAdvisory: "ObjectClassRelevance",
  attributeRelevanceAdvisory: "AttributeRelevance",
  attributeScopeAdvisory: "AttributeScope",
  interactionRelevanceAdvisory: "InteractionRelevance",
  serviceReporting: "serviceReporting",
  exceptionReporting: "exceptionReporting",
  conveyRegionDesignatorSets: "conveyRegionDesignatorSets",
  conveyProducingFederate: "conveyProducingFederate",
} as const;

type Switch = (typeof FEDERATE_SWITCHES)[keyof typeof FEDERATE_SWITCHES];

/** A joined federate. */
export interface JoinedFederate extends Publisher, Retractor<Retractable> {
  readonly handle: number;
  readonly name: string;
  readonly type: string;
  /** A small number that no other member has at the same time. It indexes arrays. */
  readonly slot: number;
  readonly modules: readonly Source[];
  readonly switches: Set<Switch>;
  automaticResign: ResignAction;
  /** The federates with which it shares out the instances of a class. */
  team?: { readonly name: string; readonly objectClass: number };
  /** Set while it is being taken out. It then gets no callbacks. */
  leaving?: true;

  /** Nothing below this may still be delivered to it in timestamp order. */
  horizon: Bound;
  /** The latest timestamp among the updates that it has sent. */
  latestUpdate: number;

  /** By class, then attribute. */
  readonly subscriptions: Map<number, Map<number, Subscription>>;
  readonly interactionSubscriptions: Map<number, Subscription>;
  /** By object class, then interaction class: whether it listens for instances that it does not own. */
  readonly directedSubscriptions: Map<number, Map<number, boolean>>;
  /** The published classes that it was last told have a subscriber. */
  relevant: { objects: Set<number>; interactions: Set<number> };

  /** A heap of the messages that wait for a grant. */
  queue: QueuedMessage[];
  /** Receive-order messages that wait until it advances. */
  inbox: QueuedMessage[];
  queuedBytes: number;
  /** Messages up to this serial may hold what it has since removed or unsubscribed. */
  staleUpTo: number;
  /** Whether an instance was removed while it owned attributes, so that updates may be on their way. */
  lostInstances: boolean;
  /** Callbacks that wait for the end of a save or a restore. */
  held: Message[];

  readonly counts: FederateCounts;
  /** Seconds between periodic MOM updates. 0 means never. */
  reportPeriod: number;
}

/** Counts by transportation, then by class. */
export type CountsByTransportation = number[][];

export interface FederateCounts {
  readonly updatesSent: CountsByTransportation;
  readonly reflectionsReceived: CountsByTransportation;
  readonly interactionsSent: CountsByTransportation;
  readonly interactionsReceived: CountsByTransportation;
  /** The directed ones among those interactions. */
  directedSent?: CountsByTransportation;
  directedReceived?: CountsByTransportation;
  /** Distinct instances, by class. */
  readonly updated: number[];
  readonly reflected: number[];
  registered: number;
  discovered: number;
  deleted: number;
  removed: number;
  grants: number;
  reportedCalls: number;
}

export interface Subscription {
  /** Subscribed with the default region. */
  everywhere: boolean;
  readonly regions: Set<number>;
  passive: boolean;
  rate: string | undefined;
}

export interface Instance {
  readonly handle: number;
  readonly objectClass: number;
  readonly name: string | undefined;
  holdings: Holdings;
  /** By slot, the class that each member knows it as, or 0. */
  readonly knownAs: number[];
  knowers: number;
  /** Deleted, while some member still waits for the removal. */
  deleted: boolean;
  /** Whether an attribute has ever changed its owner. */
  transferred: boolean;
  transfers?: Map<number, OwnershipTransfer>;
  /** Attributes that a resigned federate divested. They become `transfers` only once a member could acquire them. */
  abandoned?: readonly number[];
  /** By slot, whether each member has updated (1) or reflected (2) it. */
  marks?: number[];
  /** By slot, the attributes last advised to be in scope. */
  scopes?: (readonly number[] | undefined)[];
  /** The attributes whose owners were last advised to update them, with the fastest rate asked for. */
  wanted?: Map<number, string | undefined>;
  /** When a member with an update rate last got an attribute. */
  reflectedAt?: Map<string, number>;
}

/** An attribute on its way to another owner. */
export interface OwnershipTransfer {
  /** Present while the attribute is on offer, with the members that were asked to take it. */
  offer?: { readonly tag: Uint8Array; readonly asked: Set<number>; confirmable: boolean };
  acquirers: { readonly federate: number; readonly tag: Uint8Array; readonly ifAvailable: boolean }[];
}

export interface RegionInUse extends Region {
  /** The instances that have it as an update region. */
  readonly instances: Set<Instance>;
  subscriptions: number;
}

export interface SynchronizationPoint {
  readonly tag: Uint8Array;
  /** Whether late joiners are part of it. */
  readonly open: boolean;
  readonly federates: Set<number>;
  readonly waitingFor: Set<number>;
  readonly failed: Set<number>;
}

/** A reflection, an interaction or a removal on its way. Receivers may share one. */
export interface QueuedMessage {
  readonly message: Message;
  /** Its place in timestamp order: time, then sender, then serial. */
  readonly time: number;
  readonly sender: string;
  readonly serial: number;
  readonly bytes: number;
  readonly transportation: number;
  /** The class that the receiver sees. */
  readonly seenAs: number;
  readonly retractable: Retractable | undefined;
  /** For a removal: whether updates of the instance may lie behind it. */
  readonly overtakes: boolean;
  /** Present if it is matched with the subscriptions only at delivery. No regions stand for the default region. */
  readonly unmatched?: { readonly regions: readonly (readonly Range[])[] | undefined };
}

export interface Retractable {
  readonly time: number;
  retracted: boolean;
  readonly deliveredTo: Set<number>;
  /** For a delete, what it takes to bring the instance back. */
  deleted?: { readonly instance: Instance; readonly holdings: Holdings; readonly knownAs: number };
}
