// What the server sends. The Go types of the same names say what each field holds.

type Tray = 'person' | 'stuck' | 'working' | 'finished';
type DecisionKind = 'approve' | 'reject';
type Json = string | number | boolean | null | Json[] | {[key: string]: Json};

interface Session { root: string, decides: boolean, signs: boolean }
interface Failure { code: string, message: string, hint?: string, faults?: {message: string, hint?: string}[] }

interface Inbox { rows: Row[], damaged?: string[] }
interface Row {
  run: string, lifecycle: string, title: string, state: string,
  phase: 'waiting' | 'awaiting' | 'gate' | 'running' | 'interrupted' | 'final',
  tray: Tray, obstacle?: string, waiting_for?: string[], parent?: string,
  seq: number, head: string, started: string, updated: string,
}

interface Review extends Row {
  instruct?: string, facts?: string, notices?: string[], gate?: Gate,
  steps: Step[], checks?: Check[], turned?: string[], has_change: boolean, reviewed: boolean,
}
interface Gate { question: string, ask: string, approving: string, rejecting: string, approve: Schema, reject: Schema, signed: boolean }
interface Schema {
  type?: string | string[], description?: string, enum?: string[], default?: Json,
  items?: Schema, properties?: Record<string, Schema>, required?: string[],
}
interface Step {
  seq: number, last: number, time: string, kind: string, name: string, given?: {key: string, value: string}[],
  signer?: string, says?: string[], outcome?: Failure, where?: string,
}
interface Check {
  seq: number, state: string, name: string, effect: 'check' | 'exec', command: string, ending: string, ok: boolean, to_fail: boolean, control: boolean,
  tree?: string, passed: number, failed: number, skipped: number,
}
interface Live { command: string, started: string, output: string }

interface Comparison { from: string, to: string, files: ChangedFile[] }
interface ChangedFile {
  path: string, old_path?: string, status: 'added' | 'deleted' | 'renamed' | 'modified', mode?: string, content: string,
  added: number, removed: number, size: number, test: boolean, large: boolean,
}
interface Patch { hunks: {old: number, new: number, lines: string[]}[], omitted?: 'binary' | 'huge' }

interface Diagram {
  boxes: {id: string, label: string, kind: string, notes?: string[], visited: boolean, current: boolean}[],
  arrows: {from: string, to: string, lines?: string[], taken: boolean}[],
}

// The answer to each request, by its name.
interface Answers {
  key: string, session: Session, inbox: {version: string, inbox: Inbox}, run: Review, files: Comparison, patch: Patch,
  output: string, running: Live | null, graph: Diagram, command: string, decide: {says?: string[]},
}
