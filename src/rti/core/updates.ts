import { groupBy } from "../../system/group-by.js";
import type { Batch } from "../batch.js";
import { refuse } from "../exceptions.js";
import { checkColumns, objectsAt, pickRows, sizeOf } from "../shared/batches.js";
import { type Holdings, NO_HOLDINGS, notKnown, notOwned } from "../shared/holdings.js";
import { BEST_EFFORT, nameOf, RECEIVE, RTI, TIMESTAMP } from "../vocabulary.js";
import { count } from "./delivery.js";
import type { Federation, Handlers } from "./federation.js";
import type { UpdateRoute, UpdatePlan } from "./routes.js";
import { isStamped, receivedOrder, Sending } from "./sending.js";
import type { Instance, JoinedFederate, QueuedMessage } from "./state.js";
import { matchesLate } from "./subscriptions.js";

const UPDATED = 1;
const REFLECTED = 2;

export const update: Handlers["updateBatch"] = (federation, sender, batch, tag, time, retraction) => {
  checkColumns(batch);
  const stamped = isStamped(sender, time, retraction);
  const { plans } = federation.clients[sender.slot];
  const cache = stamped ? plans.stamped : plans.unstamped;
  const plan = cache.get(batch) ?? cache.set(batch, makePlan(federation, sender, batch, stamped));
  const sending = new Sending(federation, sender, tag, time).check(stamped, retraction);
  if (plan.ordered && time! > sender.latestUpdate) sender.latestUpdate = time!;
  for (const sent of plan.sent) count(sender.counts.updatesSent, sent[0], sent[1], sent[2]);
  if (!federation.isOn("delaySubscriptionEvaluation")) return sendOnRoutes(sending, batch, plan.routes);
  const early = plan.routes.filter((route) => !matchesLate(federation, route.receiver) || mayBeThinned(route));
  sendOnRoutes(sending, batch, early);
  sendUnmatched(sending, batch, stamped);
};

const mayBeThinned = ({ order, transportation }: { order: number; transportation: number }): boolean =>
  order === RECEIVE && transportation === BEST_EFFORT;

/** Queues all the values for the members whose subscriptions count only at delivery. */
function sendUnmatched(sending: Sending, batch: Batch, stamped: boolean): void {
  const { federation, sender } = sending;
  const receivers = federation.members.filter((member) => member !== sender && matchesLate(federation, member));
  const instances = lookUp(federation, sender!, batch.objects);
  for (const [holdings, rows] of groupBy(instances.keys(), (row) => instances[row]?.holdings)) {
    if (!holdings) continue;
    const ways = batch.columns.map((column) => {
      const { order, transportation, regions } = holdings.get(column.attribute)!;
      return { column, order: stamped ? order : RECEIVE, transportation, regions };
    });
    for (const group of groupBy(ways, (way) => `${way.order} ${way.transportation} ${way.regions}`).values()) {
      if (mayBeThinned(group[0])) continue;
      const { order, transportation, regions } = group[0];
      const part = pickRows({ objects: batch.objects, columns: group.map(({ column }) => column) }, rows);
      const unmatched = { regions: rangesOf(federation, regions) };
      const contents = { args: [part], bytes: sizeOf(part), seenAs: 0, order, transportation, unmatched };
      const queued = sending.message({ name: "reflectBatch", ...contents }, order);
      for (const receiver of receivers) sending.post(receiver, queued, order);
    }
  }
}

/** Nothing stands for the default region. */
function rangesOf({ state }: Federation, regions: readonly number[]): UpdateRoute["regions"] {
  return regions.length > 0 ? regions.map((region) => state.regions.get(region)!.ranges!) : undefined;
}

/** Sends values of one of the MOM's instances. */
export function updateAsRti(federation: Federation, instance: Instance, batch: Batch): void {
  sendOnRoutes(new Sending(federation), batch, routesFor(federation, RTI, [instance], batch, false));
}

