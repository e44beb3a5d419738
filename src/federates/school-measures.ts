/** Each is NaN where there are too few fish to define it. */
export interface SchoolMeasures {
  readonly meanDistance: number;
  readonly nearestNeighbourDistance: number;
  readonly polarization: number;
  readonly milling: number;
}

/** `positions` holds x and y of each fish in turn, and `headings` one angle per fish. */
export function measureSchool(positions: ArrayLike<number>, headings: ArrayLike<number>): SchoolMeasures {
  return { ...spacing(positions), ...order(positions, headings) };
}

function spacing(positions: ArrayLike<number>): Pick<SchoolMeasures, "meanDistance" | "nearestNeighbourDistance"> {
  const count = positions.length / 2;
  if (count < 2) return { meanDistance: NaN, nearestNeighbourDistance: NaN };
  const nearest = new Float64Array(count).fill(Infinity);
  let total = 0;
  let totalNearest = 0;
  for (let i = 0; i < count; i++) {
    for (let j = i + 1; j < count; j++) {
      const dx = positions[2 * j] - positions[2 * i];
      const dy = positions[2 * j + 1] - positions[2 * i + 1];
      const apart = Math.sqrt(dx * dx + dy * dy);
      total += apart;
      if (apart < nearest[i]) nearest[i] = apart;
      if (apart < nearest[j]) nearest[j] = apart;
    }
    totalNearest += nearest[i];
  }
  return { meanDistance: total / ((count * (count - 1)) / 2), nearestNeighbourDistance: totalNearest / count };
}

function order(
  positions: ArrayLike<number>,
  headings: ArrayLike<number>,
): Pick<SchoolMeasures, "polarization" | "milling"> {
  const count = headings.length;
  let [centreX, centreY, sumX, sumY, spin] = [0, 0, 0, 0, 0];
  for (let i = 0; i < count; i++) {
    centreX += positions[2 * i] / count;
    centreY += positions[2 * i + 1] / count;
  }
  for (let i = 0; i < count; i++) {
    const vx = Math.cos(headings[i]);
    const vy = Math.sin(headings[i]);
    const rx = positions[2 * i] - centreX;
    const ry = positions[2 * i + 1] - centreY;
    const radius = Math.sqrt(rx * rx + ry * ry);
    sumX += vx;
    sumY += vy;
    if (radius > 0) spin += (rx * vy - ry * vx) / radius;
  }
  return { polarization: Math.sqrt(sumX * sumX + sumY * sumY) / count, milling: Math.abs(spin) / count };
}
