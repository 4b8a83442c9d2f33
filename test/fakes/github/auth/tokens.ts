import { randomBytes } from "node:crypto";
import type { Account, Installation, Permissions, Repository } from "#/test/fakes/github/model/entities.ts";
import { HttpError } from "#/test/fakes/github/model/errors.ts";
import type { GitHubState } from "#/test/fakes/github/model/github-state.ts";
import { verifyAppJwt } from "./app-jwt.ts";

const INSTALLATION_TOKEN_LIFETIME_MS = 3_600_000;
/** The maximum duration of a job on a GitHub-hosted runner. */
const WORKFLOW_TOKEN_LIFETIME_MS = 6 * 3_600_000;
export const USER_TOKEN_LIFETIME_SECONDS = 28_800;
export const REFRESH_TOKEN_LIFETIME_SECONDS = 15_897_600;

export interface InstallationCaller {
  kind: "installation";
  account: Account;
  installation: Installation;
  permissions: Permissions;
  /** Set if the token is scoped to some of the installation's repositories. */
  repositories: Repository[] | undefined;
  expiresAt: number;
}

interface UserCaller {
  kind: "user";
  account: Account;
  /** Set for a user token that the App obtained through the web flow. */
  oauthGrant?: { issuedAt: number; refreshToken: string };
}

export type ApiCaller = InstallationCaller | { kind: "app"; account: Account } | UserCaller;

export class TokenStore {
  readonly #callersByToken = new Map<string, ApiCaller>();
  private readonly githubState: GitHubState;

  constructor(githubState: GitHubState) {
    this.githubState = githubState;
  }

  issueUserToken(account: Account): string {
    const token = `ghp_${randomBytes(18).toString("hex")}`;
    this.#callersByToken.set(token, { kind: "user", account });
    return token;
  }

  issueOAuthTokens(account: Account) {
    const accessToken = `ghu_${randomBytes(18).toString("hex")}`;
    const refreshToken = `ghr_${randomBytes(38).toString("hex")}`;
    const oauthGrant = { issuedAt: this.githubState.getTimeMs(), refreshToken };
    this.#callersByToken.set(accessToken, { kind: "user", account, oauthGrant });
    return { accessToken, refreshToken };
  }

  /**
   * Invalidates `refreshToken` and its access token. Returns their account, or undefined if `refreshToken` is unknown
   * or expired.
   */
  consumeRefreshToken(refreshToken: string): Account | undefined {
    for (const [token, caller] of this.#callersByToken) {
      if (caller.kind !== "user" || caller.oauthGrant?.refreshToken !== refreshToken) continue;
      this.#callersByToken.delete(token);
      return this.#isWithinLifetime(caller, REFRESH_TOKEN_LIFETIME_SECONDS) ? caller.account : undefined;
    }
    return undefined;
  }

  revokeAuthorization(account: Account): void {
    for (const [token, caller] of this.#callersByToken) {
      if (caller.kind === "user" && caller.oauthGrant && caller.account === account)
        this.#callersByToken.delete(token);
    }
  }

  issueInstallationToken(grant: Pick<InstallationCaller, "installation" | "permissions" | "repositories">) {
    const { app } = this.githubState;
    const jwtShapedSuffix = [24, 96, 64]
      .map((byteCount) => randomBytes(byteCount).toString("base64url"))
      .join(".");
    const token = `ghs_${app.id}_${jwtShapedSuffix}`;
    const expiresAt = this.githubState.getTimeMs() + INSTALLATION_TOKEN_LIFETIME_MS;
    this.#callersByToken.set(token, { kind: "installation", account: app.bot, ...grant, expiresAt });
    return { token, expiresAt };
  }

  /**
   * Issues a job's `GITHUB_TOKEN`, which is an installation token of the GitHub Actions App for `repository`. The token
   * has only `workflowPermissions` and `metadata`.
   */
  issueWorkflowToken(repository: Repository, workflowPermissions: Permissions): string {
    const { githubState } = this;
    const token = `ghs_${randomBytes(18).toString("hex")}`;
    const permissions: Permissions = { ...workflowPermissions, metadata: "read" };
    this.#callersByToken.set(token, {
      kind: "installation",
      account: githubState.ciApp.bot,
      installation: {
        kind: "Installation",
        id: githubState.generateId(),
        account: repository.owner,
        permissions,
        repositories: new Set([repository]),
        createdAt: githubState.formatTimestamp(),
      },
      permissions,
      repositories: [repository],
      expiresAt: githubState.getTimeMs() + WORKFLOW_TOKEN_LIFETIME_MS,
    });
    return token;
  }

  expireInstallationTokens(): void {
    for (const caller of this.#callersByToken.values())
      if (caller.kind === "installation") caller.expiresAt = 0;
  }

  /** Returns the caller that `authorizationHeader` identifies. Throws if its token is missing or invalid. */
  authenticateRequest(authorizationHeader: string | undefined): ApiCaller {
    const [, scheme, token] = /^(bearer|token) (\S+)$/i.exec(authorizationHeader ?? "") ?? [];
    if (!scheme || !token) throw new HttpError(401, "Requires authentication");
    if (scheme.toLowerCase() === "bearer" && token.startsWith("eyJ")) {
      if (!this.githubState.hasApp) throw new HttpError(404, "Integration not found");
      verifyAppJwt(token, this.githubState.app.id);
      return { kind: "app", account: this.githubState.app.bot };
    }
    const caller = this.findCaller(token);
    if (!caller) throw new HttpError(401, "Bad credentials");
    return caller;
  }

  findCaller(token: string): ApiCaller | undefined {
    const caller = this.#callersByToken.get(token);
    return caller && this.#isCallerValid(caller) ? caller : undefined;
  }

  #isWithinLifetime({ account, oauthGrant }: UserCaller, lifetimeSeconds: number): boolean {
    return (
      !account.isDeleted &&
      (!oauthGrant || oauthGrant.issuedAt + lifetimeSeconds * 1000 > this.githubState.getTimeMs())
    );
  }

  #isCallerValid(caller: ApiCaller): boolean {
    if (caller.kind === "user") return this.#isWithinLifetime(caller, USER_TOKEN_LIFETIME_SECONDS);
    if (caller.kind !== "installation") return !caller.account.isDeleted;
    return (
      caller.expiresAt > this.githubState.getTimeMs() &&
      (caller.account === this.githubState.ciApp.bot ||
        this.githubState.installations.has(caller.installation)) &&
      !caller.installation.suspendedAt
    );
  }
}
