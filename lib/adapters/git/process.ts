import { GitError, InvalidGitArgumentError, parseGitError, SizeLimitError } from "./errors.ts";
import { type SpawnGit, spawnGit } from "./launcher/spawn-git.ts";

export type GitOptions = {
  cwd: string;
  env?: Record<string, string>;
  /** Overrides all config files. It is passed in the environment, which other users cannot read, unlike arguments. */
  config?: Record<string, string>;
  secrets?: string[];
  signal?: AbortSignal;
  onFailure?: (stderr: string) => Promise<void>;
  /** By default git is a child of this process. */
  spawn?: SpawnGit;
};

type GitCallOptions = {
  input?: string;
  okStatuses?: number[];
  /** The call fails if stderr matches this pattern, whatever the exit status. */
  failurePattern?: RegExp;
};

export type Git = {
  /** Streams stdout. Leaving the loop early kills the process. */
  stream(args: string[], callOptions?: GitCallOptions): AsyncGenerator<Buffer>;
  run(args: string[], callOptions?: GitCallOptions): Promise<string>;
  /** Like `run`, but returns null if git exits with a failure status. */
  tryRun(args: string[], callOptions?: GitCallOptions): Promise<string | null>;
  withOptions(options: Partial<GitOptions>): Git;
};

class GitExitError extends GitError {}

const MAX_OUTPUT_BYTES = 256 * 2 ** 20;

const INHERITED_ENV_PATTERN =
  /^(PATH|HOME|XDG_CONFIG_HOME|TMPDIR|TE?MP|SYSTEMROOT|USERPROFILE|SUDO_UID|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|GIT_(EXEC_PATH|SSL_CA(INFO|PATH)|CEILING_DIRECTORIES|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)))$/i;

const FIXED_ENV = {
  LC_ALL: "C",
  GIT_ALLOW_PROTOCOL: "none",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_LAZY_FETCH: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
};

const FIXED_CONFIG = {
  "core.fsmonitor": "false",
  "core.hooksPath": "/dev/null",
  "core.quotePath": "false",
  "diff.suppressBlankEmpty": "false",
};

export function createGit(options: GitOptions): Git {
  const runGit: Git["run"] = async (args, callOptions) => {
    const chunks: Buffer[] = [];
    let byteCount = 0;
    for await (const chunk of streamGitOutput(options, args, callOptions)) {
      byteCount += chunk.length;
      if (byteCount > MAX_OUTPUT_BYTES)
        throw new SizeLimitError(`The output of git ${args[0]} exceeds 256 MB`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks).toString();
  };

  return {
    stream: (args, callOptions) => streamGitOutput(options, args, callOptions),
    run: runGit,
    tryRun: (args, callOptions) =>
      runGit(args, callOptions).catch((error: unknown) => {
        if (error instanceof GitExitError) return null;
        throw error;
      }),
    withOptions: (overrides) =>
      createGit({
        ...options,
        ...overrides,
        signal:
          options.signal && overrides.signal
            ? AbortSignal.any([options.signal, overrides.signal])
            : (overrides.signal ?? options.signal),
        env: { ...options.env, ...overrides.env },
        config: { ...options.config, ...overrides.config },
      }),
  };
}

/** In a commit hook, returns the path of the index being committed, which can differ from `.git/index`. */
export function getHookIndexFile(): string | undefined {
  return process.env.GIT_INDEX_FILE;
}

async function* streamGitOutput(
  options: GitOptions,
  args: string[],
  callOptions: GitCallOptions = {},
): AsyncGenerator<Buffer> {
  const { cwd, signal, secrets = [], spawn = spawnGit } = options;
  const { input, okStatuses = [0], failurePattern } = callOptions;
  signal?.throwIfAborted();
  const invalidIndex = args.findIndex((arg) => arg.includes("\0"));
  if (invalidIndex >= 0)
    throw new InvalidGitArgumentError(
      `The path or name in git argument ${invalidIndex + 1} contains a NUL byte`,
    );

  const command = { args, cwd, env: buildGitEnvironment(options), input };
  const { status, signalCode, stderr } = yield* spawn(command, signal);
  signal?.throwIfAborted();
  if (status instanceof Error) throw new GitError(`Could not run git: ${status.message}`, { cause: status });
  if (status === null) throw new GitError(`git ${args[0]} was terminated by ${signalCode}`);
  if (okStatuses.includes(status) && !failurePattern?.test(stderr)) return;

  const redactedStderr = secrets.reduce((text, secret) => text.replaceAll(secret, "***"), stderr);
  await options.onFailure?.(redactedStderr);
  throw new GitExitError(parseGitError(args[0] ?? "", redactedStderr).message);
}

function buildGitEnvironment({ env, config }: GitOptions): NodeJS.ProcessEnv {
  const settings = Object.entries({ ...FIXED_CONFIG, ...config });
  return Object.fromEntries([
    // Reading a value of `process.env` is slow, so the names are filtered first.
    ...Object.keys(process.env)
      .filter((name) => INHERITED_ENV_PATTERN.test(name))
      .map((name) => [name, process.env[name]]),
    ...Object.entries({ ...FIXED_ENV, ...env }),
    ["GIT_CONFIG_COUNT", String(settings.length)],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ]);
}
