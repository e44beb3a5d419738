import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  decode,
  DecodeError,
  dynamicCodecs,
  encode,
  EncodeError,
  fromJson,
  hla,
  registerCodec,
  toJson,
} from "../../src/encoding/index.js";
import { shapesOf } from "../../src/encoding/shapes.js";
import { array, build, fom, ZOO } from "./foms.js";
import { fromHex, toHex, valuesOf } from "./values.js";

const { model } = build({ "zoo.xml": ZOO });
const codec = dynamicCodecs(model);
const ownTypes = model.dataTypes.filter(({ standard }) => !standard).map(({ name }) => name);
const point = { x: 0, y: 0 };

function errorOf(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}

describe("bytes worked out from the definitions", () => {
  test.each([
    ["U16", 65535, "ffff"],
    ["U32", 4294967295, "ffffffff"],
    ["U64", 2n ** 64n - 1n, "ffffffffffffffff"],
    ["Wide", "High", "0020000000000001"],
    ["Odd", Uint8Array.of(1, 2, 3), "010203"],
    ["Label", "ab", "616200"],
    ["Callsign", "a🐟", "00000003 0061 d83d dc1f"],
    ["Words", [1, 2], "00000001 00000002"],
    ["Track", [], "00000000"],
    [
      "Matrix",
      [
        [1, 2, 3],
        [4, 5, 6],
      ],
      "0001 0002 0003 0004 0005 0006",
    ],
    ["Ragged", [[7], []], "00000002 00000001 07000000 00000000"],
    ["Padded", { name: "a", to32: [], a: 1, to64: [], b: 2 }, "6100 0000 01 000000 02"],
    [
      "SphericalHarmonicAntennaStruct",
      { Order: 1, Coefficients: [1, 0, 0, 2], ReferenceSystem: "Many" },
      "00000001 3f800000 00000000 00000000 40000000 03",
    ],
    [
      "Silent",
      [
        { NumberOfAppearanceRecords: 1, EntityAppearance: [9] },
        { NumberOfAppearanceRecords: 0, EntityAppearance: [] },
      ],
      "0001 0000 00000009 0000 0000",
    ],
    ["Maybe", { present: false }, "00000000 00000000"],
    ["Extendable", { kind: "Byte", byte: 7 }, "01000000 00000001 07"],
    ["Extendable", { kind: "Real" }, "02000000 00000000"],
    ["WideOpen", { kind: "High", byte: 7 }, "0020000000000001 00000001 00000000 07"],
    [
      "Extendeds",
      [
        { kind: "Many", words: [5] },
        { kind: "Real", real: 2 },
      ],
      "03000000 00000004 00000005 00000000 02000000 00000008 4000000000000000",
    ],
    ["Forest", [{ children: [], weight: 2 }], "00000001 00000000 00000000 00000000 4000000000000000"],
  ])("%s %#", (type, value, hex) => {
    expect(toHex(encode(codec(type), value))).toBe(hex.replaceAll(" ", ""));
    expect(decode(codec(type), fromHex(hex))).toEqual(value);
  });
});

