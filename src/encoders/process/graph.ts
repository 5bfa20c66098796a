// Writes an ONNX graph whose weights stay in the publisher's safetensors file, as external data.
import { open } from "node:fs/promises";
import { basename } from "node:path";
import protobuf from "protobufjs";

/** The part of onnx.proto that is used here. */
const ONNX = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node { repeated string inputs = 1; repeated string outputs = 2; optional string op = 4; repeated Attribute attributes = 5; optional string domain = 7; }
  message Attribute { optional string name = 1; optional float f = 2; optional int64 i = 3; repeated int64 ints = 8; optional int32 type = 20; }
  message Tensor {
    repeated int64 shape = 1; optional int32 type = 2; repeated float floats = 4; repeated int64 integers = 7;
    optional string name = 8; repeated Entry external = 13; optional int32 location = 14;
  }
  message Entry { optional string key = 1; optional string value = 2; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional Element tensor = 1; }
  message Element { optional int32 type = 1; }`;
const TYPES = { F32: 1, I8: 3, I64: 7, F16: 10, BF16: 16 };
const ATTRIBUTE = { float: 1, integer: 2, integers: 7 };
const EXTERNAL = 1;
const LONGEST_HEADER = 1e7;

type Weight = { dtype: keyof typeof TYPES; shape: number[]; data_offsets: [number, number] };
/** A whole number is an integer to ONNX, and any other a float. */
type Attributes = Record<string, number | number[]>;

/** Each method adds a value to the graph, and returns its name. */
export class Graph {
  private readonly nodes: object[] = [];
  private readonly constants = new Map<string, object>();
  private readonly inputs: object[] = [];

  private constructor(
    private readonly file: string,
    private readonly weights: Record<string, Weight>,
    private readonly dataStart: number,
  ) {}

  /** A safetensors file starts with its header's length, and then the header, which says where each weight is. */
  static async over(path: string): Promise<Graph> {
    const file = await open(path);
    const read = async (position: number, length: number) =>
      (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
    try {
      const length = Number((await read(0, 8)).readBigUInt64LE());
      if (length > LONGEST_HEADER) throw new Error(`${basename(path)} is not a safetensors file`);
      return new Graph(basename(path), JSON.parse(String(await read(8, length))), 8 + length);
    } finally {
      await file.close();
    }
  }

  input(name: string): string {
    this.inputs.push({ name, type: { tensor: { type: TYPES.I64 } } });
    return name;
  }

  /** A weight as the file has it. */
  stored(name: string): string {
    const weight = this.weights[name];
    if (!weight) throw new Error(`${this.file} lacks ${name}`);
    const [start, end] = weight.data_offsets;
    const place = { location: this.file, offset: this.dataStart + start, length: end - start };
    const external = Object.entries(place).map(([key, value]) => ({ key, value: String(value) }));
    return this.constant({ shape: weight.shape, type: TYPES[weight.dtype], external, location: EXTERNAL }, name);
  }

  /** A weight in single precision. The runtime converts it once, as it loads. */
  weight(name: string): string {
    return this.toFloat(this.stored(name));
  }

  toFloat(value: string): string {
    return this.op("Cast", [value], { to: TYPES.F32 });
  }

  toBytes(value: string): string {
    return this.op("Cast", [value], { to: TYPES.I8 });
  }

  integers(...integers: number[]): string {
    return this.constant({ shape: [integers.length], type: TYPES.I64, integers });
  }

  float(value: number): string {
    return this.constant({ type: TYPES.F32, floats: [value] });
  }

  /** An operator outside ONNX's own set has its domain before its name. */
  op(name: string, inputs: string[], given: Attributes = {}, output = `${name}_${this.nodes.length}`): string {
    const attributes = Object.entries(given).map(([name, value]) => {
      if (Array.isArray(value)) return { name, type: ATTRIBUTE.integers, ints: value };
      return Number.isInteger(value)
        ? { name, type: ATTRIBUTE.integer, i: value }
        : { name, type: ATTRIBUTE.float, f: value };
    });
    const dot = name.lastIndexOf(".");
    this.nodes.push({
      op: name.slice(dot + 1),
      domain: name.slice(0, Math.max(dot, 0)),
      inputs,
      outputs: [output],
      attributes,
    });
    return output;
  }

  /** The bytes of a model whose one output is `logits`. */
  encode(logits: string): Uint8Array {
    const outputs = [{ name: this.op("Identity", [logits], {}, "logits"), type: { tensor: { type: TYPES.F32 } } }];
    const graph = {
      name: "classifier",
      nodes: this.nodes,
      constants: [...this.constants.values()],
      inputs: this.inputs,
      outputs,
    };
    const model = {
      irVersion: 9,
      opsets: [
        { domain: "", version: 20 },
        { domain: "com.microsoft", version: 1 },
      ],
      graph,
    };
    return protobuf.parse(ONNX).root.lookupType("Model").encode(model).finish();
  }

  private constant(tensor: object, name = `constant_${this.constants.size}`): string {
    this.constants.set(name, { ...tensor, name });
    return name;
  }
}
