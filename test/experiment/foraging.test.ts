import { expect, test } from "vitest";
import { simulate } from "../../dist/testing.js";

const run = (steps, set) => simulate({ scenario: "foraging", steps, set });

test("with no food a forager keeps moving, at 2 a cycle, and stays in the world", async () => {
  const rows = (
    await run(60, { "food.count": 0, "food.chance": 0, "forager.count": 1, "forager.energy": 100, "world.width": 20 })
  ).objects("Forager");
  expect(rows.map(({ energy }) => energy)).toEqual(Array.from({ length: 50 }, (_, cycle) => 100 - 2 * cycle));
  expect(rows.every(({ position: { x } }) => x >= 0 && x <= 20)).toBe(true);
});

test("foragers share an item in id order, 50 a cycle, and nobody gets more than it holds", async () => {
  const result = await run(20, {
    "food.count": 1,
    "food.chance": 0,
    "food.energy": 170,
    "forager.count": 3,
    "world.width": 1,
    "world.height": 1,
  });
  const meals = result.interactions("Meal").map(({ time, forager, amount }) => `${time} ${forager} ${amount}`);
  expect(meals).toEqual(["2 0 50", "2 1 50", "2 2 50", "3 0 20"]);
});

test("a forager heads for the nearest food in range, and stops eating when sated", async () => {
  const result = await run(150, { "forager.count": 1, "food.chance": 0, "food.energy": 5000 });
  const rows = result.objects("Forager");
  const away = ({ position }) => Math.hypot(position.x - rows[0].position.x, position.y - rows[0].position.y);
  const [nearest] = result
    .objects("Food")
    .filter(({ time }) => time === 0)
    .toSorted((a, b) => away(a) - away(b));
  expect(rows.find(({ position }) => position.x === nearest.position.x).time).toBe(Math.ceil(away(nearest) / 3));
  const most = Math.max(...rows.map(({ energy }) => energy));
  expect(most > 1950 && most <= 2000).toBe(true);
});

test("new items come at the given chance per cycle", async () => {
  const rows = (await run(400, { "forager.count": 0, "food.count": 0, "food.chance": 0.25 })).objects("Food");
  // The count is binomial, with mean 100 and deviation 8.7.
  expect(Math.abs(new Set(rows.map(({ id }) => id)).size - 100)).toBeLessThan(26);
});
