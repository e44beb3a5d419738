export const WORKLOAD = {
  objects: { default: 25, range: [0, 1e7], integer: true, fixed: true },
  api: { default: "bulk", choices: ["bulk", "objects"], fixed: true },
} as const;

export const ATTRIBUTES = ["x", "y", "heading", "speed"] as const;
