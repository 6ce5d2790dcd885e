import { parentPort, workerData } from "node:worker_threads";
import type { Download } from "./download";

export interface Extraction extends Download {
  url: string;
  asText: boolean;
}

export type Extracted = { title?: string; content: string } | { redirect: string };

async function extract(job: Extraction): Promise<Extracted> {
  if (job.format === "pdf") return (await import("./pdf.js")).readPdf(job.bytes);
  return (await import("./page.js")).readPage(job);
}

// A rejection ends the thread with an error event, which the tool reports.
void extract(workerData).then((extracted) => parentPort?.postMessage(extracted));
