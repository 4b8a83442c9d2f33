import {
  type messages,
  type PGlite,
  parse,
  protocol,
  type QueryOptions,
  type Results,
  type Transaction,
} from "@electric-sql/pglite";
import { LRUCache } from "lru-cache";
import { MAX_PREPARED_VALUES } from "#/db/database.ts";

const { serialize } = protocol;

const MAX_PREPARED_STATEMENTS = 400;

type PreparedStatement = { name: string; parameterTypes: number[] };
type QueryFunction = (text: string, values: unknown[], options: QueryOptions) => Promise<Results>;

/**
 * Returns the part of `client` that Drizzle uses, with named statements. PGlite's own `query` parses and plans its
 * statement on every call, which takes longer than executing it.
 */
export function withPreparedStatements(client: PGlite): PGlite {
  const queryPrepared = createPreparedQueryFunction(client);
  const createQueryFunction =
    (session: PGlite | Transaction, runExclusive: PGlite["runExclusive"]): QueryFunction =>
    (text, values, options) =>
      session.closed || values.length > MAX_PREPARED_VALUES
        ? session.query(text, values, options)
        : runExclusive(() => queryPrepared(text, values, options));

  return {
    // There is one session, so a query outside a transaction must wait for the open transaction.
    query: createQueryFunction(client, (runQuery) =>
      client._runExclusiveTransaction(async () => {
        await client._checkReady();
        return client.runExclusive(runQuery);
      }),
    ),
    transaction: (callback: (tx: { query: QueryFunction }) => Promise<unknown>) =>
      client.transaction((tx) =>
        callback({ query: createQueryFunction(tx, (runQuery) => client.runExclusive(runQuery)) }),
      ),
  } as unknown as PGlite;
}

/** The caller of the returned function must hold the query lock of `client`. */
function createPreparedQueryFunction(client: PGlite): QueryFunction {
  const pendingCloseMessages: Uint8Array[] = [];
  const statements = new LRUCache<string, PreparedStatement>({
    max: MAX_PREPARED_STATEMENTS,
    dispose: ({ name }) => pendingCloseMessages.push(serialize.close({ type: "S", name })),
  });
  let statementCount = 0;

  function sendMessages(...requests: Uint8Array[]): Promise<messages.BackendMessage[]> {
    return client.execProtocolStream(Buffer.concat(requests), { syncToFs: false });
  }

  async function prepareStatement(text: string): Promise<PreparedStatement> {
    const name = `statement_${++statementCount}`;
    const responses = await sendMessages(
      ...pendingCloseMessages.splice(0),
      serialize.parse({ name, text }),
      serialize.describe({ type: "S", name }),
    );
    const statement = { name, parameterTypes: parse.parseDescribeStatementResults(responses) };
    statements.set(text, statement);
    return statement;
  }

  function serializeValue(value: unknown, type = 0): string | null {
    return value === null || value === undefined ? null : (client.serializers[type] ?? String)(value);
  }

  return async (text, values, options) => {
    try {
      const { name, parameterTypes } = statements.get(text) ?? (await prepareStatement(text));
      const responses = await sendMessages(
        serialize.bind({
          statement: name,
          values: values.map((value, index) => serializeValue(value, parameterTypes[index])),
        }),
        serialize.describe({ type: "P" }),
        serialize.execute({}),
      );
      return parse.parseResults(responses, client.parsers, options)[0] as Results;
    } finally {
      // Commits an implicit transaction. After an error, Postgres ignores all messages until this one.
      await sendMessages(serialize.sync());
    }
  };
}
