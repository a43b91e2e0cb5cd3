// Passes OpenCode's events to `machine hook opencode`.
import { spawn } from "node:child_process"

type Options = { require: string; mcp: boolean }
type Reply = { reason?: string; systemMessage?: string; hookSpecificOutput?: { additionalContext?: string } }
type Part = { id: string; sessionID: string; messageID: string; type: string; text?: string; synthetic?: boolean }
type Event = { type: string; properties: { sessionID?: string } }
type Client = {
  session: {
    get(call: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>
    promptAsync(call: { path: { id: string }; body: { parts: { type: "text"; text: string }[] } }): Promise<unknown>
  }
  tui: { showToast(call: { body: { message: string; variant: "warning" } }): Promise<unknown> }
}

const options: Options = {"require":"","mcp":false}

const missing = "This project works with machine, which is not on PATH, so its hooks check nothing. Install it to take part."

function hook(cwd: string, event: object): Promise<Reply> {
  return new Promise((resolve) => {
    const child = spawn("machine", ["hook", "opencode"], { cwd, env: { ...process.env, MACHINE_REQUIRE: options.require } })
    let out = ""
    let err = ""
    child.stdout.setEncoding("utf8").on("data", (text: string) => (out += text))
    child.stderr.setEncoding("utf8").on("data", (text: string) => (err += text))
    child.on("error", () => resolve({ systemMessage: missing }))
    child.on("close", (status: number | null) => {
      // An older machine does not know this harness, and must lock nobody out.
      if (status === 2 && !err.includes("unknown harness")) resolve({ reason: err })
      else if (status === 0) resolve(JSON.parse(out || "{}"))
      else resolve({ systemMessage: err || missing })
    })
    child.stdin.on("error", () => {}).end(JSON.stringify({ cwd, ...event }))
  })
}

export const Machine = async ({ client, directory }: { client: Client; directory: string }) => {
  const told = new Set<string>()
  const sentBack = new Set<string>()
  const interrupted = new Set<string>()

  // A subagent has a session of its own, and works for its parent.
  async function conversation(id: string): Promise<string> {
    const parent = (await client.session.get({ path: { id } })).data?.parentID
    return parent ? conversation(parent) : id
  }

  async function ask(name: string, id: string, fields: object = {}): Promise<Reply> {
    const top = await conversation(id)
    const reply = await hook(directory, { hook_event_name: name, session_id: top, agent_id: top === id ? "" : id, ...fields })
    const message = reply.systemMessage
    if (message && !told.has(message)) {
      told.add(message)
      client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
    }
    return reply
  }

  return {
    config: async (config: { mcp?: Record<string, object> }) => {
      if (options.mcp) config.mcp = { machine: { type: "local", command: ["machine", "mcp"] }, ...config.mcp }
    },
    "shell.env": async (input: { sessionID?: string }, output: { env: Record<string, string> }) => {
      if (input.sessionID) output.env.OPENCODE_SESSION_ID = await conversation(input.sessionID)
    },
    "tool.execute.before": async (input: { tool: string; sessionID: string }, output: { args: object }) => {
      const reply = await ask("tool.execute.before", input.sessionID, { tool_name: input.tool, tool_input: output.args })
      if (reply.reason) throw new Error(reply.reason)
    },
    "chat.message": async (input: { sessionID: string }, output: { parts: Part[] }) => {
      interrupted.delete(input.sessionID)
      const text = (await ask("chat.message", input.sessionID)).hookSpecificOutput?.additionalContext
      const last = output.parts.at(-1)
      if (!text || !last) return
      output.parts.push({ id: last.id + "m", sessionID: last.sessionID, messageID: last.messageID, type: "text", text, synthetic: true })
    },
    "experimental.session.compacting": async (input: { sessionID: string }, output: { context: string[] }) => {
      const text = (await ask("experimental.session.compacting", input.sessionID)).hookSpecificOutput?.additionalContext
      if (text) output.context.push(text)
    },
    event: async ({ event }: { event: Event }) => {
      const id = event.properties.sessionID
      // The user's Escape ends a turn too, and must stand.
      if (id && event.type === "session.error") interrupted.add(id)
      if (!id || event.type !== "session.idle" || interrupted.has(id) || (await conversation(id)) !== id) return
      const reply = await ask("session.idle", id, { stop_hook_active: sentBack.delete(id) })
      if (!reply.reason) return
      sentBack.add(id)
      await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: reply.reason }] } })
    },
  }
}
