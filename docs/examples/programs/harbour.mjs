// What the programs share: an RTI in this process, and federates that take their callbacks when they ask for them.
import { readFom, RtiAmbassador, startRti } from "fusim";

const callbacksOf = new WeakMap();

export const fom = (name) => readFom(new URL(`../foms/${name}.xml`, import.meta.url));

export async function openHarbour({ modules = [fom("harbour")], snapshots } = {}) {
  const server = await startRti({ snapshots });
  const founder = new RtiAmbassador(await server.link(), {});
  await founder.createFederationExecution("harbour", modules);

  async function join(name, callbacks = {}, additionalModules = []) {
    const rti = new RtiAmbassador(await server.link(), callbacks, { callbackModel: "HLA_EVOKED" });
    callbacksOf.set(rti, callbacks);
    await rti.joinFederationExecution(name, "example", "harbour", additionalModules);
    return rti;
  }
  return { join, close: () => server.close() };
}

/** Evokes a federate's callbacks until the named one has come, and returns its arguments. */
export async function hear(rti, name) {
  const callbacks = callbacksOf.get(rti);
  let heard;
  callbacks[name] = (...args) => (heard = args);
  while (!heard) await rti.evokeCallback(1);
  delete callbacks[name];
  return heard;
}

/** The handles of the class Boat and of its attribute x. */
export function boatHandles(rti) {
  const Boat = rti.getObjectClassHandle("Boat");
  return { Boat, x: rti.getAttributeHandle(Boat, "x") };
}
