import * as three from "three";
import type { Corners } from "../../web/protocol.js";
import { multiples, roundLength, type Renderer, type Pixel } from "./renderer.js";
import type { SceneState } from "./scene-state.js";
import { Layer3d } from "./layer-3d.js";
import type { DrawnLines } from "./line-layer.js";
import { geometryOf } from "./solids.js";
import { colours } from "../../web/page/theme.js";

const FIELD_OF_VIEW = 35;
const SLOPE = Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
const RADIANS_PER_PIXEL = 0.006;
const MAX_ELEVATION = 1.55;
const HOME = { azimuth: -2.0, elevation: 0.65, zoom: 1 };
/** The walls of a flat world reach this share of its length above and below it. */
const FLAT_DEPTH = 0.05;

/** The world in perspective, with z upwards. It draws off screen, so that export and recording see one canvas. */
export class Renderer3d implements Renderer {
  readonly #renderer = new three.WebGLRenderer({ antialias: true });
  readonly #camera = new three.PerspectiveCamera(FIELD_OF_VIEW);
  readonly #scene = new three.Scene();
  readonly #layers: Layer3d[];
  readonly #fields: three.Mesh<three.PlaneGeometry, three.MeshBasicMaterial>[];
  readonly #lines = new three.LineSegments(geometryOf([]), new three.LineBasicMaterial({ vertexColors: true }));
  #linesShown?: readonly DrawnLines[];
  readonly #ground = new three.Group();
  #groundIsFor = "";
  #orbit = { ...HOME };
  readonly #offset = new three.Vector3();
  #size: Pixel = [1, 1];
  #perPixel = 1;
  readonly #state: SceneState;

  constructor(state: SceneState) {
    this.#state = state;
    const sun = new three.DirectionalLight("white", 1.7);
    sun.position.set(-0.4, -0.6, 1);
    this.#camera.up.set(0, 0, 1);
    this.#layers = state.scene.layers.map(() => new Layer3d());
    const clear = { transparent: true, depthWrite: false };
    this.#fields = state.fields.map(
      () => new three.Mesh(new three.PlaneGeometry(), new three.MeshBasicMaterial(clear)),
    );
    this.#lines.frustumCulled = false;
    for (const field of this.#fields) this.#scene.add(field);
    this.#scene.add(new three.AmbientLight("white", 1.6), sun, this.#ground, this.#lines, ...this.#layers);
  }

  draw(context: CanvasRenderingContext2D, size: Pixel): void {
    const renderer = this.#renderer;
    const { width, height } = context.canvas;
    if (renderer.domElement.width !== width || renderer.domElement.height !== height)
      renderer.setSize(width, height, false);
    this.#size = size;
    const box = this.#box();
    this.#aim(box);
    this.#layGround(box);
    this.#layFields(box);
    this.#layLines(this.#state.lines);
    this.#state.layers.forEach((layer, index) =>
      this.#layers[index].show(layer, this.#state.showsTrails, this.#perPixel),
    );
    renderer.setClearColor(colours.outside);
    renderer.render(this.#scene, this.#camera);
    context.drawImage(renderer.domElement, 0, 0, ...size);
  }