function sendOnRoutes(sending: Sending, batch: Batch, routes: readonly UpdateRoute[]): void {
  let shared: { queued: QueuedMessage; route: UpdateRoute; received: number } | undefined;
  for (const route of routes) {
    const { receiver, seenAs, order, transportation, regions } = route;
    const received = receivedOrder(receiver, order);
    const part = partOf(sending.federation, batch, route, received);
    if (!part) continue;
    const whole = part === batch && !regions;
    let queued = whole && shared?.received === received && alike(shared.route, route) ? shared.queued : undefined;
    if (!queued) {
      const contents = { args: [part], bytes: sizeOf(part), seenAs, order, transportation, regions };
      queued = sending.message({ name: "reflectBatch", ...contents }, received);
      if (whole) shared = { queued, route, received };
    }
    sending.post(receiver, queued, received);
  }
}

function alike(a: UpdateRoute, b: UpdateRoute): boolean {
  return a.seenAs === b.seenAs && a.order === b.order && a.transportation === b.transportation;
}

function partOf(federation: Federation, batch: Batch, route: UpdateRoute, received: number): Batch | undefined {
  const all = route.columns.length === batch.columns.length;
  const part = all ? batch : { objects: batch.objects, columns: route.columns.map((index) => batch.columns[index]) };
  if (route.period === 0 || received === TIMESTAMP)
    return route.rows ? pickRows(part, route.rows, route.objects) : part;
  const rows = rowsDue(federation, part, route);
  return rows.length > 0 ? pickRows(part, rows) : undefined;
}

function rowsDue({ host: { now }, state }: Federation, { objects, columns }: Batch, route: UpdateRoute): number[] {
  if (route.quiet && now >= route.quiet.from && now < route.quiet.until) return [];
  const key = `${route.receiver.handle} ${columns.map(({ attribute }) => attribute)}`;
  let until = Infinity;
  const rows = (route.rows ?? [...objects.keys()]).filter((row) => {
    const times = (state.instances.get(objects[row])!.reflectedAt ??= new Map<string, number>());
    const last = times.get(key);
    // After a restore the wall clock may be behind the saved one.
    const due = last === undefined || now < last || now >= last + route.period;
    if (due) times.set(key, now);
    until = Math.min(until, times.get(key)! + route.period);
    return due;
  });
  route.quiet = { from: now, until };
  return rows;
}

/** The instances of a batch. An update may cross the removal of one that another federate deleted, leaving a gap. */
function lookUp({ state }: Federation, sender: JoinedFederate, objects: Float64Array): (Instance | undefined)[] {
  const instances = new Array<Instance | undefined>(objects.length);
  for (let row = 0; row < objects.length; row++) {
    const instance = state.instances.get(objects[row]);
    if (instance?.knownAs[sender.slot]) instances[row] = instance;
    else if (!sender.lostInstances) notKnown(objects[row]);
  }
  return instances;
}

/** Whether two instances send the batch's attributes alike. After a transfer, they no longer share their holdings. */
function sendAlike(a: Holdings, b: Holdings, { columns }: Batch): boolean {
  return (
    a === b ||
    columns.every(({ attribute }) => {
      const [x, y] = [a.get(attribute), b.get(attribute)];
      if (!x || !y || x.owner !== y.owner || x.order !== y.order || x.transportation !== y.transportation) return false;
      return x.regions.length === y.regions.length && x.regions.every((region, at) => region === y.regions[at]);
    })
  );
}

function makePlan(federation: Federation, sender: JoinedFederate, batch: Batch, stamped: boolean): UpdatePlan {
  const attributes = batch.columns.map(({ attribute }) => attribute);
  if (new Set(attributes).size < attributes.length) refuse("RTIinternalError", "A batch lists an attribute twice.");
  const instances = lookUp(federation, sender, batch.objects);

  let ordered = false;
  const sent = new Map<string, [number, number, number]>();
  let tallies: [number, number, number][] = [];
  let last: Instance | undefined;
  for (const instance of instances) {
    if (!instance) continue;
    const objectClass = instance.knownAs[sender.slot];
    if (objectClass !== last?.knownAs[sender.slot] || !sendAlike(instance.holdings, last.holdings, batch)) {
      const holdings = attributes.map((attribute) => {
        const holding = instance.holdings.get(attribute);
        if (holding?.owner === sender.handle) return holding;
        return notOwned(federation.knownClass(sender, instance), nameOf(instance), attribute);
      });
      ordered ||= stamped && holdings.some(({ order }) => order === TIMESTAMP);
      tallies = [...new Set(holdings.map(({ transportation }) => transportation))].map((transportation) => {
        const key = `${transportation} ${objectClass}`;
        if (!sent.has(key)) sent.set(key, [transportation, objectClass, 0]);
        return sent.get(key)!;
      });
    }
    for (const tally of tallies) tally[2]++;
    last = instance;
  }
  for (const instance of instances) if (instance) mark(instance, sender, UPDATED, sender.counts.updated);
  return { routes: routesFor(federation, sender.handle, instances, batch, stamped), ordered, sent: [...sent.values()] };
}

