import type { ReactNode } from "react";
import type { Dashboard } from "../dashboard.js";
import type { AnyObject } from "../inspector.js";
import { brief } from "../text.js";
import { Panel, remark, type PageProps } from "./panel.js";

export function World({ dashboard, width, height, chosen }: PageProps & { readonly chosen?: AnyObject }): ReactNode {
  const { picture, controller } = dashboard;
  const { layers, unit } = controller.view;
  if (layers.length === 0) {
    const lines = remark("No class has a position. The scenario's <view> can name one.");
    return <Panel title="World" lines={lines} width={width} height={height} />;
  }
  const lines = picture.draw({ width, height: height - 1 }, chosen);
  const counts = layers.flatMap(({ className, name }) => {
    const count = controller.classes.get(className)?.all.length;
    return count ? [`${count} ${name}`] : [];
  });
  const note = `${brief(picture.box.width)} x ${brief(picture.box.height)} ${unit}`.trim();
  return <Panel title={counts.join(", ") || "World"} note={note} lines={lines} width={width} height={height} />;
}

/** The width at which the world fills a panel of this height. A cell is twice as high as it is wide. */
export function naturalWidth({ picture, controller }: Dashboard, height: number): number {
  const { box } = picture;
  // A box that is fitted to the objects changes its shape, and the panels should not move with it.
  const shape = controller.view.world ? box.width / box.height : 1;
  return Math.ceil(2 * (height - 1) * shape);
}
