// What both versions do. `find` gives a session's record, and `show` puts a line before the user.
function events(cwd, find, show) {
  const parents = new Map();
  const prompted = new Set();
  const forModel = new Map();
  let lastStop;

  // A subagent has a session of its own, beneath the user's.
  async function conversationOf(id) {
    try {
      if (!parents.has(id)) parents.set(id, (await find(id)).parentID);
    } catch {
      return id;
    }
    return parents.get(id) ? conversationOf(parents.get(id)) : id;
  }

  function passOn(id, { notice, context }) {
    if (context) forModel.set(id, [...(forModel.get(id) ?? []), context]);
    if (notice) show?.(notice)?.catch(() => {});
  }

  return {
    async prompt(id, prompt) {
      if ((await conversationOf(id)) !== id || !parents.has(id)) return;
      prompted.add(id);
      passOn(id, await tellDcg("prompt", { conversation: id, prompt, cwd }));
    },
    async tool(id, payload) {
      const { decision, reason, ...told } = await askDcg({ ...payload, conversation: await conversationOf(id), cwd });
      if (decision) throw new Error(reason);
      passOn(id, told);
    },
    async stop(id) {
      if (prompted.has(id)) passOn(id, await (lastStop = tellDcg("stop", { conversation: id, cwd })));
    },
    // OpenCode does not wait for a turn's end to be reported, and a headless run exits at once.
    async dispose() {
      await lastStop;
    },
    // What the model has not been told yet.
    take(id) {
      const text = forModel.get(id)?.join("\n");
      forModel.delete(id);
      return text;
    },
  };
}

export default {
  id: "dcg",

  // OpenCode 1.x
  async server({ directory, client }) {
    const on = events(
      directory,
      async (id) => (await client.session.get({ path: { id } })).data,
      (message) => client?.tui?.showToast({ body: { message, variant: "warning" } }),
    );
    return {
      "chat.message": async ({ sessionID }, { parts }) => {
        const typed = parts.filter((part) => !part.synthetic);
        if (!typed.length) return;
        await on.prompt(sessionID, typed.map((part) => part.text ?? "").join(""));
        const [{ id, messageID }, text] = [parts.at(-1), on.take(sessionID)];
        if (text) parts.push({ id: `${id}d`, messageID, sessionID, type: "text", text, synthetic: true });
      },
      "tool.execute.before": (input, { args }) => on.tool(input.sessionID, { input, output: { args } }),
      "tool.execute.after": async ({ sessionID }, result) => {
        const text = typeof result?.output === "string" && on.take(sessionID);
        if (text) result.output += `\n\n${text}`;
      },
      event: async ({ event }) => event.type === "session.idle" && on.stop(event.properties.sessionID),
      dispose: on.dispose,
    };
  },

  // OpenCode 2.x. 1.x calls this too, with a context that has no tools.
  async setup(ctx) {
    if (!ctx.tool?.hook) return;
    const on = events(ctx.location.directory, (sessionID) => ctx.session.get({ sessionID }));
    await ctx.tool.hook("execute.before", ({ tool, sessionID, id, input }) =>
      on.tool(sessionID, { tool, sessionID, id, input }),
    );
    const followTurns = async () => {
      for await (const { type, data } of ctx.event.subscribe()) {
        if (/^session\.execution\.(succeeded|failed|interrupted)$/.test(type)) await on.stop(data.sessionID);
      }
    };
    // A version without these events must still be guarded.
    try {
      await ctx.session.hook("prompt", ({ sessionID, prompt }) => on.prompt(sessionID, prompt.text));
      await ctx.session.hook("context", ({ sessionID, system }) => {
        const text = on.take(sessionID);
        if (text) system.push({ type: "text", text });
      });
      followTurns().catch(() => {});
    } catch {}
    return on.dispose;
  },
};
