import Turndown from "turndown";
import type { Extracted, Extraction } from "./extract-worker";

/** A refresh that waits longer reloads a page that has content of its own. */
const PROMPT_REFRESH = /^\s*\d(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i;

export function readPage({ bytes, charset, format, url, asText }: Extraction): Extracted {
  const text = new TextDecoder(charset).decode(bytes);
  if (text.includes("\0")) throw new Error("it is binary, not text or a PDF.");
  return format === "html" ? readHtml(text, url, asText) : { content: text };
}

function readHtml(html: string, url: string, asText: boolean): Extracted {
  const head: { title?: string; base?: string; redirect?: string } = {};
  const turndown = new Turndown({ headingStyle: "atx", bulletListMarker: "-" });
  // The rule that is added last wins.
  const rule = (filter: Turndown.Filter, replacement: (content: string, node: HTMLElement) => string): void =>
    void turndown.addRule(String(filter), { filter, replacement });
  const link = (label: string, target: string | null): string => {
    const address = target && URL.parse(target, URL.parse(head.base ?? url, url)?.href);
    const isUseful = address && /^(https?|mailto):$/.test(address.protocol) && label.trim();
    return isUseful ? `[${label.trim()}](${address.href.replace(/[()]/g, "\\$&")})` : label;
  };

  if (asText) {
    turndown.escape = (text) => text;
    rule(
      () => true,
      (content, node) => ("isBlock" in node && node.isBlock ? `\n\n${content}\n\n` : content),
    );
    rule("br", () => "\n");
  } else {
    rule("a", (content, node) => link(content, node.getAttribute("href")));
    rule("img", (_, node) => link(node.getAttribute("alt") ?? "", node.getAttribute("src")));
    rule("pre", (_, node) => `\n\n\`\`\`\n${node.textContent?.trimEnd()}\n\`\`\`\n\n`);
  }
  rule(["td", "th"], (content) => `${content.trim()}\t`);
  rule("tr", (content) => `\n${content.trimEnd()}\n`);
  rule(["script", "style", "noscript", "template"], () => "");
  rule(["title", "base", "meta"], (_, node) => {
    if (node.nodeName === "TITLE") head.title ??= node.textContent?.trim();
    if (node.nodeName === "BASE") head.base ??= node.getAttribute("href") ?? undefined;
    if (node.getAttribute("http-equiv")?.toLowerCase() === "refresh") {
      head.redirect ??= PROMPT_REFRESH.exec(node.getAttribute("content") ?? "")?.[1];
    }
    return "";
  });

  const content = turndown.turndown(html) || "This page holds no text. It may need JavaScript.";
  return head.redirect ? { redirect: head.redirect } : { title: head.title, content };
}