describe("decoding", () => {
  test("takes a value with or without padding at its end", () => {
    expect(decode(codec("Track"), fromHex("00000000 00000000"))).toEqual([]);
    expect(decode(codec("Maybe"), fromHex("00000000"))).toEqual({ present: false });
  });

  test("skips the alternative of an extendable variant that the model lacks", () => {
    const bytes = fromHex("00000002 00000000 63000000 00000003 aabbcc00 00000000 01000000 00000001 07");
    const values = decode(codec("Extendables"), bytes);
    expect(values).toEqual([{ kind: 99 }, { kind: "Byte", byte: 7 }]);
    expect(decode(codec("Extendables"), encode(codec("Extendables"), values))).toEqual(values);
  });

  test("gives bytes that do not share the input's memory", () => {
    const bytes = fromHex("00000001 05");
    const value = decode(codec("HLAopaqueData"), bytes);
    bytes.fill(0);
    expect(value).toEqual(Uint8Array.of(5));
  });

  test.each([
    ["Track", "00000001 00000000 0000000000000000 00", "Track[0].y", /needs 8 bytes at offset 16/],
    ["Track", "7fffffff", "Track", /over the limit/],
    ["Track", "00ffffff", "Track", /do not fit/],
    ["HLAunicodeString", "ffffffff 0041", "HLAunicodeString", /needs 8589934590 bytes/],
    ["HLAopaqueData", "7fffffff", "HLAopaqueData", /needs 2147483647 bytes/],
    ["Nothings", "00ffffff", "Nothings", /do not fit/],
    ["ManyNothings", "00000002 0000ffff 0000ffff", "ManyNothings[1]", /parts that take no bytes/],
    ["EndlessNothings", "01", "EndlessNothings", /parts that take no bytes/],
    ["SphericalHarmonicAntennaStruct", "ffffffff 00", "SphericalHarmonicAntennaStruct.Coefficients", /over the limit/],
    ["Few", "00000004 0001 0002 0003 0004", "Few", /at most 3 elements/],
    ["Label", "6162", "Label", /zero byte/],
    ["Term", "09", "Term.kind", /no enumerator with the value 9/],
    ["HLAboolean", "00000002", "HLAboolean", /0 or 1/],
    ["Extended", "02000000 00000004 4000000000000000", "Extended.real", /needs 8 bytes/],
    ["Extendable", "01000000 7fffffff", "Extendable", /needs 2147483647 bytes/],
    ["U16", "000100", "U16", /1 byte left over/],
  ])("refuses %s %s", (type, hex, path, reason) => {
    const error = errorOf(() => decode(codec(type), fromHex(hex)));
    expect(error).toBeInstanceOf(DecodeError);
    expect(error.path).toBe(path);
    expect(error.message).toContain(`Cannot decode ${path}: `);
    expect(error.message).toMatch(reason);
  });

  test("stops endless nesting before the stack does", () => {
    expect(() => decode(codec("Term"), new Uint8Array(1_000_000))).toThrow(/limit of 200 levels/);
  });

  test("refuses every cut of a value", () => {
    const bytes = encode(codec("Tree"), { children: [{ children: [], weight: 1 }], weight: 2 });
    for (let length = 0; length < bytes.length; length++) {
      expect(() => decode(codec("Tree"), bytes.subarray(0, length))).toThrow(DecodeError);
    }
  });

  test("turns any bytes into a value or a DecodeError", () => {
    const bytes = fc.array(fc.constantFrom(0, 0, 0, 0, 1, 2, 3, 255), { maxLength: 40, size: "max" });
    const property = fc.property(fc.constantFrom(...ownTypes), bytes, (type, numbers) => {
      const error = errorOf(() => decode(codec(type), Uint8Array.from(numbers)));
      return error === undefined || (error instanceof DecodeError && error.path.startsWith(type));
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe("encoding", () => {
  const loop = { children: [], weight: 0 };
  loop.children.push(loop);

  test.each([
    ["Point", undefined, "Point", "expected an object, got undefined"],
    ["Track", [point, { x: 1 }], "Track[1].y", "expected a number, got undefined"],
    ["Point", { x: "1", y: 2 }, "Point.x", 'expected a number, got "1"'],
    ["Pixel", { u: 65536, v: 0 }, "Pixel.u", "from 0 to 65535, got 65536"],
    ["Pixel", { u: 0, v: 0.5 }, "Pixel.v", "whole number"],
    ["Small", 1e39, "Small", "fits a 32-bit float"],
    ["U64", 1, "U64", "expected a bigint"],
    ["U64", -1n, "U64", "from 0 to 18446744073709551615"],
    ["Term", { kind: "toString" }, "Term.kind", "(None, Byte, Real, Many)"],
    ["Term", { kind: "Real" }, "Term.number", "expected a number"],
    ["Extendable", { kind: 1 }, "Extendable.kind", "an enumerator of Kind"],
    ["Maybe", { present: 1 }, "Maybe.present", "true or false"],
    ["Triangle", [point], "Triangle", "expected 3 elements, got 1"],
    ["Few", [], "Few", "at least 1 element"],
    ["Words", "12", "Words", "expected an array"],
    ["Label", "a\0b", "Label", "no zero character"],
    ["HLAASCIIstring", "é", "HLAASCIIstring", "ASCII"],
    ["HLAunicodeChar", "🐟", "HLAunicodeChar", "one character"],
    ["HLAopaqueData", [1], "HLAopaqueData", "Uint8Array"],
    ["Silent", [{ NumberOfAppearanceRecords: 2, EntityAppearance: [1] }], "Silent[0].EntityAppearance", "2 elements"],
  ])("refuses %s %#", (type, value, path, reason) => {
    const error = errorOf(() => encode(codec(type), value));
    expect(error).toBeInstanceOf(EncodeError);
    expect(error.path).toBe(path);
    expect(error.message).toContain(reason);
  });

  test("refuses a value that contains itself", () => {
    expect(() => encode(codec("Tree"), loop)).toThrow(/limit of 200 levels/);
  });

  test("leaves nothing behind after an error, or after a long value", () => {
    expect(() => encode(codec("Point"), { x: -1 / 3 })).toThrow(EncodeError);
    expect(decode(codec("HLAASCIIstring"), encode(codec("HLAASCIIstring"), "z".repeat(9999)))).toHaveLength(9999);
    expect(toHex(encode(codec("Extendable"), { kind: "None" }))).toBe("0000000000000000");
  });
});

describe("packing", () => {
  test("is for runs of one kind of number in one byte order", () => {
    const packed = ownTypes.filter((type) => codec(type).packed && !type.startsWith("RPR"));
    expect(packed.sort()).toEqual(["Matrix", "Metres", "Pixel", "Point", "Shape", "Small", "Triangle", "U16", "U32"]);
    expect(codec("Shape").packed).toMatchObject({ array: Float64Array, lanes: 9, littleEndian: false });
    expect(codec("Small").packed).toMatchObject({ array: Float32Array, lanes: 1, littleEndian: true });
  });

  test("refuses a wrong value with its path", () => {
    const value = { centre: point, corners: [point, point, { x: 1 }], size: 1 };
    expect(() => codec("Shape").packed.store(new Float64Array(9), 0, value)).toThrow("corners[2].y: expected a number");
  });
});

test("the initial value is zeros, the shortest length and the first choice that ends", () => {
  expect(codec("Few").initial()).toEqual([0]);
  expect(codec("Kind").initial()).toBe("None");
  expect(codec("Term").initial()).toEqual({ kind: "Real", number: 0 });
});

test("a type's shape does not depend on which type was asked for first", () => {
  const facts = (order) => {
    const fresh = dynamicCodecs({ dataTypes: [...model.dataTypes] });
    return Object.fromEntries(order.map((type) => [type, [fresh(type).boundary, fresh(type).initial()]]));
  };
  expect(facts(ownTypes.toReversed())).toEqual(facts(ownTypes));
});

test("a type that the FOM does not describe is raw bytes until its codec is registered", () => {
  const prose = build({ "prose.xml": fom({ types: [array("Lines", "HLAASCIIstring", "Dynamic", "Some prose.")] }) });
  const lines = dynamicCodecs(prose.model)("Lines");
  expect(decode(lines, fromHex("610a6200"))).toEqual(Uint8Array.of(0x61, 0x0a, 0x62, 0));

  const text = hla.text("text", "nullTerminated");
  registerCodec("Lines", {
    write: (writer, value) => text.write(writer, value.join("\n")),
    read: (reader) => text.read(reader).split("\n"),
    initial: () => [],
  });
  expect(decode(lines, fromHex("610a6200"))).toEqual(["a", "b"]);
  expect(toHex(encode(lines, ["a", "b"]))).toBe("610a6200");
});

describe("the JSON form", () => {
  test.each(ownTypes)("carries %s", (type) => {
    const property = fc.property(valuesOf(shapesOf(model).of(type)), (value) => {
      expect(fromJson(model, type, toJson(value))).toEqual(value);
    });
    fc.assert(property, { seed: 2, numRuns: 10 });
  });

  test("has strings for what JSON's numbers cannot hold", () => {
    expect(toJson({ a: NaN, b: -Infinity, c: 1n, d: Uint8Array.of(1) })).toEqual({
      a: "NaN",
      b: "-Infinity",
      c: "1",
      d: [1],
    });
  });

  test.each([
    ["U64", 2 ** 60, "U64: expected a whole number in a string"],
    ["Track", [{ x: 1, y: 2, z: 3 }], 'Track[0]: it has no field "z"'],
    ["HLAopaqueData", [1, 256], "HLAopaqueData[1]: expected a whole number from 0 to 255"],
  ])("refuses %s %j", (type, json, message) => {
    expect(() => fromJson(model, type, json)).toThrow(message);
  });
});
