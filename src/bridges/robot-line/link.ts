import { UserError } from "../../diagnostics/diagnostic.js";
import { readLines } from "../../system/lines.js";
import { withinTime } from "../../system/time-limit.js";
import type { Pose } from "../robot-driver.js";
import { formatLine, LINES, numbersOf, parseLine, VERSION, type ProtocolLine } from "./protocol.js";
import type { Wire } from "./wires.js";

/** Many boards restart when their port is opened, and miss what is sent meanwhile. */
const GREETING_MILLISECONDS = 500;
const SERIAL_NUMBERS = 1e9;

/** The driver's end of the line protocol: one request at a time, each with its answer. */
export class RobotLink {
  #serial = 0;
  #waiting?: (answer: ProtocolLine | Error) => void;
  #broken?: Error;
  #lastHeard = "";
  readonly #wire: Wire;
  /** As a sentence starts with it: "The robot at COM3". */
  readonly #robot: string;
  readonly #timeoutSeconds: number;

  constructor(wire: Wire, robot: string, timeoutSeconds: number) {
    this.#wire = wire;
    this.#robot = robot;
    this.#timeoutSeconds = timeoutSeconds;
    readLines(wire.stream, LINES, (text) => {
      this.#lastHeard = text;
      const line = parseLine(text);
      // A line that echoes gives the request back, with the right number.
      if (line?.serial === this.#serial && /^(ROBOT|POSE|ERROR)$/.test(line.verb)) this.#waiting?.(line);
    });
    const lose = (cause?: unknown): void => {
      this.#broken ??= new UserError(
        `${robot} is no longer connected.${cause instanceof Error ? ` ${cause.message}` : ""}`,
      );
      this.#waiting?.(this.#broken);
    };
    wire.stream.on("error", lose).on("close", lose).on("end", lose);
  }

  /** Returns whether the robot runs on real time. */
  async greet(): Promise<boolean> {
    const answer = await this.#exchange("HELLO", [VERSION]);
    const [version, clock = ""] = answer.words;
    if (answer.verb !== "ROBOT" || !/^(real|simulated)$/i.test(clock))
      throw this.#misfit("HELLO", "ROBOT version clock");
    if (Number(version) !== VERSION)
      throw new UserError(
        `${this.#robot} speaks version ${quote(version)} of the protocol, and fusim version ${VERSION}.`,
      );
    return clock.toLowerCase() === "real";
  }

  async ask(verb: string, ...numbers: number[]): Promise<Pose> {
    const answer = await this.#exchange(verb, numbers);
    const pose = answer.verb === "POSE" && numbersOf(answer, 3);
    if (!pose) throw this.#misfit(verb, "POSE x y heading");
    return { position: { x: pose[0], y: pose[1] }, heading: pose[2] };
  }

  /** Stops the motors, if the robot still listens. */
  async close(): Promise<void> {
    await this.ask("STOP").catch(() => {});
    await this.#wire.close();
  }

  async #exchange(verb: string, numbers: readonly number[]): Promise<ProtocolLine> {
    if (this.#broken) throw this.#broken;
    const request = formatLine((this.#serial = (this.#serial + 1) % SERIAL_NUMBERS), verb, ...numbers);
    const send = (): void => void this.#wire.stream.write(request);
    const repeating = verb === "HELLO" ? setInterval(send, GREETING_MILLISECONDS) : undefined;
    const answered = new Promise<ProtocolLine | Error>((resolve) => (this.#waiting = resolve));
    send();
    const answer = (await withinTime(1000 * this.#timeoutSeconds, answered)) ?? this.#silence(verb);
    clearInterval(repeating);
    if (answer instanceof Error) throw answer;
    if (answer.verb === "ERROR")
      throw new UserError(`${this.#robot} refused ${verb}: ${quote(answer.words.join(" "))}.`);
    return answer;
  }

  #silence(verb: string): Error {
    const heard = this.#lastHeard ? `Its last line was ${quote(this.#lastHeard)}.` : "It has sent no line at all.";
    return new UserError(`${this.#robot} did not answer ${verb} in ${this.#timeoutSeconds} s. ${heard}`);
  }

  #misfit(verb: string, form: string): Error {
    return new UserError(`${this.#robot} must answer ${verb} with "${form}", not ${quote(this.#lastHeard)}.`);
  }
}

/** A wrong baud rate gives bytes that would upset a terminal. */
function quote(text: string): string {
  return `"${text.replace(/[^ -~]/g, "?")}"`;
}
