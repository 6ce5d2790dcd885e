import type { Socket } from "node:net";

// HTTP/2 frames, as in RFC 9113.
const PREFACE_BYTES = 24;
const FRAME_HEAD_BYTES = 9;
const HEADERS_TYPE = 1;
const SETTINGS = Buffer.from("000000" + "0400" + "00000000", "hex");
const GO_AWAY_AFTER_FIRST_STREAM = Buffer.from("000008" + "0700" + "00000000" + "00000001" + "00000000", "hex");
const RESET_FIRST_STREAM = Buffer.from("000004" + "0300" + "00000001" + "00000001", "hex");

/**
 * The engine's first call has an empty path, and any refusal tells it that the host is up. Node 24 hangs up on that
 * instead, and the engine tries again for ten seconds. So we refuse the call, and ask for a new connection.
 */
export function refuseProbe(connection: Socket): void {
  let received = Buffer.alloc(0);
  connection.write(SETTINGS);
  connection.on("error", () => connection.destroy());
  connection.on("data", (bytes) => {
    received = Buffer.concat([received, bytes]);
    if (connection.writable && holdsCall(received)) {
      connection.end(Buffer.concat([GO_AWAY_AFTER_FIRST_STREAM, RESET_FIRST_STREAM]));
    }
  });
}

function holdsCall(bytes: Buffer): boolean {
  for (
    let at = PREFACE_BYTES;
    at + FRAME_HEAD_BYTES <= bytes.length;
    at += FRAME_HEAD_BYTES + bytes.readUIntBE(at, 3)
  ) {
    if (bytes[at + 3] === HEADERS_TYPE) return true;
  }
  return false;
}
