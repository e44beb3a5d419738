import { Vector } from "fusim";
import { ruleModule } from "fusim/world";
import { flat, vehiclesIn, type Asset } from "../kinds.js";

/** Pushes vehicles out of each other, and out of the assets. */
export default ruleModule({
  parameters: {
    vehicleRadius: { default: 1.5, unit: "m", range: [0, 10] },
    assetRadius: { default: 4.5, unit: "m", range: [0, 20] },
  },
  apply(cycle, { vehicleRadius, assetRadius }) {
    const vehicles = vehiclesIn(cycle);
    const obstacles = [...vehicles, ...cycle.all<Asset>("Asset")];
    for (const vehicle of vehicles) {
      let push = Vector.zero;
      for (const other of obstacles) {
        const apart = Vector.from(vehicle.position).minus(other.position);
        const isAsset = other.kind === "Asset";
        const overlap = vehicleRadius + (isAsset ? assetRadius : vehicleRadius) - apart.length;
        if (other === vehicle || overlap <= 0) continue;
        // A little to one side, so that two that meet head on slide past each other.
        const away = apart.length > 0 ? apart.angle + 0.3 : cycle.random.uniform(-Math.PI, Math.PI);
        push = push.plus(Vector.fromAngle(away).times(isAsset ? overlap : overlap / 2));
      }
      if (push !== Vector.zero) cycle.set(vehicle, { position: flat(push.plus(vehicle.position)) });
    }
  },
});
