import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { text } from "node:stream/consumers";
import { findBuiltin } from "../../dist/runtime/catalogue/index.js";
import { callBuiltin } from "../../dist/runtime/tools/index.js";

export const PUBLIC_ADDRESS = "93.184.216.34";

/**
 * A loopback server in the place of the whole internet: `network` opens every socket to it, whatever the address.
 * `answer(request, response)` returns a body (JSON unless it is text or bytes), or nothing if it answers by itself.
 */
export async function internet(answer, resolve = () => [PUBLIC_ADDRESS]) {
  const requests = [];
  const connections = [];
  const server = http.createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const raw = await text(incoming);
    const request = { method, url: headers.host + incoming.url, headers, raw, body: raw ? JSON.parse(raw) : undefined };
    requests.push(request);
    const body = await answer(request, response);
    if (body === undefined || body === response) return;
    response.end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const network = {
    resolve: async (hostname) => resolve(hostname),
    connect({ protocol, hostname, host }, callback) {
      connections.push({ protocol, hostname, host });
      const socket = net.connect(port, "127.0.0.1", () => callback(null, socket));
    },
  };
  const files = [];
  const saveFile = async (file) => `saved:${files.push(file)}`;
  return {
    origin: `http://127.0.0.1:${port}`,
    network,
    requests,
    connections,
    files,
    /** Calls a built-in tool that reaches this server alone. */
    call: (name, input, context) =>
      callBuiltin(findBuiltin(name), input, {
        ...{ settings: {}, agent: "helper", user: "ada", session: "one", saveFile },
        ...context,
        network,
      }),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** A PDF of one page. */
export function pdfWith(title, line) {
  const stream = `BT /F1 12 Tf 20 50 Td (${line}) Tj ET`;
  const font = "<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R/Resources${font}>>`,
    `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
    `<</Title(${title})>>`,
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R/Info 5 0 R>>\n%%EOF`);
}
