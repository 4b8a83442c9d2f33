import type {
  Account,
  App,
  GitHubEntity,
  Installation,
  Permissions,
  Pull,
  Repository,
  Team,
} from "./entities.ts";
import type { GitHubEvent } from "./events.ts";

export const APP_PERMISSIONS: Permissions = {
  metadata: "read",
  pull_requests: "write",
  contents: "write",
  checks: "write",
  issues: "read",
  statuses: "read",
  actions: "read",
};

/** The complete state of the fake GitHub. */
export class GitHubState {
  readonly accountsByLogin = new Map<string, Account>();
  readonly repositories: Repository[] = [];
  readonly installations = new Set<Installation>();
  readonly violations: string[] = [];
  readonly app: App;
  /** The App that owns CI's check runs. */
  readonly ciApp: App;
  /** False until a manifest is converted, if the fake starts without an App. */
  hasApp = true;
  /** The permissions that a new installation grants. */
  appPermissions = APP_PERMISSIONS;
  /** If set, the App belongs to this enterprise. Its `id` is not an account id, and can equal one. */
  enterprise: { id: number; slug: string } | null = null;
  /** While set, GraphQL serves these copies of the pull requests, and so lags behind the webhooks. */
  laggingPullsByRepository: Map<Repository, Pull[]> | null = null;
  onEvent: (event: GitHubEvent) => void = () => {};

  readonly #entitiesById = new Map<number, GitHubEntity>();
  readonly #teamsBySlug = new Map<string, Team>();
  #lastId = 2 ** 32;
  #clockOffsetMs = 0;
  readonly url: string;
  readonly storageDirectory: string;

  constructor(url: string, storageDirectory: string) {
    this.url = url;
    this.storageDirectory = storageDirectory;
    // Only App ids stay small, because GraphQL accepts them as a 32-bit Int.
    this.app = this.#createApp(1_204_711, "tribunal", "acme");
    this.ciApp = this.#createApp(15_368, "github-actions", "github");
  }

  getTimeMs(): number {
    return Date.now() + this.#clockOffsetMs;
  }

  formatTimestamp(timeMs = this.getTimeMs()): string {
    return new Date(timeMs).toISOString().replace(/\.\d+Z$/, "Z");
  }

  advanceClock(durationMs: number): void {
    this.#clockOffsetMs += durationMs;
  }

  /** Makes GraphQL serve the pull requests as they are now. Returns a function that ends the lag. */
  startApiLag(): () => void {
    const copyPull = (pull: Pull) => ({
      ...pull,
      comments: [...pull.comments],
      reviews: [...pull.reviews],
      threads: [...pull.threads],
    });
    this.laggingPullsByRepository = new Map(
      this.repositories.map((repository) => [repository, repository.pulls.map(copyPull)]),
    );
    return () => {
      this.laggingPullsByRepository = null;
    };
  }

  generateId(): number {
    return ++this.#lastId;
  }

  registerEntity<ConcreteEntity extends GitHubEntity>(entity: ConcreteEntity): ConcreteEntity {
    this.#entitiesById.set(entity.id, entity);
    return entity;
  }

  unregisterEntity(entity: GitHubEntity): void {
    this.#entitiesById.delete(entity.id);
  }

  findEntity<Kind extends GitHubEntity["kind"]>(
    kind: Kind,
    id: number,
  ): Extract<GitHubEntity, { kind: Kind }> | undefined {
    const entity = this.#entitiesById.get(id);
    return entity?.kind === kind ? (entity as Extract<GitHubEntity, { kind: Kind }>) : undefined;
  }

  findNode(id: string): GitHubEntity | undefined {
    const entity = this.#entitiesById.get(
      Number(Buffer.from(id.replace(/^[A-Z]+_/, ""), "base64url").toString()),
    );
    return entity && encodeNodeId(entity) === id ? entity : undefined;
  }

  /** Returns the account for `login`, and creates it on first use. */
  ensureAccount(login: string, kind: Account["kind"] = login.endsWith("[bot]") ? "Bot" : "User"): Account {
    const account = this.accountsByLogin.get(login.toLowerCase()) ?? {
      kind,
      id: this.generateId(),
      login,
      isDeleted: false,
    };
    this.accountsByLogin.set(login.toLowerCase(), account);
    return account;
  }

  ensureTeam(slug: string): Team {
    const team = this.#teamsBySlug.get(slug) ?? { kind: "Team", id: this.generateId(), slug };
    this.#teamsBySlug.set(slug, team);
    return team;
  }

  /** Finds the repository whose current full name, or else a former one, is `name`. */
  findRepository(name: string): Repository | undefined {
    const matchesName = (candidate: string) => candidate.toLowerCase() === name.toLowerCase();
    return (
      this.repositories.find((repository) => matchesName(formatFullName(repository))) ??
      this.repositories.find((repository) => repository.formerNames.some(matchesName))
    );
  }

  findAccountInstallation(account: Account): Installation | undefined {
    return [...this.installations].find((installation) => installation.account === account);
  }

  findRepositoryInstallation(repository: Repository): Installation | undefined {
    return [...this.installations].find((installation) => installation.repositories.has(repository));
  }

  #createApp(id: number, slug: string, owner: string): App {
    return {
      kind: "App",
      id,
      slug,
      owner: this.ensureAccount(owner, "Organization"),
      bot: this.ensureAccount(`${slug}[bot]`),
    };
  }
}

export function formatFullName(repository: { owner: Account; name: string }): string {
  return `${repository.owner.login}/${repository.name}`;
}

export function encodeNodeId({ kind, id }: { kind: string; id: number }): string {
  return `${kind.replace(/[a-z]/g, "")}_${Buffer.from(String(id)).toString("base64url")}`;
}

export function formatNoreplyEmail(account: Account): string {
  return `${account.id}+${account.login}@users.noreply.github.com`;
}
