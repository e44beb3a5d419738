import type { Source } from "../../../diagnostics/diagnostic.js";
import { decode, hla } from "../../../encoding/index.js";
import { checkModel } from "../../../omt/index.js";
import type { ObjectModel } from "../../../omt/model.js";
import { fddOf } from "../../../rti/core/modules.js";
import { refuse } from "../../../rti/exceptions.js";
import { Catalogue } from "../../../rti/shared/catalogue.js";
import { BEST_EFFORT, type JoinResult, RELIABLE } from "../../../rti/vocabulary.js";
import { withinTime } from "../../../system/time-limit.js";
import type { Arguments } from "../mapping/codecs.js";
import { handleIn } from "../mapping/protobuf.js";
import { RemoteHandles } from "./handles.js";
import type { RemoteRti } from "./remote-rti.js";

/** The ambassador's number for its own federate. */
export const OWN_FEDERATE = 1;
/** How long the MOM gets to send the FOM: when the federate's own modules would do, and when it has none. */
const MOM_MILLISECONDS = { optional: 2000, needed: 10_000 };

/**
 * Joins a federation, and makes up what fusim's own RTI would answer. `modules` are all that the federate has given for
 * this federation. With `hasCreated` they are its whole FOM.
 */
export async function joinRemote(
  rti: RemoteRti,
  args: Arguments,
  modules: readonly Source[],
  hasCreated: boolean,
): Promise<JoinResult> {
  const result = (await rti.ask("joinFederationExecution", args)).message(1);
  try {
    const timeImplementation = result.text(2);
    if (timeImplementation !== "HLAfloat64Time" && timeImplementation !== "HLAinteger64Time") {
      const why = `The federation's time is "${timeImplementation}". fusim has HLAfloat64Time and HLAinteger64Time.`;
      refuse("CouldNotCreateLogicalTimeFactory", why);
    }
    const handles = (rti.handles = new RemoteHandles());
    rti.wholeTime = timeImplementation === "HLAinteger64Time";
    handles.federates.set(OWN_FEDERATE, handleIn(result, 1));
    const name = args.federateName ?? (await rti.ask("getFederateName", { federate: OWN_FEDERATE })).text(1);
    const patience = MOM_MILLISECONDS[modules.length > 0 ? "optional" : "needed"];
    const model = hasCreated ? undefined : await askMom(rti, patience).catch(() => undefined);
    if (!model && modules.length === 0)
      refuse("ErrorReadingFDD", "The RTI's MOM gives no FOM that fusim can read. Join with the FOM's modules.");
    const fdd = model ? { model } : fddOf(modules);
    const catalogue = Catalogue.of(fdd);
    await Promise.all([
      rti.lookUp(handles.transportations, RELIABLE, "getTransportationTypeHandle", { name: "HLAreliable" }),
      rti.lookUp(handles.transportations, BEST_EFFORT, "getTransportationTypeHandle", { name: "HLAbestEffort" }),
      ...catalogue.names.dimensions.map((name, index) =>
        rti.lookUp(handles.dimensions, index + 1, "getDimensionHandle", { name }),
      ),
    ]);
    rti.catalogue = catalogue;
    return { federate: OWN_FEDERATE, fdd, timeImplementation, federates: [[OWN_FEDERATE, name as string]] };
  } catch (error) {
    await rti.ask("resignFederationExecution", { action: "NO_ACTION" }).catch(() => {});
    throw error;
  } finally {
    rti.intercept = undefined;
  }
}

/** No service gives the federation's FOM, but the standard MOM has it as an attribute. */
async function askMom(rti: RemoteRti, patience: number): Promise<ObjectModel | undefined> {
  const objectClass = await rti.handle("getObjectClassHandle", { name: "HLAobjectRoot.HLAmanager.HLAfederation" });
  const attributes = [await rti.handle("getAttributeHandle", { objectClass, name: "HLAcurrentFDD" })];
  let object: Uint8Array | undefined;
  const sent = new Promise<Uint8Array>((resolve) => {
    // The federate has subscribed to nothing yet, so any instance is the MOM's.
    rti.intercept = ({ name, message }) => {
      if (name === "discoverObjectInstance") object = handleIn(message, 1);
      else if (name === "reflectAttributeValues") message.message(2).each(1, (pair) => resolve(pair.bytes(2)));
      else return false;
      return true;
    };
  });
  await rti.ask("subscribeObjectClassAttributes", { objectClass, attributes });
  try {
    await rti.ask("requestClassAttributeValueUpdate", { objectClass, attributes });
    const bytes = await withinTime(patience, Promise.race([sent, rti.session.over]));
    if (!bytes) return undefined;
    const { model, diagnostics } = checkModel([{ file: "HLAcurrentFDD", text: decode(hla.unicodeString, bytes) }]);
    return diagnostics.some(({ severity }) => severity === "error") ? undefined : model;
  } finally {
    await rti.ask("unsubscribeObjectClass", { objectClass });
    // So that the federate discovers it, if it subscribes.
    if (object) await rti.ask("localDeleteObjectInstance", { object }).catch(() => {});
  }
}
