// Preloaded into the real command. It sends SIGNAL to the process just before the first file or store operation
// whose description, such as "renameSync FROM TO" or "exec COMMIT", matches SIGNAL_AT.
import fs from "node:fs";
import { createRequire, syncBuiltinESMExports } from "node:module";

const moment = new RegExp(process.env.SIGNAL_AT, "s");
let sent = false;

function watch(owner, names) {
  for (const name of names) {
    const original = owner[name];
    owner[name] = function (...args) {
      if (!sent && moment.test([name, ...args.filter((each) => typeof each === "string")].join(" "))) {
        sent = true;
        fs.writeSync(2, "signalled\n");
        process.kill(process.pid, process.env.SIGNAL);
      }
      return original.apply(this, args);
    };
  }
}

watch(fs, ["writeFileSync", "renameSync", "rmSync", "linkSync", "mkdirSync"]);
watch(fs.promises, ["open"]);
watch(createRequire(import.meta.url)("libsql").prototype, ["exec", "prepare"]);
syncBuiltinESMExports();