  project(x: number, y: number, z: number): Pixel {
    const point = new three.Vector3(x, y, z).project(this.#camera);
    return point.z > 1 ? [NaN, NaN] : [((1 + point.x) * this.#size[0]) / 2, ((1 - point.y) * this.#size[1]) / 2];
  }

  placeAt([x, y]: Pixel): [number, number] | undefined {
    const caster = new three.Raycaster();
    caster.setFromCamera(new three.Vector2((2 * x) / this.#size[0] - 1, 1 - (2 * y) / this.#size[1]), this.#camera);
    const floor = new three.Plane(new three.Vector3(0, 0, 1), -this.#state.bounds.least[2]);
    const point = caster.ray.intersectPlane(floor, new three.Vector3());
    return point ? [point.x, point.y] : undefined;
  }

  drag([x, y]: Pixel, pans: boolean): void {
    if (pans) {
      const way = new three.Vector3(-x, y, 0).applyQuaternion(this.#camera.quaternion);
      this.#offset.addScaledVector(way, this.#perPixel);
    } else {
      const orbit = this.#orbit;
      orbit.azimuth -= x * RADIANS_PER_PIXEL;
      orbit.elevation = three.MathUtils.clamp(orbit.elevation + y * RADIANS_PER_PIXEL, -MAX_ELEVATION, MAX_ELEVATION);
    }
  }

  zoom(factor: number): void {
    this.#orbit.zoom = three.MathUtils.clamp(this.#orbit.zoom * factor, 0.2, 1000);
  }

  fit(): void {
    this.#orbit = { ...HOME };
    this.#offset.set(0, 0, 0);
  }

  #box(): three.Box3 {
    const { bounds, span } = this.#state;
    const box = new three.Box3(new three.Vector3(...bounds.least), new three.Vector3(...bounds.most));
    return box.max.z > box.min.z ? box : box.expandByVector(new three.Vector3(0, 0, FLAT_DEPTH * span));
  }

  #aim(box: three.Box3): void {
    const camera = this.#camera;
    const { azimuth, elevation, zoom } = this.#orbit;
    const { center, radius } = box.getBoundingSphere(new three.Sphere());
    const aspect = this.#size[0] / this.#size[1];
    const halfAngle = Math.atan(SLOPE * Math.min(1, aspect));
    const distance = radius / Math.sin(halfAngle) / zoom;
    this.#perPixel = (2 * distance * SLOPE) / this.#size[1];
    const target = center.add(this.#offset);
    const level = Math.cos(elevation);
    camera.position.set(level * Math.cos(azimuth), level * Math.sin(azimuth), Math.sin(elevation));
    camera.position.multiplyScalar(distance).add(target);
    camera.lookAt(target);
    Object.assign(camera, { aspect, near: distance / 100, far: 2 * distance + 4 * radius }).updateProjectionMatrix();
  }

  /** Fields lie at a height of 0, with the objects of a flat world. */
  #layFields({ min, max }: three.Box3): void {
    this.#fields.forEach((mesh, index) => {
      const { canvas, head, isEmpty } = this.#state.fields[index];
      mesh.visible = !isEmpty;
      mesh.scale.set(max.x - min.x, max.y - min.y, 1);
      mesh.position.set((min.x + max.x) / 2, (min.y + max.y) / 2, 0);
      if (mesh.userData === head) return;
      mesh.userData = head;
      mesh.material.map?.dispose();
      const options = { magFilter: three.NearestFilter, colorSpace: three.SRGBColorSpace };
      mesh.material.map = Object.assign(new three.CanvasTexture(canvas), options);
    });
  }

  /** Lines lie at a height of 0, and are one pixel wide. */
  #layLines(layers: readonly DrawnLines[]): void {
    if (layers === this.#linesShown) return;
    this.#linesShown = layers;
    const [points, ofPoints]: number[][] = [[], []];
    for (const { polylines, tints } of layers) {
      const palette = tints.palette.map((colour) => new three.Color(colour).toArray());
      polylines.corners.forEach((polyline, row) => {
        const colour = palette[tints.places?.[row] ?? 0];
        for (let at = 2; at < polyline.length; at += 2) {
          points.push(polyline[at - 2], polyline[at - 1], 0, polyline[at], polyline[at + 1], 0);
          ofPoints.push(...colour, ...colour);
        }
      });
    }
    this.#lines.geometry.dispose();
    this.#lines.geometry = geometryOf(points, ofPoints);
  }

  /** Builds the floor, the walls and the scenery, whenever the world's extent or the theme has changed. */
  #layGround(box: three.Box3): void {
    const isFor = JSON.stringify([box, colours]);
    if (isFor === this.#groundIsFor) return;
    this.#groundIsFor = isFor;
    for (const part of this.#ground.children as three.Mesh<three.BufferGeometry, three.Material>[]) {
      part.geometry.dispose();
      part.material.dispose();
    }

    const { scene, span } = this.#state;
    const { min, max } = box;
    const [size, centre] = [box.getSize(new three.Vector3()), box.getCenter(new three.Vector3())];
    const spacing = roundLength(span / 8);
    const grid = [
      ...multiples(spacing, min.x, max.x).flatMap((x) => [x, min.y, min.z, x, max.y, min.z]),
      ...multiples(spacing, min.y, max.y).flatMap((y) => [min.x, y, min.z, max.x, y, min.z]),
    ];
    const behindGrid = { polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 2 };
    const floor = new three.Mesh(
      new three.PlaneGeometry(size.x, size.y).translate(centre.x, centre.y, min.z),
      new three.MeshBasicMaterial({ color: colours.world, ...behindGrid }),
    );
    const pillars = scene.scenery.map(({ x, y, radius }) => {
      const pillar = new three.CylinderGeometry(radius, radius, size.z, 48)
        .rotateX(Math.PI / 2)
        .translate(x, y, centre.z);
      return new three.Mesh(pillar, new three.MeshLambertMaterial({ color: colours.scenery }));
    });
    const wall = scene.outline ?? (scene.walled ? [min, { x: max.x, y: min.y }, max, { x: min.x, y: max.y }] : []);
    const frames = [wall, ...scene.barriers].flatMap((corners) => uprightFrame(corners, min.z, max.z));
    this.#ground.clear().add(floor, ...pillars, linesOf(grid, colours.grid), linesOf(frames, colours.wall));
  }
}

/** The edges of a figure that stands from the floor to the top. A curve gets only some of its uprights. */
function uprightFrame(corners: Corners, floor: number, top: number): number[] {
  const every = Math.ceil(corners.length / 16);
  return corners.flatMap(({ x, y }, index) => {
    const next = corners[(index + 1) % corners.length];
    const rims = [floor, top].flatMap((z) => [x, y, z, next.x, next.y, z]);
    return index % every === 0 ? [...rims, x, y, floor, x, y, top] : rims;
  });
}

function linesOf(ends: readonly number[], color: string): three.LineSegments {
  return new three.LineSegments(geometryOf(ends), new three.LineBasicMaterial({ color }));
}
