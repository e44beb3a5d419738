/** Attributes or parameters, each with its data type. */
export type Members = Record<string, string>;

/** Interaction classes by their parent, each with its parameters. */
export type InteractionGroups = Record<string, Record<string, Members>>;

export const FEDERATE_ATTRIBUTES: Members = {
  HLAfederateHandle: "HLAhandle",
  HLAfederateName: "HLAunicodeString",
  HLAfederateType: "HLAunicodeString",
  HLAfederateHost: "HLAunicodeString",
  HLARTIversion: "HLAunicodeString",
  HLAFOMmoduleDesignatorList: "HLAmoduleDesignatorList",
  HLAtimeConstrained: "HLAboolean",
  HLAtimeRegulating: "HLAboolean",
  HLAasynchronousDelivery: "HLAboolean",
  HLAfederateState: "HLAfederateState",
  HLAtimeManagerState: "HLAtimeState",
  HLAlogicalTime: "HLAlogicalTime",
  HLAlookahead: "HLAtimeInterval",
  HLAGALT: "HLAlogicalTime",
  HLALITS: "HLAlogicalTime",
  HLAROlength: "HLAcount",
  HLATSOlength: "HLAcount",
  HLAreflectionsReceived: "HLAcount",
  HLAupdatesSent: "HLAcount",
  HLAinteractionsReceived: "HLAcount",
  HLAinteractionsSent: "HLAcount",
  HLAobjectInstancesThatCanBeDeleted: "HLAcount",
  HLAobjectInstancesUpdated: "HLAcount",
  HLAobjectInstancesReflected: "HLAcount",
  HLAobjectInstancesDeleted: "HLAcount",
  HLAobjectInstancesRemoved: "HLAcount",
  HLAobjectInstancesRegistered: "HLAcount",
  HLAobjectInstancesDiscovered: "HLAcount",
  HLAtimeGrantedTime: "HLAmsec",
  HLAtimeAdvancingTime: "HLAmsec",
  HLAconveyRegionDesignatorSets: "HLAswitch",
  HLAconveyProducingFederate: "HLAswitch",
};

export const FEDERATION_ATTRIBUTES: Members = {
  HLAfederationName: "HLAunicodeString",
  HLAfederatesInFederation: "HLAhandleList",
  HLARTIversion: "HLAunicodeString",
  HLAMIMdesignator: "HLAunicodeString",
  HLAFOMmoduleDesignatorList: "HLAmoduleDesignatorList",
  HLAcurrentFDD: "HLAunicodeString",
  HLAtimeImplementationName: "HLAunicodeString",
  HLAlastSaveName: "HLAunicodeString",
  HLAlastSaveTime: "HLAlogicalTime",
  HLAnextSaveName: "HLAunicodeString",
  HLAnextSaveTime: "HLAlogicalTime",
  HLAautoProvide: "HLAswitch",
};

// The parameters that several interactions have.
const INSTANCE = { HLAobjectInstance: "HLAhandle" };
const INSTANCE_ATTRIBUTES = { ...INSTANCE, HLAattributeList: "HLAhandleList" };
const CLASS_ATTRIBUTES = { HLAobjectClass: "HLAhandle", HLAattributeList: "HLAhandleList" };
const INTERACTION = { HLAinteractionClass: "HLAhandle" };
const TRANSPORTATION = { HLAtransportation: "HLAtransportationName" };
const FAILURE = { HLAservice: "HLAunicodeString", HLAexception: "HLAunicodeString" };
const TIME = { HLAtimeStamp: "HLAlogicalTime" };
export const INTERACTION_COUNTS = { ...TRANSPORTATION, HLAinteractionCounts: "HLAinteractionCounts" };

