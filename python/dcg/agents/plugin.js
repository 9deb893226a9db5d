// Written by `dcg install`, which replaces this file; `dcg uninstall` removes it.
import { execFile } from "node:child_process";

const DCG = "$DCG";
const CLIENT = "$CLIENT";
const MISSING = "$MISSING";

// dcg's answer about one event. Every failure blocks.
function askDcg(payload, ...flags) {
  return new Promise((resolve) => {
    const options = { timeout: 10000, killSignal: "SIGKILL", windowsHide: true };
    const child = execFile(DCG, ["--agent", CLIENT, ...flags], options, (error, stdout, stderr) => {
      const block = (reason) => resolve({ decision: "block", reason });
      if (error?.code === "ENOENT") return block(MISSING);
      if (error) return block(stderr.trim() || "dcg failed to check this call. Ask the user to run `dcg doctor`.");
      try {
        resolve(JSON.parse(stdout.trim() || "{}"));
      } catch {
        block("dcg gave an unreadable answer. Ask the user to run `dcg doctor`.");
      }
    });
    child.stdin?.on("error", () => {}); // An early exit is reported above.
    child.stdin?.end(JSON.stringify({ ...payload, client: CLIENT }));
  });
}

// At a turn's start or end there is nothing to block, so a failure has nothing to say.
async function tellDcg(type, payload) {
  const { notice, context } = (await askDcg({ ...payload, type }, "--turn").catch(() => null)) ?? {};
  return { notice, context };
}

