import type { OAuthClient, TokenResponse } from "#/lib/adapters/github/user.ts";
import { endSession, startSession, type UserProfile } from "./sessions.ts";
import { type AuthDependencies, createViewerFinder, type ViewerFinder } from "./viewer.ts";

export type AuthService = {
  /** Null until the App's client id and secret are configured. Sign-in is unavailable until then. */
  getOAuthClient(): OAuthClient | null;
  /** Protects the temporary cookies of the OAuth flow. */
  cookieSecret: string;
  startSession(profile: UserProfile, tokens: TokenResponse): Promise<string>;
  endSession(secret: string): Promise<void>;
  findViewer: ViewerFinder;
};

export function createAuthService(dependencies: AuthDependencies): AuthService {
  return {
    getOAuthClient: dependencies.getOAuthClient,
    cookieSecret: dependencies.secretCipher.deriveKey("sign-in cookies"),
    startSession: (profile, tokens) => startSession(dependencies, profile, tokens),
    endSession: (secret) => endSession(dependencies.db, secret),
    findViewer: createViewerFinder(dependencies),
  };
}
