// Loaded before an agent. Its fixed port becomes a free one on loopback, whose origin is written to descriptor 3.
const fs = require("node:fs");
const net = require("node:net");

const fixedPort = Number(process.env.AGENTCORE_LOCAL_PORT);
delete process.env.AGENTCORE_LOCAL_PORT;

const { listen } = net.Server.prototype;

net.Server.prototype.listen = function (...args) {
  if (Number(args[0]?.port ?? args[0]) !== fixedPort) return listen.apply(this, args);
  this.once("listening", () => fs.writeSync(3, `http://127.0.0.1:${this.address().port}\n`));
  return listen.call(this, 0, "127.0.0.1", ...args.filter((argument) => typeof argument === "function"));
};
