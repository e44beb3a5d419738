import { calendarText } from "../../web/clock.js";
import { brief } from "../../web/page/dom.js";
import { colours, FONT } from "../../web/page/theme.js";
import { HEAT_OPACITY } from "./heat-layer.js";
import type { Pixel } from "./renderer.js";
import type { SceneState } from "./scene-state.js";

const SCALE_PIXELS = 70;
const HEAT_ALPHA = Math.round(255 * HEAT_OPACITY).toString(16);

/** Writes the time, the legend and the credit over the picture, and describes it to screen readers. */
export function drawCaptions(context: CanvasRenderingContext2D, state: SceneState, [width, height]: Pixel): void {
  const { time, played = time, lines, fields, scene } = state;
  const layers = [
    ...state.layers.map((layer, index) => ({ ...layer, ...scene.layers[index] })),
    ...lines.map(({ count, tints }, index) => ({ count, ...tints, ...scene.lines[index] })),
  ];
  const decimals = Math.min(6, Math.max(0, Math.ceil(-Math.log10(scene.stepSeconds))));
  const textOf = (seconds: number): string =>
    calendarText(seconds, scene.stepSeconds) ?? `${seconds.toFixed(decimals)} s`;
  const [run, recording] = [time, played].map(textOf);
  const clock = run === recording ? run : `${recording} of the recording, ${run} of the run`;
  Object.assign(context, { fillStyle: colours.text, font: `600 15px ${FONT}`, textAlign: "left" });
  context.fillText(clock, 16, 22);

  const counts = layers.map(({ count, name }) => `${count.toLocaleString("en")} ${name}`);
  context.canvas.ariaLabel = `${counts.join(", ")} at ${clock}`;
  context.font = `12px ${FONT}`;
  let [x, y] = [16, height - 20];
  /** A text, after a patch of one colour or a bar of several. */
  const write = (text: string, patch: readonly string[] = []): void => {
    const side = patch.length > 1 ? SCALE_PIXELS : 9;
    const room = context.measureText(text).width + (patch.length > 0 ? side + 19 : 8);
    if (x > 16 && x + room > width - 180 && patch.length < 2) [x, y] = [16, y - 18];
    const gradient = context.createLinearGradient(x, 0, x + side, 0);
    patch.forEach((colour, at) => gradient.addColorStop(at / (patch.length - 1 || 1), colour));
    context.fillStyle = gradient;
    if (patch.length > 0) context.fillRect(x, y - 5, side, 9);
    context.fillStyle = colours.faint;
    context.fillText(text, x + (patch.length > 0 ? side + 5 : 0), y);
    x += room;
  };
  layers.forEach(({ palette, legend, isScale, colouredBy }, index) => {
    const by = legend.length > 0 ? `, by ${colouredBy}:` : "";
    write(`${counts[index]}${by}${isScale ? ` ${legend[0].text}` : ""}`, palette.length === 1 ? palette : []);
    if (isScale) write(legend.at(-1)!.text, palette);
    else for (const { text, colour } of legend) write(text, [colour]);
  });
  for (const { name, colour, head } of fields) {
    write(`${name}: ${brief(head.least)}`);
    write(brief(head.most), [`${colour}00`, `${colour}${HEAT_ALPHA}`]);
  }
  if (layers.length + fields.length === 0)
    context.fillText("Nothing here has a position. The scenario's <view> says what to draw.", 16, 48);
  Object.assign(context, { fillStyle: colours.faint, textAlign: "right" });
  context.fillText(scene.credit, width - 16, height - 40);
}
