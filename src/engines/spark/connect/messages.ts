import protobuf from "protobufjs";

/** The parts of the Spark Connect protocol that Onefold uses. Only the field numbers and types travel. */
const DEFINITIONS = `
  syntax = "proto3";
  message User { string id = 1; }
  message Empty {}

  message Sql { string query = 1; }
  message Files { string format = 1; string schema = 2; map<string, string> options = 3; repeated string paths = 4; }
  message Read { Files files = 2; }
  message ExpressionText { string sql = 1; }
  message Expression { ExpressionText text = 4; }
  message Project { Relation input = 1; repeated Expression expressions = 3; }
  message Relation { Read read = 2; Project project = 3; Sql sql = 10; }
  message Write {
    Relation input = 1; string format = 2; string path = 3; repeated string partitionBy = 7;
    map<string, string> options = 9;
  }
  message View { Relation input = 1; string name = 2; }
  message Command { Write write = 2; View view = 3; }
  message Plan { Relation root = 1; Command command = 2; }

  message ExecutePlanRequest { string session = 1; User user = 2; Plan plan = 3; string client = 4; }
  message ArrowBatch { bytes data = 2; }
  message ExecutePlanResponse { ArrowBatch batch = 2; }

  message Decimal { int32 scale = 1; int32 precision = 2; }
  message Field { string name = 1; DataType type = 2; string metadata = 4; }
  message Struct { repeated Field fields = 1; }
  message DataType {
    oneof kind {
      Empty null = 1; Empty binary = 2; Empty boolean = 3; Empty byte = 4; Empty short = 5; Empty integer = 6;
      Empty long = 7; Empty float = 8; Empty double = 9; Decimal decimal = 10; Empty string = 11; Empty date = 14;
      Empty timestamp = 15; Empty timestampNtz = 16; Empty array = 20; Struct struct = 21; Empty map = 22;
      Empty variant = 25;
    }
  }
  message SchemaOf { Plan plan = 1; }
  message AnalyzePlanRequest { string session = 1; User user = 2; string client = 3; SchemaOf schemaOf = 4; }
  message Schema { DataType type = 1; }
  message AnalyzePlanResponse { Schema schema = 2; }

  message Setting { string name = 1; string value = 2; }
  message Settings { repeated Setting settings = 1; }
  message Operation { Settings set = 1; }
  message ConfigRequest { string session = 1; User user = 2; Operation operation = 3; string client = 4; }
  message ConfigResponse {}

  message InterruptRequest { string session = 1; User user = 2; string client = 3; int32 scope = 4; }
  message InterruptResponse {}
  message ReleaseSessionRequest { string session = 1; User user = 2; string client = 3; }
  message ReleaseSessionResponse {}
`;

export type Method = "ExecutePlan" | "AnalyzePlan" | "Config" | "Interrupt" | "ReleaseSession";

export type Relation =
  | { sql: { query: string } }
  | { read: { files: { format: string; schema?: string; options?: Record<string, string>; paths: string[] } } }
  | { project: { input: Relation; expressions: { text: { sql: string } }[] } };

export type Command =
  | {
      write: {
        input: Relation;
        format: string;
        path: string;
        partitionBy?: readonly string[];
        options?: Record<string, string>;
      };
    }
  | { view: { input: Relation; name: string } };

export interface Field {
  readonly name: string;
  readonly type: {
    /** Absent for a type that is not listed above. */
    readonly kind?: string;
    readonly decimal?: { scale: number; precision: number };
  };
  /** A JSON object. */
  readonly metadata: string;
}

const { root } = protobuf.parse(DEFINITIONS);

/** The arguments with which gRPC's client calls a method. */
export function methodOf<Response>(
  method: Method,
): [path: string, encode: (request: object) => Buffer, decode: (bytes: Buffer) => Response] {
  const [request, response] = ["Request", "Response"].map((half) => root.lookupType(`${method}${half}`));
  return [
    `/spark.connect.SparkConnectService/${method}`,
    (message) => request.encode(message).finish() as Buffer,
    (bytes) => response.decode(bytes) as Response,
  ];
}
