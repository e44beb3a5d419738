/** The known length and the tank: drawn on the tracks, dragged, or typed. */
import { byId, make, setText } from "../../../ui/web/page/dom.js";
import { numberBox } from "../../../ui/web/page/number-box.js";
import { typedNumber, withDecimalPoint } from "../../../ui/web/typed-number.js";
import { changeTest, showItems, showText } from "../elements.js";
import { distanceOf, placed, roundedFor, spanOf, tankFault, unplaced, wallOf } from "./geometry.js";
import { MAX_CORNERS, type DrawnTank, type FilePlacement, type RecordingView, type TrackPoint } from "./protocol.js";
import { change, opened, unitOf } from "./state.js";
import { TrackCanvas } from "./track-canvas.js";

type DrawnPart = "mark" | "tank";

const REACH_PIXELS = 14;
const PROMPTS = {
  mark: "Click both ends of a length that you know, such as the tank's side.",
  rectangle: "Click two opposite corners of the tank.",
  circle: "Click the tank's centre, and then its wall.",
  polygon: "Click each corner in turn, and then Finish.",
};

export const picture = new TrackCanvas("The recorded tracks, with the tank and the known length");

/** They differ from the recording's own while the user is at them. */
const points: Record<DrawnPart, TrackPoint[]> = { mark: [], tank: [] };
const hasChanged = { recording: changeTest(), placement: changeTest(), mark: changeTest(), tank: changeTest() };
/** The boxes keep these while the file is read again. */
let units: { placement: FilePlacement; unit?: string; fileUnit?: string } | undefined;
let drawing: { part: DrawnPart; pointer?: TrackPoint } | undefined;
let dragged: { part: DrawnPart; index: number } | undefined;
const markBoxes = boxesIn("rec-ends", ["From x", "From y", "To x", "To y"]);
let tankBoxes: HTMLInputElement[] = [];

const shapeOf = (): DrawnTank["shape"] | "" => byId<HTMLSelectElement>("rec-shape").value as DrawnTank["shape"] | "";
const lengthBox = (): HTMLInputElement => byId("rec-real-length");
const paired = (numbers: number[]): TrackPoint[] =>
  numbers.flatMap((x, at) => (at % 2 ? [] : { x, y: numbers[at + 1] }));

function boxesIn(id: string, labels: readonly string[]): HTMLInputElement[] {
  const fields = showItems(id, labels, (label) => make("label", { className: "field" }, label, numberBox({ label })));
  return fields.map((field) => field.querySelector("input")!);
}

function numberIn(box: HTMLInputElement): number {
  try {
    return typedNumber(box.value);
  } catch (error) {
    throw new Error(`${box.getAttribute("aria-label")}: ${(error as Error).message}.`, { cause: error });
  }
}

/** Shows why `work` fails, below the part's boxes. */
async function attempt(part: DrawnPart, work: () => Promise<void> | void): Promise<void> {
  try {
    showText(`rec-${part}-fault`, "");
    await work();
  } catch (error) {
    showText(`rec-${part}-fault`, `Not applied. ${(error as Error).message}`);
  }
}

async function saveMark(): Promise<void> {
  if (points.mark.length < 2 || !lengthBox().value.trim()) return;
  const [, length, unit] = /^(\d*\.?\d+)\s*(\D*)$/.exec(withDecimalPoint(lengthBox().value)) ?? [];
  if (!(Number(length) > 0)) throw new Error("Real length: type a length above 0, such as 60 cm.");
  const distance = distanceOf(points.mark);
  if (distance === 0) throw new Error("The length's two ends are one point.");
  const scale = `${length}/${roundedFor(distance, distance, 6)} ${unit}`.trim();
  await change({ mark: points.mark, fields: { scale } });
}

async function saveTank(): Promise<void> {
  const shape = shapeOf();
  const fault = shape && tankFault({ shape, points: points.tank });
  if (fault) throw new Error(fault);
  await change({ tank: shape ? { shape, points: points.tank } : {} });
}

function save(part: DrawnPart): void {
  showBoxes(part);
  showOverlay();
  void attempt(part, part === "mark" ? saveMark : saveTank);
}

function showOverlay(): void {
  const shape = shapeOf();
  const withPointer = (part: DrawnPart): TrackPoint[] =>
    drawing?.part === part && drawing.pointer ? [...points[part], drawing.pointer] : points[part];
  picture.showOverlay({
    wall: shape ? wallOf({ shape, points: withPointer("tank") }) : undefined,
    mark: withPointer("mark"),
    handles: [...points.tank, ...points.mark],
  });
  picture.element.classList.toggle("drawing", drawing !== undefined);
  byId("rec-drawing").hidden = !drawing;
  byId("rec-finish").hidden = drawing?.part !== "tank" || shape !== "polygon";
  setText(byId("rec-prompt"), drawing ? PROMPTS[drawing.part === "mark" ? "mark" : shape || "rectangle"] : "");
}

