import { extractText, getDocumentProxy, getMeta } from "unpdf";
import type { Extracted } from "./extract-worker";

export async function readPdf(bytes: Uint8Array): Promise<Extracted> {
  const pdf = await getDocumentProxy(bytes, { isEvalSupported: false, verbosity: 0 });
  const [{ text }, { info }] = await Promise.all([extractText(pdf), getMeta(pdf)]);
  return { title: info.Title, content: text.join("\n\n").trim() || "This PDF holds no text. It may be a scan." };
}
