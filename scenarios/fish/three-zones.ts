import { behaviour, Vector } from "fusim";

/** Couzin, Krause, James, Ruxton and Franks (2002): keep your distance, swim with those near, head for those far. */
export default behaviour({
  parameters: {
    repulsion: { default: 2, range: [0, 20], unit: "cm", description: "Fish this close are avoided." },
    orientation: { default: 15, range: [0, 100], unit: "cm", description: "Fish this close are followed." },
    attraction: { default: 30, range: [0, 200], unit: "cm", description: "Fish this close are approached." },
  },
  sight: ["repulsion", "orientation", "attraction"],

  decide({ neighbours, heading }, { repulsion, orientation, attraction }) {
    const crowd = neighbours.within(repulsion);
    if (crowd.count > 0) return { steer: crowd.away() };

    const near = neighbours.between(repulsion, orientation);
    const align = near.count > 0 ? near.heading(heading) : Vector.zero;
    const gather = neighbours.between(orientation, attraction).towards();
    return { steer: align.plus(gather) };
  },
});
