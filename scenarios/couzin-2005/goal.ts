export const GOAL = {
  direction: { default: 0, range: [-180, 180], unit: "deg", description: "Anticlockwise from the x axis." },
  weight: {
    default: 0.5,
    range: [0, 2],
    description: "How much the goal counts beside the school, for those who know it.",
  },
} as const;

export const DEGREE = Math.PI / 180;
