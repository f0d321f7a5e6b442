declare module "saxen" {
  /** Attribute values and text come with their entities still in them. */
  export class Parser {
    on(event: "openTag", listener: (name: string, attributes: () => Record<string, string>) => void): void;
    on(event: "closeTag" | "text" | "cdata", listener: (value: string) => void): void;
    on(event: "error", listener: (error: Error) => void): void;
    write(xml: string): void;
    end(): void;
  }
}
