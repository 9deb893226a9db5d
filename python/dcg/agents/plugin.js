// Written by `dcg install`, which replaces this file; `dcg uninstall` removes it.
import { execFile, spawn } from "node:child_process";

const DCG = "$DCG";
const CLIENT = "$CLIENT";
const MISSING = "$MISSING";
const LIMITS = { timeout: 10000, killSignal: "SIGKILL", windowsHide: true };

function send(child, payload) {
  child.stdin?.on("error", () => {}); // An early exit shows in how the child ends.
  child.stdin?.end(JSON.stringify({ ...payload, client: CLIENT }));
}

// dcg's answer about one tool call. Every failure blocks.
function askDcg(payload) {
  return new Promise((resolve) => {
    const child = execFile(DCG, ["--agent", CLIENT], LIMITS, (error, stdout, stderr) => {
      const block = (reason) => resolve({ decision: "block", reason });
      if (error?.code === "ENOENT") return block(MISSING);
      if (error) return block(stderr.trim() || "dcg failed to check this call. Ask the user to run `dcg doctor`.");
      try {
        resolve(JSON.parse(stdout.trim() || "{}"));
      } catch {
        block("dcg gave an unreadable answer. Ask the user to run `dcg doctor`.");
      }
    });
    send(child, payload);
  });
}

// At a turn's start or end there is nothing to block, so a failure has nothing to say.
async function tellDcg(type, payload) {
  try {
    // A headless client may signal its whole process group as soon as the turn ends.
    const options = { ...LIMITS, detached: process.platform !== "win32", stdio: ["pipe", "pipe", "ignore"] };
    const child = spawn(DCG, ["--agent", CLIENT, "--turn"], options);
    let stdout = "";
    child.stdout?.setEncoding("utf8").on("data", (text) => (stdout += text));
    await new Promise((resolve) => send(child.on("close", resolve).on("error", resolve), { ...payload, type }));
    const { notice, context } = JSON.parse(stdout);
    return { notice, context };
  } catch {
    return {};
  }
}

