export default function (api) {
  const prompted = new Set();
  const forModel = [];
  let turnStarted;

  function about(ctx) {
    const own = ctx.sessionManager?.getSessionId?.();
    // A fork has a parent too, but the user speaks in it. The parent is named by its file.
    const parent = !prompted.has(own) && ctx.sessionManager?.getHeader?.()?.parentSession?.match(/Z_([\da-f-]+)/);
    return { cwd: ctx.cwd, sessionId: parent?.[1] ?? own, canAsk: ctx.hasUI === true };
  }

  function passOn({ notice, context }, ctx) {
    if (context) forModel.push(context);
    if (notice) ctx.hasUI ? ctx.ui.notify(notice, "warning") : console.error(notice);
  }

  function startTurn(prompt, ctx) {
    prompted.add(ctx.sessionManager?.getSessionId?.());
    return (turnStarted = tellDcg("prompt", { ...about(ctx), prompt }).then((reply) => passOn(reply, ctx)));
  }

  api.on("tool_call", async ({ toolName, toolCallId, input }, ctx) => {
    await turnStarted;
    const { decision, reason, ...told } = await askDcg({
      type: "tool_call",
      toolName,
      toolCallId,
      input,
      // Oh My Pi's edits name their files in `[PATH#TAG]` headings.
      paths: toolName === "edit" ? input?.input?.match?.(/(?<=^\[).+(?=#\w+\]\s*$)/gm) : undefined,
      ...about(ctx),
    });
    passOn(told, ctx);
    if (decision === "ask" && (await ctx.ui.confirm("dcg: run this?", reason))) return;
    if (decision) return { block: true, reason };
  });

  if (CLIENT === "pi") {
    api.on("input", ({ text, source }, ctx) => (source === "extension" ? undefined : startTurn(text, ctx)));
  } else {
    // Here `input` comes only from the terminal.
    api.on("message_start", ({ message: { role, attribution, synthetic, content } }, ctx) => {
      if (role !== "user" || attribution !== "user" || synthetic) return;
      return startTurn(Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : content, ctx);
    });
  }

  api.on(CLIENT === "pi" ? "agent_settled" : "session_stop", async (_, ctx) => {
    passOn(await tellDcg("stop", about(ctx)), ctx);
  });

  // Added to a request that is on its way already, so that it never causes one.
  api.on("context", async ({ messages }) => {
    await turnStarted;
    const content = forModel.splice(0).map((text) => ({ type: "text", text }));
    if (content.length) return { messages: [...messages, { role: "user", content, timestamp: Date.now() }] };
  });
}
