import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { afterEach, describe, it } from "mocha";
import { createPublicFetch } from "../../dist/runtime/network/public-fetch.js";
import { until } from "../support/dev.mjs";
import { PUBLIC_ADDRESS, internet, pdfWith } from "../support/internet.mjs";

const PAGE = `<!doctype html><html><head><title>Tea &amp; cake</title><style>p { color: red }</style></head>
<body><h1>Menu</h1><script>order()</script><p>See <a href="../prices">our_prices</a>.</p>
<pre>if hot:\n    wait()</pre></body></html>`;

const NOT_PUBLIC = [
  ...["127.0.0.1", "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"],
  ...["240.0.0.1", "198.18.0.1", "::1", "::", "fe80::1", "fec0::1", "fd00::1", "ff02::1", "::ffff:10.0.0.1"],
  ...["2002:a00:1::", "64:ff9b::a00:1", "::a00:1"],
];

const serving = (type, body, headers) => (_, response) =>
  response.writeHead(200, { "content-type": type, ...headers }).end(body);
const redirect = (response, location) => response.writeHead(302, { location }).end();

describe("web_fetch", () => {
  let site;
  afterEach(() => site.close());

  async function fetchFrom(answer, { resolve, deadline, ...input } = {}) {
    site?.close();
    site = await internet(answer, resolve);
    return site.call("web_fetch", { url: "https://tea.test/shop/menu", ...input }, { deadline });
  }

  it("reads a page as Markdown, and remembers it", async () => {
    const page = await fetchFrom(serving("text/html", PAGE));
    assert.deepEqual(page, {
      url: "https://tea.test/shop/menu",
      title: "Tea & cake",
      content: "# Menu\n\nSee [our\\_prices](https://tea.test/prices).\n\n```\nif hot:\n    wait()\n```",
      truncated: false,
    });
    assert.deepEqual(await site.call("web_fetch", { url: page.url }), page);
    assert.deepEqual(
      site.requests.map(({ method, url, headers }) => [method, url, headers["accept-language"]]),
      [["GET", "tea.test/shop/menu", "en-US,en;q=0.9"]],
    );
  });

  it("reads a page as text, and other text as it is", async () => {
    const { content } = await fetchFrom(serving("text/html", PAGE), { extract_mode: "text" });
    assert.equal(content, "Menu\n\nSee our_prices.\n\nif hot:\n    wait()");
    assert.equal((await fetchFrom(serving("application/json", '{\n  "a": "<b>"}'))).content, '{\n  "a": "<b>"}');
  });

  it("follows the charset of the header or of the page", async () => {
    const tea = Buffer.from([0xb2, 0xe8]);
    assert.equal((await fetchFrom(serving("text/html; charset=GBK", tea))).content, "茶");
    const declared = Buffer.concat([Buffer.from('<meta charset="gb2312">'), tea]);
    assert.equal((await fetchFrom(serving("text/html", declared))).content, "茶");
  });

  it("reads a PDF, whatever it is labelled as", async () => {
    const { title, content } = await fetchFrom(serving("application/octet-stream", pdfWith("Menu", "Green tea")));
    assert.deepEqual([title, content], ["Menu", "Green tea"]);
  });

  it("fails on an HTTP error, a corrupt or huge PDF, and binary content", async () => {
    await assert.rejects(
      fetchFrom((_, response) => response.writeHead(404).end("Gone")),
      /HTTP 404/,
    );
    await assert.rejects(fetchFrom(serving("application/pdf", "%PDF-nothing")), /cannot be read.*Invalid PDF/);
    await assert.rejects(fetchFrom(serving("application/pdf", Buffer.alloc(10_000_001))), /larger than 10 MB/);
    await assert.rejects(fetchFrom(serving("image/png", "PNG")), /image\/png, not text/);
    await assert.rejects(fetchFrom(serving("application/zip", "PK\0\0")), /binary/);
  });

  it("says when it cut the content, by characters or by bytes after decompression", async () => {
    const short = await fetchFrom(serving("text/plain", "Green tea"), { max_chars: 5 });
    assert.deepEqual([short.content, short.truncated], ["Green", true]);
    const bomb = gzipSync(`<p>Tea</p><!--${"a".repeat(20_000_000)}-->`);
    const long = await fetchFrom(serving("text/html", bomb, { "content-encoding": "gzip" }));
    assert.deepEqual([long.content, long.truncated], ["Tea", true]);
  });

  it("stops a slow sender and a slow parse at the deadline", async () => {
    const slow = (_, response) => void response.write("<p>");
    await assert.rejects(fetchFrom(slow, { deadline: Date.now() + 200 }), /Timed out/);
    const tangled = serving("text/html", "<div>".repeat(400_000));
    await assert.rejects(fetchFrom(tangled, { deadline: Date.now() + 700 }), /Timed out/);
  });

  it("reads four pages at a time, and ends a call that waits for its turn at its deadline", async () => {
    const held = [];
    site = await internet((_, response) => (held.length < 4 ? void held.push(response) : "Tea"));
    const read = (page, context) => site.call("web_fetch", { url: `https://tea.test/${page}` }, context);
    const pages = Promise.all([1, 2, 3, 4, 5].map((page) => read(page)));
    await until(() => held.length === 4);
    await assert.rejects(read("late", { deadline: Date.now() + 200 }), /Timed out/);
    assert.equal(site.requests.length, 4);

    for (const response of held) response.end("Tea");
    assert.deepEqual(
      (await pages).map(({ content }) => content),
      Array(5).fill("Tea"),
    );
    assert.equal(site.requests.length, 5);
  });

  it("follows three redirects of either kind, and no more", async () => {
    const refresh = serving("text/html", `<meta http-equiv="Refresh" content="0; URL='/2'">`);
    const chain = (last) => (request, response) => {
      const step = Number(request.url.split("/")[1]);
      if (step === last) return "Arrived";
      return step === 1 ? refresh(request, response) : redirect(response, `/${step + 1}`);
    };
    const { url, content } = await fetchFrom(chain(3), { url: "http://tea.test/0" });
    assert.deepEqual([url, content], ["http://tea.test/3", "Arrived"]);
    await assert.rejects(fetchFrom(chain(4), { url: "http://tea.test/0" }), /more than 3 times/);
  });

  describe("its guard", () => {
    it("opens no socket to an address that is not public, written out or resolved", async () => {
      for (const address of NOT_PUBLIC) {
        const literal = address.includes(":") ? `[${address}]` : address;
        for (const attempt of [{ url: `http://${literal}/` }, { resolve: () => [PUBLIC_ADDRESS, address] }]) {
          await assert.rejects(
            fetchFrom(() => "Reached", attempt),
            /not a public address/,
            address,
          );
          assert.deepEqual(site.connections, []);
        }
      }
    });

    it("takes only http and https", async () => {
      for (const url of ["file:///menu", "data:text/plain,tea", "tea.test"]) {
        await assert.rejects(fetchFrom(assert.fail, { url }), /http or https/);
      }
    });

    it("connects to the address that it checked, under the site's name", async () => {
      const answers = [[PUBLIC_ADDRESS], ["10.0.0.1"]];
      await fetchFrom(() => "Tea", { resolve: () => answers.shift() });
      assert.deepEqual(site.connections, [{ protocol: "https:", hostname: PUBLIC_ADDRESS, host: "tea.test" }]);
    });

    it("checks every hop, also when fetch follows redirects by itself", async () => {
      const resolve = (name) => [name === "tea.test" ? PUBLIC_ADDRESS : "10.0.0.1"];
      for (const target of ["http://inner.test/", "http://0x0a000001/"]) {
        const refresh = serving("text/html", `<meta http-equiv="refresh" content="0;url=${target}">`);
        await assert.rejects(fetchFrom(refresh, { resolve }), /not a public address/);
        await assert.rejects(
          fetchFrom((_, response) => redirect(response, target), { resolve }),
          /not a public address/,
        );
        await assert.rejects(createPublicFetch(site.network)("https://tea.test/"), ({ cause }) =>
          /not a public address/.test(cause.message),
        );
        assert.deepEqual([...new Set(site.connections.map(({ hostname }) => hostname))], [PUBLIC_ADDRESS]);
      }
    });
  });
});
