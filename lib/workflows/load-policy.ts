import { isDeepStrictEqual } from "node:util";
import { loadStoredLayers } from "#/db/queries/policy.ts";
import { updateRepository } from "#/db/queries/repositories.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import { POLICY_FILE } from "#/lib/domain/policy/file-name.ts";
import { type EffectivePolicy, resolvePolicy } from "#/lib/domain/policy/layers.ts";
import { describeProblems, parsePolicy } from "#/lib/domain/policy/parse.ts";
import type { RepositoryRow } from "#/lib/domain/records/repository.ts";
import type { Services } from "./services.ts";

export async function loadPolicy(
  { db, instancePolicy }: Services,
  repositoryRow: RepositoryRow,
): Promise<EffectivePolicy> {
  return resolvePolicy({
    instance: instancePolicy,
    ...(await loadStoredLayers(db, repositoryRow)),
    file: repositoryRow.policyFile,
  });
}

/** Stores the default branch's policy file, `policyText`. While that text is invalid, the last valid file applies. */
export async function refreshPolicy(
  services: Services,
  repositoryRow: RepositoryRow,
  policyText: string | null,
): Promise<EffectivePolicy & { policyProblems: string[] }> {
  const parseResult = parsePolicy(policyText ?? "", "repository");
  const policyFile = parseResult.ok ? parseResult.values : repositoryRow.policyFile;
  const policyProblems = parseResult.ok
    ? []
    : await maskStrings(describeProblems(POLICY_FILE, parseResult.problems));
  if (
    !isDeepStrictEqual([policyFile, policyProblems], [repositoryRow.policyFile, repositoryRow.policyProblems])
  ) {
    await updateRepository(services.db, repositoryRow.id, { policyFile, policyProblems });
  }
  return { ...(await loadPolicy(services, { ...repositoryRow, policyFile })), policyProblems };
}
