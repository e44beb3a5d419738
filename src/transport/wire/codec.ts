import type { CallbackWay, Message, Signature } from "../../rti/messages.js";
import { callbacks, services } from "../../rti/services.js";
import { FULL_FRAME_BYTES } from "../limits.js";
import type { Input, Output, Remembered } from "./batches.js";
import { WireReader, WireError, WireWriter } from "./bytes.js";
import { type Frame, HEADER_BYTES } from "./frames.js";
import { codecOf, type KindCodec } from "./kinds.js";

interface Entry {
  readonly code: number;
  readonly name: string;
  readonly codecs: readonly KindCodec[];
}

/** The messages of one direction. A message's code is its place in the table. */
export class MessageTable {
  readonly byCode: readonly Entry[];
  readonly byName: ReadonlyMap<string, Entry>;

  constructor(table: Readonly<Record<string, Signature>>) {
    this.byCode = Object.entries(table).map(([name, { args }], code) => ({
      code,
      name,
      codecs: Object.values(args).map(codecOf),
    }));
    this.byName = new Map(this.byCode.map((entry) => [entry.name, entry]));
  }
}

export const CALLS = new MessageTable(services);
export const CALLBACKS = new MessageTable(callbacks);

/** On a reliable stream the decoder sees every frame once and in order, so frames may refer to earlier ones. */
const rememberedOn = (stream: CallbackWay): Remembered => (stream === "reliable" ? [] : undefined);

export class Encoder {
  readonly #output: Output;
  readonly #table: MessageTable;

  constructor(table: MessageTable, stream: CallbackWay) {
    this.#table = table;
    this.#output = { writer: new WireWriter(), remembered: rememberedOn(stream), parts: [], partBytes: 0 };
  }

  /** Makes one frame of the messages, or several of a long list. The encoder is of no use once this has thrown. */
  encode(messages: readonly Message[]): Frame[] {
    const output = this.#output;
    const frames: Frame[] = [];
    for (let next = 0; next < messages.length;) {
      output.writer.zeros(HEADER_BYTES);
      do this.#write(messages[next++]);
      while (next < messages.length && !this.#full(messages.length - next));
      frames.push(this.#finish());
    }
    return frames;
  }

  #finish(): Frame {
    const output = this.#output;
    if (output.partBytes === 0) return [output.writer.finish()];
    output.partBytes = 0;
    return [output.writer.finish(), ...output.parts.splice(0)];
  }

  /** A large batch keeps the advance request or grant that follows it. */
  #full(messagesLeft: number): boolean {
    const { writer, partBytes } = this.#output;
    return writer.length + partBytes >= FULL_FRAME_BYTES && messagesLeft > 1;
  }

  #write({ name, args }: Message): void {
    const entry = this.#table.byName.get(name);
    if (!entry) throw new WireError(`there is no message called ${name}`);
    this.#output.writer.whole(entry.code);
    try {
      for (let i = 0; i < entry.codecs.length; i++) entry.codecs[i].write(this.#output, args[i]);
    } catch (error) {
      throw new WireError(`an argument of ${name} is wrong: ${(error as Error).message}`);
    }
  }
}

export class Decoder {
  readonly #remembered: Remembered;
  readonly #table: MessageTable;

  constructor(table: MessageTable, stream: CallbackWay) {
    this.#table = table;
    this.#remembered = rememberedOn(stream);
  }

  /** Returns messages whose arguments all have their declared kinds, or throws a WireError. */
  decode(parts: Frame): Message[] {
    const reader = new WireReader(parts[0], HEADER_BYTES);
    const input: Input = { reader, remembered: this.#remembered, parts, nextPart: 1 };
    const messages: Message[] = [];
    while (!reader.done) {
      reader.spend(1);
      const code = reader.whole();
      const entry = this.#table.byCode[code];
      if (!entry) throw new WireError(`there is no message number ${code}`);
      const args = new Array<unknown>(entry.codecs.length);
      for (let i = 0; i < args.length; i++) args[i] = entry.codecs[i].read(input);
      messages.push({ name: entry.name, args });
    }
    if (input.nextPart !== parts.length) throw new WireError("it has parts that nothing refers to");
    return messages;
  }
}
