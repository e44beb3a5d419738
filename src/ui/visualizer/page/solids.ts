import * as three from "three";
import type { MarkerShape } from "../../web/protocol.js";

/** A fish's radius along its length, from the tail. */
const FISH_PROFILE = [
  [0, -0.44],
  [0.15, -0.5],
  [0.035, -0.28],
  [0.12, -0.04],
  [0.16, 0.2],
  [0.115, 0.39],
  [0, 0.5],
];
const TAIL_BEGINS = -0.3;

/** A shape in space, with a length of 1, its nose along x and its back along z. `sides` sets how round it is. */
export function solidOf(shape: MarkerShape, sides: number): three.BufferGeometry {
  switch (shape) {
    case "square":
      return new three.BoxGeometry(1, 1, 1);
    case "circle":
      return new three.SphereGeometry(0.5, 2 * sides, sides);
    case "arrow":
      return new three.ConeGeometry(0.25, 1, sides).rotateZ(-Math.PI / 2);
    case "fish":
      return sides > 4 ? fish(sides) : solidOf("arrow", sides);
  }
}

function fish(sides: number): three.BufferGeometry {
  const profile = FISH_PROFILE.map(([radius, along]) => new three.Vector2(radius, along));
  const body = new three.LatheGeometry(profile, sides).rotateZ(-Math.PI / 2);
  const points = body.getAttribute("position");
  for (let at = 0; at < points.count; at++)
    points.setY(at, points.getY(at) * (points.getX(at) < TAIL_BEGINS ? 0.15 : 0.7));
  body.computeVertexNormals();
  return body;
}

/** Points as x, y, z, x, y, z, ..., and perhaps the red, green and blue of each. */
export function geometryOf(points: ArrayLike<number>, colours?: ArrayLike<number>): three.BufferGeometry {
  const triples = (numbers: ArrayLike<number>): three.BufferAttribute =>
    new three.BufferAttribute(new Float32Array(numbers), 3);
  const geometry = new three.BufferGeometry().setAttribute("position", triples(points));
  return colours ? geometry.setAttribute("color", triples(colours)) : geometry;
}
