import type { ObjectModel } from "../omt/model.js";
import { type ExceptionName, refuse } from "../rti/exceptions.js";
import { type Catalogue, checkOrder, checkTransportation, type ClassEntry } from "../rti/shared/catalogue.js";
import { actualLookahead } from "../rti/shared/clock.js";
import { checkDimension } from "../rti/shared/regions.js";
import { defaultName, nameOf, type ServiceGroup, serviceGroups, TRANSPORTATION_NAMES } from "../rti/vocabulary.js";
import { TableServices } from "./table-services.js";

const ORDERS = ["Receive", "TimeStamp"];

function handleIn(names: readonly string[], name: string, exception: ExceptionName, kind: string): number {
  return names.indexOf(name) + 1 || refuse(exception, `There is no ${kind} "${name}". There are: ${names.join(", ")}.`);
}

/** The services that the ambassador answers by itself, at once. */
export class Lookups extends TableServices {
  /** The federation's merged object model. */
  get model(): ObjectModel {
    return this.#catalogue().model;
  }

  /** Whether the federation's time is HLAinteger64Time. */
  get hasIntegerTime(): boolean {
    return this.session.joined().state.clock.whole;
  }

  #catalogue(): Catalogue {
    return this.session.joined().catalogue;
  }

  #objectClass(handle: number): ClassEntry {
    return this.#catalogue().objects.get(handle, "InvalidObjectClassHandle");
  }

  #interactionClass(handle: number): ClassEntry {
    return this.#catalogue().interactions.get(handle, "InvalidInteractionClassHandle");
  }

  getFederateHandle(name: string): number {
    for (const [handle, known] of this.session.joined().state.federates) if (known === name) return handle;
    return refuse("NameNotFound", `No joined federate is called "${name}".`);
  }

  getFederateName(federate: number): string {
    return (
      this.session.joined().state.federates.get(federate) ??
      refuse("FederateHandleNotKnown", `No joined federate has the handle ${federate}.`)
    );
  }

  getObjectClassHandle(name: string): number {
    return this.#catalogue().objects.named(name).handle;
  }

  getObjectClassName(objectClass: number): string {
    return this.#objectClass(objectClass).name;
  }

  getKnownObjectClassHandle(object: number): number {
    return this.session.joined().instance(object).objectClass;
  }

  getObjectInstanceHandle(name: string): number {
    const mirror = this.session.joined();
    const numbered = Number(/\d+$/.exec(name)?.[0]);
    const instance = name === defaultName(numbered) ? mirror.state.instances.get(numbered) : mirror.named(name);
    if (instance && nameOf(instance) === name) return instance.handle;
    return refuse("ObjectInstanceNotKnown", `This federate knows no object instance called "${name}".`);
  }

  getObjectInstanceName(object: number): string {
    return nameOf(this.session.joined().instance(object));
  }

  getAttributeHandle(objectClass: number, name: string): number {
    return this.#objectClass(objectClass).memberNamed(name).handle;
  }

  getAttributeName(objectClass: number, attribute: number): string {
    return this.#objectClass(objectClass).member(attribute).name;
  }

  /** In hertz. 0 means no limit. */
  getUpdateRateValue(name: string): number {
    return this.#catalogue().hertz(name);
  }

  getInteractionClassHandle(name: string): number {
    return this.#catalogue().interactions.named(name).handle;
  }

  getInteractionClassName(interactionClass: number): string {
    return this.#interactionClass(interactionClass).name;
  }

  getParameterHandle(interactionClass: number, name: string): number {
    return this.#interactionClass(interactionClass).memberNamed(name).handle;
  }

  getParameterName(interactionClass: number, parameter: number): string {
    return this.#interactionClass(interactionClass).member(parameter).name;
  }

  getOrderType(name: string): number {
    return handleIn(ORDERS, name, "InvalidOrderName", "order");
  }

  getOrderName(order: number): string {
    checkOrder(order);
    return ORDERS[order - 1];
  }

  getTransportationTypeHandle(name: string): number {
    return handleIn(TRANSPORTATION_NAMES, name, "InvalidTransportationName", "transportation");
  }

  getTransportationTypeName(transportation: number): string {
    checkTransportation(transportation);
    return TRANSPORTATION_NAMES[transportation - 1];
  }

  getAvailableDimensionsForClassAttribute(objectClass: number, attribute: number): number[] {
    return [...this.#objectClass(objectClass).member(attribute).dimensions];
  }

  getAvailableDimensionsForInteractionClass(interactionClass: number): number[] {
    return [...this.#interactionClass(interactionClass).dimensions];
  }

  getDimensionHandle(name: string): number {
    return handleIn(this.#catalogue().names.dimensions, name, "NameNotFound", "dimension");
  }

  getDimensionName(dimension: number): string {
    return this.#catalogue().dimensionName(dimension);
  }

  getDimensionUpperBound(dimension: number): number {
    return this.#catalogue().upperBound(dimension);
  }

  getDimensionHandleSet(region: number): number[] {
    return [...this.session.joined().region(region).dimensions];
  }

  /** The range as last set, committed or not. */
  getRangeBounds(handle: number, dimension: number): { lower: number; upper: number } {
    const region = this.session.joined().region(handle);
    checkDimension(this.#catalogue(), region, dimension);
    const { lower, upper } = region.draft.get(dimension) ?? refuse("InvalidRegion", "That range has not been set.");
    return { lower, upper };
  }

  /** The federate's place on the MOM's dimension `HLAfederate`. */
  normalizeFederateHandle(federate: number): number {
    if (this.session.joined().state.federates.has(federate)) return federate;
    return refuse("InvalidFederateHandle", `No joined federate has the handle ${federate}.`);
  }

  /** The group's place on the MOM's dimension `HLAserviceGroup`. */
  normalizeServiceGroup(group: ServiceGroup): number {
    return handleIn(serviceGroups, group, "InvalidServiceGroup", "service group") - 1;
  }

  isAttributeOwnedByFederate(object: number, attribute: number): boolean {
    const { objectClass, holdings } = this.session.joined().instance(object);
    return holdings.has(this.#objectClass(objectClass).member(attribute).handle);
  }

  queryLogicalTime(): number {
    return this.session.joined().state.clock.time;
  }

  queryLookahead(): number {
    return actualLookahead(this.session.joined().state.clock);
  }
}
