import { behaviour, Vector } from "fusim";

/** A random walk that heeds nothing. */
export default behaviour({
  parameters: {
    restlessness: { default: 0.3, range: [0, 3.2], unit: "rad", description: "How much its heading scatters." },
  },
  sight: 0,

  decide: ({ heading, random }, { restlessness }) => ({
    steer: Vector.fromAngle(heading.angle + random.normal(0, restlessness)),
  }),
});
