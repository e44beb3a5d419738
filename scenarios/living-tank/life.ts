import { power, type Parameters, type Random, type Values } from "fusim";
import { ROOM_TEMPERATURE } from "./water.js";

export const LIFE = {
  on: { default: false, description: "Whether fish spend energy, breed and die." },
  energy: { default: 50, range: [0.001, 1000], description: "The energy of a fish that is put in." },
  full: { default: 100, range: [0.001, 1000], description: "The most energy that a fish holds." },
  cost: { default: 1, range: [0, 100], description: "The energy that a fish spends in a second at 20 °C." },
  q10: { default: 2, range: [1, 10], description: "How many times more it spends in water 10 °C warmer." },
  fertile: { default: 65, range: [0, 1000], description: "With this much energy, a fish can breed." },
  birthRate: { default: 0.05, range: [0, 100], unit: "Hz", description: "Births in a second, for a fertile fish." },
  span: { default: 300, range: [0, 1e9], unit: "s", description: "The age at which a fish dies." },
  crowding: {
    default: 100,
    range: [0, 2e6],
    integer: true,
    description: "None breed with so many fish in their room.",
  },
  room: { default: 30, range: [0, 1e6], unit: "cm", description: "The fish this close count towards crowding." },
} as const satisfies Parameters;

export interface Lot {
  readonly dt: number;
  readonly eaten: number;
  readonly temperature: number;
  /** Counts the fish in its room, itself included. */
  readonly company: () => number;
}

/** Feeds a fish and makes it pay for one step. Returns what becomes of it, if anything. A parent keeps half its energy. */
export function live(
  fish: { energy: number; readonly age: number; readonly random: Random },
  { dt, eaten, temperature, company }: Lot,
  life: Values<typeof LIFE>,
): "starved" | "aged" | "bred" | undefined {
  const spent = life.cost * power(life.q10, (temperature - ROOM_TEMPERATURE) / 10) * dt;
  fish.energy = Math.min(life.full, fish.energy + eaten - spent);
  if (fish.energy <= 0) return "starved";
  if (fish.age >= life.span) return "aged";

  const canBreed = fish.energy >= life.fertile && company() < life.crowding;
  if (!canBreed || !fish.random.chance(1 - Math.exp(-life.birthRate * dt))) return undefined;
  fish.energy /= 2;
  return "bred";
}