/** The length's ends are in the file's units, and the tank is in those of the results. */
function showBoxes(part: DrawnPart): void {
  if (part === "mark") {
    const values = points.mark.flatMap(({ x, y }) => [x, y]);
    return markBoxes.forEach((box, at) => (box.value = String(values.at(at) ?? "")));
  }
  const shape = shapeOf();
  const at = units ? points.tank.map((point) => placed(point, units!.placement)) : [];
  const isCircle = shape === "circle" && at.length === 2;
  const named = isCircle
    ? Object.entries({ "Centre x": at[0].x, "Centre y": at[0].y, Radius: distanceOf(at) })
    : at.flatMap(({ x, y }, index) => Object.entries({ [`Corner ${index + 1} x`]: x, [`Corner ${index + 1} y`]: y }));
  const labels = named.map(([label]) => label);
  tankBoxes = boxesIn("rec-corners", labels);
  tankBoxes.forEach((box, index) => (box.value = String(roundedFor(spanOf(at), named[index][1]))));
  byId("rec-polygon").hidden = shape !== "polygon";
  byId<HTMLButtonElement>("rec-more-corners").disabled = at.length === 0 || at.length >= MAX_CORNERS;
  byId<HTMLButtonElement>("rec-fewer-corners").disabled = at.length <= 3;
  showText("rec-tank-unit", labels[0] && `In ${unitOf(units?.unit)}. You can also drag the points in the picture.`);
}

function tankAroundTracks(shape: DrawnTank["shape"]): TrackPoint[] {
  const { origin, size, animals } = opened.tracks!;
  // The positions here are rounded, and none of the true ones should lie outside.
  const room = 1e-3 * (size.x + size.y);
  const corners = [
    { x: origin.x - room, y: origin.y - room },
    { x: origin.x + size.x + room, y: origin.y + size.y + room },
  ];
  if (shape !== "circle") return shape === "rectangle" ? corners : [...wallOf({ shape: "rectangle", points: corners })];
  const centre = { x: origin.x + size.x / 2, y: origin.y + size.y / 2 };
  let radius = 0;
  for (const { x, y } of animals)
    for (const [at, value] of x.entries())
      if (value !== null) radius = Math.max(radius, Math.hypot(value - size.x / 2, y[at]! - size.y / 2));
  return [centre, { x: centre.x + radius + room, y: centre.y }];
}

function startDrawing(part: DrawnPart): void {
  if (!opened.tracks) return;
  if (drawing) cancelDrawing();
  if (part === "tank" && !shapeOf()) byId<HTMLSelectElement>("rec-shape").value = "rectangle";
  [drawing, points[part]] = [{ part }, []];
  if (part === "mark") byId("rec-ends").closest("details")!.open = true;
  showOverlay();
  byId("rec-drawing").scrollIntoView({ block: "nearest" });
  picture.element.scrollIntoView({ block: "nearest" });
}

function cancelDrawing(): void {
  if (drawing) hasChanged[drawing.part] = changeTest();
  drawing = undefined;
  if (opened.view) showDrawing(opened.view);
}

function finishDrawing(): void {
  const { part } = drawing!;
  drawing = undefined;
  save(part);
  if (part === "mark") lengthBox().focus();
}

