import type { DetailedError } from "@cedar-policy/cedar-wasm/nodejs";
import { Site } from "../site";

/** Cedar text, given inline or in a file, that reports faults by their lines. */
export class CedarSource {
  private constructor(
    readonly text: string,
    private readonly site: Site,
    private readonly file?: string,
  ) {}

  /** Every policy has a parenthesis, so one line without any is a path. */
  static read(written: string, site: Site): CedarSource | undefined {
    if (/[(\n]/.test(written) && !/^[^\n]*\.cedar$/.test(written)) return new CedarSource(written, site);
    const text = site.readText(written);
    return text === undefined ? undefined : new CedarSource(text, site, site.resolve(written));
  }

  /** The site of a character. Inline text keeps the place of its entry, as the file may have folded its lines. */
  siteAt(index: number): Site {
    const { site, file } = this;
    if (!file) return site;
    const locate: Site["origin"]["locate"] = (path) => ({
      ...site.origin.locate(path),
      file,
      line: this.lineAt(index),
    });
    return new Site(site.report, { ...site.origin, locate }, site.path);
  }

  /** Reports what Cedar found in the part of the text that starts at `start`. */
  report(severity: "error" | "warn", { message, help, sourceLocations: [place] = [] }: DetailedError, start = 0): void {
    // Cedar counts bytes.
    const index = start + Buffer.from(this.text.slice(start)).toString("utf8", 0, place?.start ?? 0).length;
    const where = this.file || !this.text.trim().includes("\n") ? "" : `line ${this.lineAt(index)} of the text: `;
    const parts = [message.replace(/^for policy `\w+`, /, ""), place?.label, help].filter(Boolean);
    this.siteAt(index)[severity](where + parts.join("; "));
  }

  private lineAt(index: number): number {
    return this.text.slice(0, index).split("\n").length;
  }
}