/** Counts an instance the first time that a member updates or reflects it. */
function mark(instance: Instance, { slot }: JoinedFederate, flag: number, counts: number[]): void {
  const marks = (instance.marks ??= instance.knownAs.map(() => 0));
  if (marks[slot] & flag) return;
  marks[slot] |= flag;
  counts[instance.knownAs[slot]] = (counts[instance.knownAs[slot]] ?? 0) + 1;
}

function routesFor(
  federation: Federation,
  sender: number,
  instances: readonly (Instance | undefined)[],
  batch: Batch,
  stamped: boolean,
): UpdateRoute[] {
  const all: UpdateRoute[] = [];
  let previous = NO_HOLDINGS;
  const holdings = instances.map((instance) => {
    if (instance && !sendAlike(instance.holdings, previous, batch)) previous = instance.holdings;
    return previous;
  });
  for (const receiver of federation.members) {
    if (receiver.handle === sender || receiver.subscriptions.size === 0) continue;
    const routes = new Map<string, UpdateRoute>();
    let taken: UpdateRoute[] = [];
    let lastHoldings: Holdings | undefined;
    let lastSeenAs = 0;
    for (let row = 0; row < instances.length; row++) {
      const instance = instances[row];
      const seenAs = instance?.knownAs[receiver.slot];
      if (!seenAs) continue;
      if (holdings[row] !== lastHoldings || seenAs !== lastSeenAs) {
        taken = routesTaken(federation, routes, receiver, seenAs, holdings[row], batch, stamped);
        lastHoldings = holdings[row];
        lastSeenAs = seenAs;
      }
      for (const route of taken) route.rows!.push(row);
      if (taken.length > 0) mark(instance, receiver, REFLECTED, receiver.counts.reflected);
    }
    for (const route of routes.values()) {
      if (route.rows!.length === instances.length) route.rows = undefined;
      else route.objects = objectsAt(batch, route.rows!);
      all.push(route);
    }
  }
  return all;
}

/** The routes on which an instance with these holdings reaches the receiver. New ones are added to `routes`. */
function routesTaken(
  federation: Federation,
  routes: Map<string, UpdateRoute>,
  receiver: JoinedFederate,
  seenAs: number,
  holdings: Holdings,
  batch: Batch,
  stamped: boolean,
): UpdateRoute[] {
  const conveys = receiver.switches.has("conveyRegionDesignatorSets");
  const wanted = batch.columns.flatMap(({ attribute }, column) => {
    const holding = holdings.get(attribute)!;
    const subscription = receiver.subscriptions.get(seenAs)?.get(attribute);
    if (!subscription || !federation.matcher.meets(holding.regions, subscription)) return [];
    const order = stamped ? holding.order : RECEIVE;
    const regions = conveys ? holding.regions : [];
    const hertz = holding.transportation === BEST_EFFORT ? federation.catalogue.hertz(subscription.rate) : 0;
    return { column, order, transportation: holding.transportation, hertz, regions };
  });
  const groups = groupBy(wanted, (way) => `${way.order} ${way.transportation} ${way.hertz} ${way.regions}`);
  return Array.from(groups, ([way, group]) => {
    const columns = group.map(({ column }) => column);
    const key = `${seenAs} ${way} ${columns}`;
    if (!routes.has(key)) {
      const { order, transportation, hertz } = group[0];
      const regions = rangesOf(federation, group[0].regions);
      const period = hertz > 0 ? 1000 / hertz : 0;
      routes.set(key, { receiver, seenAs, order, transportation, period, regions, columns, rows: [] });
    }
    return routes.get(key)!;
  });
}
