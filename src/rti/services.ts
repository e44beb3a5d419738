import type { callbacks } from "./table/callbacks.js";
import type { AllArgumentsOf, ArgumentsOf, ResultOf } from "./table/declare.js";
import type { services } from "./table/services.js";

export { callbacks } from "./table/callbacks.js";
export { services } from "./table/services.js";

export type ServiceName = keyof typeof services;
export type CallbackName = keyof typeof callbacks;

export type ServiceArguments<Name extends ServiceName> = ArgumentsOf<(typeof services)[Name]>;
export type ServiceResult<Name extends ServiceName> = ResultOf<(typeof services)[Name]>;
export type CallbackArguments<Name extends CallbackName> = AllArgumentsOf<(typeof callbacks)[Name]>;
