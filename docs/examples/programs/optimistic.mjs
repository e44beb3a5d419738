// Two cranes unload the same ships in order of arrival. One waits until an arrival is certain. The other starts on
// whatever has been announced, and rolls back when it was wrong.
import { decode, encode, hla } from "fusim";
import { fom, hear, openHarbour } from "./harbour.mjs";

const [HOURS_PER_SHIP, END] = [4, 48];
const harbour = await openHarbour({ modules: [fom("cargo")] });

/** A federate in time management that sends one class and hears another. */
async function join(name, { sends, hears }, onMessage, callbacks) {
  const rti = await harbour.join(name, {
    ...callbacks,
    receiveInteraction: (_class, values, _tag, time, _sent, _received, _transportation, producer, retraction) =>
      onMessage({ ship: decode(hla.unicodeString, [...values.values()][0]), time, producer, retraction }),
  });
  if (sends) {
    await rti.publishInteractionClass(rti.getInteractionClassHandle(sends));
    await rti.enableTimeRegulation(1);
    await hear(rti, "timeRegulationEnabled");
  }
  if (hears) {
    await rti.subscribeInteractionClass(rti.getInteractionClassHandle(hears));
    await rti.enableTimeConstrained();
    await hear(rti, "timeConstrainedEnabled");
  }
  return rti;
}

function send(rti, name, ship, time) {
  const handle = rti.getInteractionClassHandle(name);
  const values = new Map([[rti.getParameterHandle(handle, "ship"), encode(hla.unicodeString, ship)]]);
  return rti.sendInteraction(handle, values, undefined, time);
}

/** The model. `jobs` is a crane's history, so dropping the last job restores the state before it. */
function unload(rti, jobs, arrival) {
  const done = Math.max(jobs.at(-1)?.done ?? 0, arrival.time) + HOURS_PER_SHIP;
  jobs.push({ arrival, done, sent: send(rti, "Unloaded", arrival.ship, done) });
}

const crane = { sends: "Unloaded", hears: "Arrived" };
const [certain, due] = [[], []];
const conservative = await join("conservative", crane, (arrival) => due.push(arrival));

const guessed = [];
let announced = [];
const optimistic = await join("optimistic", crane, (arrival) => announced.push(arrival), {
  requestRetraction: (handle) => (announced = announced.filter(({ retraction }) => retraction !== handle)),
});

async function speculate() {
  optimistic.flushQueueRequest(END);
  await hear(optimistic, "timeAdvanceGrant");
  announced.sort((a, b) => a.time - b.time);
  while (guessed.some(({ arrival }, index) => arrival !== announced[index])) {
    const { arrival, done, sent } = guessed.pop();
    optimistic.retract(sent);
    console.log(`rolls back ${arrival.ship} at ${done}`);
  }
  for (const arrival of announced.slice(guessed.length)) {
    unload(optimistic, guessed, arrival);
    console.log(`guesses ${arrival.ship} at ${guessed.at(-1).done}`);
  }
}

const books = { conservative: [], optimistic: [] };
const office = await join("office", { hears: "Unloaded" }, ({ ship, time, producer }) =>
  books[names.get(producer)].push(`${ship} at ${time}`),
);
const names = new Map(Object.keys(books).map((name) => [office.getFederateHandle(name), name]));

const sea = await join("sea", { sends: "Arrived" });
send(sea, "Arrived", "Bea", 5);
const cleo = send(sea, "Arrived", "Cleo", 20);
await sea.queryGALT(); // Its answer shows that the RTI has what was sent before.
await speculate();

// One ship turns back, and one comes in ahead of the others.
sea.retract(cleo);
send(sea, "Arrived", "Ada", 3);
await sea.resignFederationExecution("NO_ACTION");
await speculate();
await optimistic.resignFederationExecution("NO_ACTION");

for (let time = 0; time < END;) {
  conservative.nextMessageRequest(END);
  [time] = await hear(conservative, "timeAdvanceGrant");
  for (const arrival of due.splice(0)) unload(conservative, certain, arrival);
}
office.timeAdvanceRequest(END);
await hear(office, "timeAdvanceGrant");
for (const [name, book] of Object.entries(books)) console.log(`${name} crane: ${book.join(", ")}`);

await harbour.close();
