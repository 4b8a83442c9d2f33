import { expect, test } from "vitest";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";

const levelsByRepositoryId = new Map([
  [1, "read"],
  [2, "admin"],
]);

test.for([
  { isOwner: false, repositoryId: undefined, repositoryIds: [1, 2], includesInstance: false },
  { isOwner: false, repositoryId: 2, repositoryIds: [2], includesInstance: false },
  { isOwner: false, repositoryId: 3, repositoryIds: [], includesInstance: false },
  { isOwner: true, repositoryId: undefined, repositoryIds: [1, 2], includesInstance: true },
  { isOwner: true, repositoryId: 3, repositoryIds: [], includesInstance: false },
])(
  "isOwner $isOwner and repositoryId $repositoryId give the scope $repositoryIds",
  ({ isOwner, repositoryId, ...expected }) => {
    expect(getRepositoryScope({ levelsByRepositoryId, isOwner }, repositoryId)).toEqual(expected);
  },
);