export const FEDERATE_INTERACTIONS: InteractionGroups = {
  HLAadjust: {
    HLAsetTiming: { HLAreportPeriod: "HLAseconds" },
    HLAmodifyAttributeState: { ...INSTANCE, HLAattribute: "HLAhandle", HLAattributeState: "HLAownership" },
    HLAsetServiceReporting: { HLAreportingState: "HLAboolean" },
    HLAsetExceptionReporting: { HLAreportingState: "HLAboolean" },
    HLAsetSwitches: { HLAconveyRegionDesignatorSets: "HLAswitch", HLAconveyProducingFederate: "HLAswitch" },
  },
  HLArequest: {
    HLArequestPublications: {},
    HLArequestSubscriptions: {},
    HLArequestObjectInstancesThatCanBeDeleted: {},
    HLArequestObjectInstancesUpdated: {},
    HLArequestObjectInstancesReflected: {},
    HLArequestUpdatesSent: {},
    HLArequestInteractionsSent: {},
    HLArequestReflectionsReceived: {},
    HLArequestInteractionsReceived: {},
    HLArequestObjectInstanceInformation: INSTANCE,
    HLArequestFOMmoduleData: { HLAFOMmoduleIndicator: "HLAindex" },
  },
  HLAreport: {
    HLAreportObjectClassPublication: { HLAnumberOfClasses: "HLAcount", ...CLASS_ATTRIBUTES },
    HLAreportInteractionPublication: { HLAinteractionClassList: "HLAhandleList" },
    HLAreportObjectClassSubscription: {
      HLAnumberOfClasses: "HLAcount",
      HLAobjectClass: "HLAhandle",
      HLAactive: "HLAboolean",
      HLAmaxUpdateRate: "HLAupdateRateName",
      HLAattributeList: "HLAhandleList",
    },
    HLAreportInteractionSubscription: { HLAinteractionClassList: "HLAinteractionSubList" },
    HLAreportObjectInstancesThatCanBeDeleted: { HLAobjectInstanceCounts: "HLAobjectClassBasedCounts" },
    HLAreportObjectInstancesUpdated: { HLAobjectInstanceCounts: "HLAobjectClassBasedCounts" },
    HLAreportObjectInstancesReflected: { HLAobjectInstanceCounts: "HLAobjectClassBasedCounts" },
    HLAreportUpdatesSent: { ...TRANSPORTATION, HLAupdateCounts: "HLAobjectClassBasedCounts" },
    HLAreportReflectionsReceived: { ...TRANSPORTATION, HLAreflectCounts: "HLAobjectClassBasedCounts" },
    HLAreportInteractionsSent: INTERACTION_COUNTS,
    HLAreportInteractionsReceived: INTERACTION_COUNTS,
    HLAreportObjectInstanceInformation: {
      ...INSTANCE,
      HLAownedInstanceAttributeList: "HLAhandleList",
      HLAregisteredClass: "HLAhandle",
      HLAknownClass: "HLAhandle",
    },
    HLAreportException: FAILURE,
    HLAreportServiceInvocation: {
      HLAservice: "HLAunicodeString",
      HLAsuccessIndicator: "HLAboolean",
      HLAsuppliedArguments: "HLAargumentList",
      HLAreturnedArguments: "HLAargumentList",
      HLAexception: "HLAunicodeString",
      HLAserialNumber: "HLAcount",
    },
    HLAreportMOMexception: { ...FAILURE, HLAparameterError: "HLAboolean" },
    HLAreportFederateLost: { HLAfederateName: "HLAunicodeString", ...TIME, HLAfaultDescription: "HLAunicodeString" },
    HLAreportFOMmoduleData: { HLAFOMmoduleIndicator: "HLAindex", HLAFOMmoduleData: "HLAunicodeString" },
  },
  HLAservice: {
    HLAresignFederationExecution: { HLAresignAction: "HLAresignAction" },
    HLAsynchronizationPointAchieved: { HLAlabel: "HLAunicodeString" },
    HLAfederateSaveBegun: {},
    HLAfederateSaveComplete: { HLAsuccessIndicator: "HLAboolean" },
    HLAfederateRestoreComplete: { HLAsuccessIndicator: "HLAboolean" },
    HLApublishObjectClassAttributes: CLASS_ATTRIBUTES,
    HLAunpublishObjectClassAttributes: CLASS_ATTRIBUTES,
    HLApublishInteractionClass: INTERACTION,
    HLAunpublishInteractionClass: INTERACTION,
    HLAsubscribeObjectClassAttributes: { ...CLASS_ATTRIBUTES, HLAactive: "HLAboolean" },
    HLAunsubscribeObjectClassAttributes: CLASS_ATTRIBUTES,
    HLAsubscribeInteractionClass: { ...INTERACTION, HLAactive: "HLAboolean" },
    HLAunsubscribeInteractionClass: INTERACTION,
    HLAdeleteObjectInstance: { ...INSTANCE, HLAtag: "HLAopaqueData", ...TIME },
    HLAlocalDeleteObjectInstance: INSTANCE,
    HLArequestAttributeTransportationTypeChange: { ...INSTANCE_ATTRIBUTES, ...TRANSPORTATION },
    HLArequestInteractionTransportationTypeChange: { ...INTERACTION, ...TRANSPORTATION },
    HLAunconditionalAttributeOwnershipDivestiture: INSTANCE_ATTRIBUTES,
    HLAenableTimeRegulation: { HLAlookahead: "HLAtimeInterval" },
    HLAdisableTimeRegulation: {},
    HLAenableTimeConstrained: {},
    HLAdisableTimeConstrained: {},
    HLAtimeAdvanceRequest: TIME,
    HLAtimeAdvanceRequestAvailable: TIME,
    HLAnextMessageRequest: TIME,
    HLAnextMessageRequestAvailable: TIME,
    HLAflushQueueRequest: TIME,
    HLAenableAsynchronousDelivery: {},
    HLAdisableAsynchronousDelivery: {},
    HLAmodifyLookahead: { HLAlookahead: "HLAtimeInterval" },
    HLAchangeAttributeOrderType: { ...INSTANCE_ATTRIBUTES, HLAsendOrder: "HLAorderType" },
    HLAchangeInteractionOrderType: { ...INTERACTION, HLAsendOrder: "HLAorderType" },
  },
};

export const FEDERATION_INTERACTIONS: InteractionGroups = {
  HLAadjust: {
    HLAsetSwitches: { HLAautoProvide: "HLAswitch" },
  },
  HLArequest: {
    HLArequestSynchronizationPoints: {},
    HLArequestSynchronizationPointStatus: {},
    HLArequestFOMmoduleData: { HLAFOMmoduleIndicator: "HLAindex" },
    HLArequestMIMdata: {},
  },
  HLAreport: {
    HLAreportSynchronizationPoints: { HLAsyncPoints: "HLAsynchPointList" },
    HLAreportSynchronizationPointStatus: {
      HLAsyncPointName: "HLAunicodeString",
      HLAsyncPointFederates: "HLAsynchPointFederateList",
    },
    HLAreportFOMmoduleData: { HLAFOMmoduleIndicator: "HLAindex", HLAFOMmoduleData: "HLAunicodeString" },
    HLAreportMIMdata: { HLAMIMdata: "HLAunicodeString" },
  },
};
