import { withoutEscapes } from "./xml.js";

/** Gathers a string from its runs. The pronunciation guides that Japanese text carries are no part of it. */
export class RichText {
  #text = "";
  #inText = false;
  #inGuide = false;

  open(name: string): void {
    if (name === "t") this.#inText = !this.#inGuide;
    else if (name === "rPh") this.#inGuide = true;
  }

  close(name: string): void {
    if (name === "t") this.#inText = false;
    else if (name === "rPh") this.#inGuide = false;
  }

  text(text: string): void {
    if (this.#inText) this.#text += text;
  }

  take(): string {
    const text = withoutEscapes(this.#text);
    this.#text = "";
    return text;
  }
}
