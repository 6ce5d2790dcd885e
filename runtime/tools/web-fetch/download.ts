import { readUpTo } from "../../network/body";

export interface Download {
  bytes: Uint8Array;
  truncated: boolean;
  format: "pdf" | "html" | "text";
  charset?: string;
}

const MAX_PAGE_BYTES = 2_000_000;
const MAX_PDF_BYTES = 10_000_000;
const REDIRECTS = [301, 302, 303, 307, 308];

/** In the Content-Type header, or else in a tag near the page's start. */
const CHARSET = /(?:^[^\s;]*;\s*|<meta\s[^>]*)charset=["']?([\w-]+)/i;

const HEADERS = {
  "user-agent":
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/124.0.0.0 Safari/537.36",
  "accept-language": "en-US,en;q=0.9",
};

/** One hop: the content, or where it has moved. */
export async function download(
  publicFetch: typeof fetch,
  url: string,
  signal: AbortSignal,
): Promise<Download | { redirect: string }> {
  const { status, headers, body } = await publicFetch(url, { headers: HEADERS, redirect: "manual", signal });
  if (status >= 300) {
    await body?.cancel();
    const redirect = headers.get("location");
    if (redirect && REDIRECTS.includes(status)) return { redirect };
    throw new Error(`The site answered HTTP ${status}.`);
  }
  const { bytes, truncated } = await readUpTo(body, MAX_PDF_BYTES);
  const type = headers.get("content-type")?.toLowerCase() ?? "";
  if (bytes.toString("latin1", 0, 5) === "%PDF-" || type.includes("pdf")) {
    if (truncated) throw new Error("The PDF is larger than 10 MB.");
    return { bytes, truncated, format: "pdf" };
  }
  if (/^(image(?!\/svg)|audio|video|font)\//.test(type)) throw new Error(`The content is ${type}, not text or a PDF.`);
  return {
    bytes: bytes.subarray(0, MAX_PAGE_BYTES),
    truncated: bytes.length > MAX_PAGE_BYTES,
    format: type.includes("html") ? "html" : "text",
    charset: CHARSET.exec(`${type} ${bytes.toString("latin1", 0, 1024)}`)?.[1],
  };
}
