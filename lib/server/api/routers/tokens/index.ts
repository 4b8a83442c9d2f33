import { createToken } from "./create.ts";
import { listTokens } from "./list.ts";
import { revokeToken } from "./revoke.ts";

export const tokens = { list: listTokens, create: createToken, revoke: revokeToken };
