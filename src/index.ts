/** fusim's public API. Whatever is exported here keeps working in later releases. */

// Federates, and their parameters.
export { Federate, type FederateClass, type Timing } from "./federate/federate.js";
export type { InteractionSet, SendOptions } from "./federate/interaction-set.js";
export { measure } from "./federate/measure.js";
export type { Known, ObjectSet, Owned } from "./federate/object-set.js";
export type { Area } from "./federate/sets/regions.js";
export type { Reach } from "./federate/split/split.js";
export type { Agent } from "./federate/store/classes.js";
export type { Parameter, Parameters, Values } from "./settings/parameters.js";

// Models in one file, and their live spaces, which federates can use too.
export type {
  AgentStyle,
  FieldStyle,
  ModelAgent,
  ModelDefinition,
  ModelParts,
  ModelValues,
} from "./model/definition.js";
export { model } from "./model/model.js";
export { population, shuffled, type AgentFilter, type AgentValues, type Population } from "./model/population.js";
export { continuous, ContinuousSpace, type ContinuousOptions } from "./agents/spaces/continuous.js";
export { Field, type FieldOptions } from "./agents/spaces/field.js";
export { grid, type Grid, type GridOptions } from "./agents/spaces/grid.js";
export type { LivePlaces } from "./agents/spaces/live-places.js";
export type { Nearby } from "./agents/spaces/nearby.js";
export {
  latticeNetwork,
  randomNetwork,
  scaleFreeNetwork,
  smallWorldNetwork,
} from "./agents/spaces/network-generators.js";
export { network, type Network, type NetworkOptions } from "./agents/spaces/network.js";
export { readNetwork } from "./agents/spaces/read-network.js";

// Agents: behaviours, randomness, geometry and spaces.
export type { Arena } from "./agents/arena.js";
export { behaviour, type Action, type Behaviour, type Perception } from "./agents/behaviour.js";
export { GraphSpace, type GraphShape } from "./agents/graph-space.js";
export { GridSpace, type Cell, type GridShape } from "./agents/grid-space.js";
export type { Mind } from "./agents/mind.js";
export { Crowd, type Neighbour, type Neighbours, type Zone } from "./agents/crowd.js";
export { nearest } from "./agents/nearest.js";
export { power } from "./agents/power.js";
export { Random } from "./agents/random.js";
export { priorityQueue, type PriorityQueue } from "./system/priority-queue.js";
export { distance, moveTowards, turnTowards, Vector, wrap, wrapAngle, type Point } from "./agents/vector.js";

// Readers for the parts of a scenario that many models have.
export { readXml, type RefuseXml, type XmlNode } from "./federate/read-xml.js";
export { readArena, readPopulation, type Founder } from "./federate/read-tank.js";
export { readStandIn } from "./federate/stand-in.js";
export type { StandInStart } from "./federate/run/plan.js";

// A model's own panels and pages.
export { servePage, type PageOptions, type PrivatePage } from "./ui/private-page.js";
export { Panel } from "./ui/widgets/panel.js";
export type { Pen, Widget } from "./ui/widgets/widget.js";

// Programs that step a run.
export { open, type ColumnTable, type OpenOptions, type RunPicture, type SteppedRun } from "./environment/index.js";

// Robots, and learners that drive a scenario.
export { makeEnvironment, type Environment, type Report, type StepResult, type Task } from "./environment/index.js";
export { readFit, type FittedModel } from "./fit/index.js";
export type { Space } from "./environment/spaces.js";
export { readRobotBody, type RobotBody } from "./bridges/robot-body.js";
export { robotDriver } from "./bridges/robot-driver.js";
export type { DriveOrder, Pose, RobotDriver, Wheels } from "./bridges/robot-driver.js";

// The HLA encodings, and codecs of your own.
export { decode, DecodeError, encode, EncodeError, hla, registerCodec } from "./encoding/index.js";
export type { Codec, CustomCodec, CustomTypes, NumberArray, Reader, Writer } from "./encoding/index.js";

// The RTI's services, for programs that are no scenario.
export { RtiAmbassador, type FederateAmbassador } from "./ambassador/index.js";
export { connectRti, readFom, startRti, type RtiCredentials, type RtiHandle } from "./launcher/embed.js";
export type { ObjectModel } from "./omt/model.js";
export type { Link } from "./rti/messages.js";
export { RtiException } from "./rti/exceptions.js";