function setUpPointer(): void {
  const canvas = picture.element;
  const isNear = (point: TrackPoint, { offsetX, offsetY }: MouseEvent): boolean => {
    const [x, y] = picture.onScreen(point);
    return Math.hypot(x - offsetX, y - offsetY) < REACH_PIXELS;
  };
  const pointOf = (event: MouseEvent): TrackPoint => {
    const [{ x, y }, { size }] = [picture.pointAt(event), opened.tracks!];
    return { x: roundedFor(size.x + size.y, x), y: roundedFor(size.x + size.y, y) };
  };
  const addPoint = (event: MouseEvent): void => {
    const drawn = points[drawing!.part];
    const isPolygon = drawing!.part === "tank" && shapeOf() === "polygon";
    if (isPolygon && drawn.length > 2 && isNear(drawn[0], event)) return finishDrawing();
    if (drawn.length === 0 || !isNear(drawn.at(-1)!, event)) drawn.push(pointOf(event));
    if (drawn.length === (isPolygon ? MAX_CORNERS : 2)) finishDrawing();
    else showOverlay();
  };
  let hasMoved = false;
  canvas.onpointerdown = (event) => {
    if (!opened.tracks || event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    // The canvas would take the focus from the box that a finished length gives it to.
    if (drawing) return (event.preventDefault(), addPoint(event));
    hasMoved = false;
    for (const part of ["tank", "mark"] as const) {
      const index = points[part].findIndex((point) => isNear(point, event));
      if (index >= 0) dragged = { part, index };
    }
  };
  canvas.onpointermove = (event) => {
    if (!opened.tracks || !(drawing || dragged)) return;
    const point = pointOf(event);
    if (drawing) drawing.pointer = point;
    else {
      const { part, index } = dragged!;
      const old = points[part][index];
      const isCentre = part === "tank" && shapeOf() === "circle" && index === 0;
      const moved = ({ x, y }: TrackPoint): TrackPoint => ({ x: x + point.x - old.x, y: y + point.y - old.y });
      points[part] = isCentre ? points[part].map(moved) : points[part].with(index, point);
      hasMoved = true;
    }
    showOverlay();
  };
  canvas.onpointerup = (event) => {
    // A drag gives the second point, as a second click does.
    if (opened.tracks && drawing && points[drawing.part].length === 1) addPoint(event);
    if (dragged && hasMoved) save(dragged.part);
    dragged = undefined;
  };
  canvas.onpointercancel = () => {
    if (dragged) hasChanged[dragged.part] = changeTest();
    dragged = undefined;
    if (opened.view) showDrawing(opened.view);
  };
}

export function setUpDrawing(): void {
  setUpPointer();
  byId("rec-mark").onclick = () => startDrawing("mark");
  byId("rec-draw").onclick = () => startDrawing("tank");
  byId("rec-finish").onclick = finishDrawing;
  byId("rec-stop-drawing").onclick = cancelDrawing;
  addEventListener("keydown", ({ key }) => key === "Escape" && drawing && cancelDrawing());

  byId("rec-ends").onchange = lengthBox().onchange = ({ target }) =>
    attempt("mark", () => {
      if (markBoxes.some(({ value }) => !value.trim())) {
        if (target === lengthBox() && !drawing) throw new Error("Mark the length on the tracks, or type its ends.");
        return;
      }
      if (drawing?.part === "mark" && target === lengthBox()) return;
      if (drawing?.part === "mark") drawing = undefined;
      points.mark = paired(markBoxes.map(numberIn));
      save("mark");
    });

  byId("rec-shape").onchange = () => {
    const shape = shapeOf();
    if (shape && !opened.tracks) return showText("rec-tank-fault", "The tank can be set once the tracks are shown.");
    [drawing, points.tank] = [undefined, shape ? tankAroundTracks(shape) : []];
    save("tank");
  };
  byId("rec-corners").onchange = () =>
    attempt("tank", () => {
      const numbers = tankBoxes.map(numberIn);
      const [x, y, radius] = numbers;
      if (shapeOf() === "circle" && !(radius > 0)) throw new Error("Radius: type a number above 0.");
      const typed = paired(shapeOf() === "circle" ? [x, y, x + radius, y] : numbers);
      if (drawing?.part === "tank") drawing = undefined;
      points.tank = typed.map((point) => unplaced(point, units!.placement));
      showOverlay();
      return saveTank();
    });
  byId("rec-more-corners").onclick = () => {
    if (drawing) return;
    const [first, last] = [points.tank[0], points.tank.at(-1)!];
    points.tank.push({ x: (first.x + last.x) / 2, y: (first.y + last.y) / 2 });
    save("tank");
    tankBoxes.at(-2)!.focus();
  };
  byId("rec-fewer-corners").onclick = () => {
    if (drawing) return;
    points.tank.pop();
    save("tank");
  };
}

export function showDrawing({ id, added, choices: { fields, mark = [], tank }, facts }: RecordingView): void {
  const recording = id + added;
  if (hasChanged.recording(recording))
    [drawing, dragged, units, lengthBox().value] = [undefined, undefined, undefined, ""];
  if (facts) units = facts;
  const busy = (drawing ?? dragged)?.part;
  if (busy !== "mark" && hasChanged.mark(recording, mark, fields.scale)) {
    points.mark = [...mark];
    if (document.activeElement !== lengthBox())
      lengthBox().value = mark.length > 0 ? fields.scale.replace(/\/[\d.]+/, "") : "";
    if (!byId("rec-ends").contains(document.activeElement)) showBoxes("mark");
    showText("rec-mark-fault", "");
  }
  // An answer to an earlier change must not undo what is being typed.
  const isTyped = byId("rec-corners").contains(document.activeElement) && tank?.shape === shapeOf();
  const isMoved = hasChanged.placement(recording, units?.placement);
  if (busy !== "tank" && (hasChanged.tank(recording, tank) || isMoved)) {
    points.tank = [...(tank?.points ?? [])];
    byId<HTMLSelectElement>("rec-shape").value = tank?.shape ?? "";
    if (!isTyped || isMoved) showBoxes("tank");
    showText("rec-tank-fault", "");
  }
  setText(byId("rec-ends-unit"), `Its ends, in the file's ${unitOf(units?.fileUnit)}`);
  showOverlay();
}
