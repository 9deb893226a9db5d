export default function (api) {
  api.on("tool_call", async ({ toolName, toolCallId, input }, ctx) => {
    const { decision, reason, notice } = await askDcg({
      type: "tool_call",
      toolName,
      toolCallId,
      input,
      // Oh My Pi's edits name their files in `[PATH#TAG]` headings.
      paths: toolName === "edit" ? input?.input?.match?.(/(?<=^\[).+(?=#\w+\]\s*$)/gm) : undefined,
      cwd: ctx.cwd,
      sessionId: ctx.sessionManager?.getSessionId?.(),
      canAsk: ctx.hasUI === true,
    });
    if (notice && ctx.hasUI) ctx.ui.notify(notice, "warning");
    if (decision === "ask" && (await ctx.ui.confirm("dcg: run this?", reason))) return;
    if (decision) return { block: true, reason };
  });
}
