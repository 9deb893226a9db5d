export default {
  id: "dcg",

  // OpenCode 1.x
  async server({ directory, client }) {
    return {
      "tool.execute.before": async (input, { args }) => {
        const { decision, reason, notice } = await askDcg({ input, output: { args }, cwd: directory });
        if (decision) throw new Error(reason);
        if (notice) client?.tui?.showToast({ body: { message: notice, variant: "warning" } }).catch(() => {});
      },
    };
  },

  // OpenCode 2.x. 1.x calls this too, with a context that has no tools.
  async setup(ctx) {
    await ctx.tool?.hook?.("execute.before", async ({ tool, sessionID, id, input }) => {
      const { decision, reason } = await askDcg({ tool, sessionID, id, input, cwd: ctx.location.directory });
      if (decision) throw new Error(reason);
    });
  },
};
