import * as three from "three";
import { MAX_TRAILS, STROKE, TRAIL_LENGTH, trailOpacity, type DrawnLayer } from "./scene-state.js";
import { geometryOf, solidOf } from "./solids.js";

const MAX_POINTS = 2 * MAX_TRAILS * TRAIL_LENGTH;
/** More objects than this get a coarser shape. */
const MAX_DETAILED = 2048;
/** Objects that are shorter on the screen are drawn as dots. */
const SPECK_PIXELS = 4;

/** One class's objects and trails in the 3D view. */
export class Layer3d extends three.Group {
  readonly #material = new three.MeshLambertMaterial();
  readonly #points = new three.BufferAttribute(new Float32Array(3 * MAX_POINTS), 3);
  readonly #colours = new three.BufferAttribute(new Float32Array(4 * MAX_POINTS), 4);
  readonly #trail = new three.LineSegments(
    new three.BufferGeometry().setAttribute("position", this.#points).setAttribute("color", this.#colours),
    new three.LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  );
  readonly #specks = new three.Points(
    new three.BufferGeometry(),
    new three.PointsMaterial({ size: 2.5 * devicePixelRatio, sizeAttenuation: false, vertexColors: true }),
  );
  #mesh?: three.InstancedMesh;

  constructor() {
    super();
    this.#trail.frustumCulled = this.#specks.frustumCulled = false;
    this.add(this.#trail, this.#specks);
  }

  /** `perPixel` is the length that a pixel covers at the centre of the view. */
  show(layer: DrawnLayer, showsTrails: boolean, perPixel: number): void {
    const palette = layer.palette.map((colour) => new three.Color(colour));
    const areSpecks = (layer.objects.size ?? [layer.size]).every((size) => size < SPECK_PIXELS * perPixel);
    this.#specks.visible = areSpecks;
    this.#trail.visible = showsTrails && !areSpecks;
    if (this.#mesh) this.#mesh.visible = !areSpecks;
    if (areSpecks) this.#showSpecks(layer, palette);
    else this.#showObjects(layer, palette);
    if (this.#trail.visible) this.#showTrail(layer, palette);
  }

  #showSpecks({ count, objects: { x, y, z, colour } }: DrawnLayer, palette: readonly three.Color[]): void {
    const [points, colours] = [new Float32Array(3 * count), new Float32Array(3 * count)];
    for (let row = 0; row < count; row++) {
      points.set([x[row], y[row], z?.[row] ?? 0], 3 * row);
      palette[colour?.[row] ?? 0].toArray(colours, 3 * row);
    }
    this.#specks.geometry.dispose();
    this.#specks.geometry = geometryOf(points, colours);
  }

  #showObjects(layer: DrawnLayer, palette: readonly three.Color[]): void {
    const { x, y, z, heading, pitch, size, colour } = layer.objects;
    const mesh = this.#meshFor(layer);
    const [matrix, turn, scale] = [new three.Matrix4(), new three.Euler(0, 0, 0, "ZYX"), new three.Vector3()];
    for (let row = 0; row < layer.count; row++) {
      matrix.makeRotationFromEuler(turn.set(0, -(pitch?.[row] || 0), heading?.[row] || 0));
      matrix.scale(scale.setScalar(size?.[row] ?? layer.size)).setPosition(x[row], y[row], z?.[row] ?? 0);
      mesh.setMatrixAt(row, matrix);
      mesh.setColorAt(row, palette[colour?.[row] ?? 0]);
    }
    mesh.count = layer.count;
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  #meshFor({ shape, count }: DrawnLayer): three.InstancedMesh {
    if (this.#mesh && this.#mesh.instanceMatrix.count >= count) return this.#mesh;
    this.#mesh?.removeFromParent().geometry.dispose();
    this.#mesh?.dispose();
    const room = 2 ** Math.ceil(Math.log2(count + 1));
    this.#mesh = new three.InstancedMesh(solidOf(shape, room > MAX_DETAILED ? 3 : 12), this.#material, room);
    this.#mesh.frustumCulled = false;
    this.add(this.#mesh);
    return this.#mesh;
  }

  #showTrail({ trail }: DrawnLayer, palette: readonly three.Color[]): void {
    let point = 0;
    trail.slice(1).forEach((strokes, age) => {
      const opacity = trailOpacity(age);
      for (let at = 0; at < strokes.length; at += STROKE) {
        const { r, g, b } = palette[strokes[at + 6]] ?? palette[0];
        for (const end of [at, at + 3]) {
          this.#points.setXYZ(point, strokes[end], strokes[end + 1], strokes[end + 2]);
          this.#colours.setXYZW(point++, r, g, b, opacity);
        }
      }
    });
    this.#trail.geometry.setDrawRange(0, point);
    this.#points.needsUpdate = this.#colours.needsUpdate = true;
  }
}
