import type { SeededDefect } from "#/test/support/scripted-panel.ts";

/** A change that adds sign-in, with two P0, three P1 and two P2 defects. */
export const SIGN_IN_FILES = {
  "src/user.service.ts": `export async function findUser(db: Db, userId: string) {
  const query = "SELECT * FROM users WHERE id = " + userId;
  return db.query(query);
}
`,
  "src/login.component.ts": `export function rememberLogin(name: string, password: string) {
  localStorage.setItem("name", name);
  localStorage.setItem("password", password);
}
`,
  "src/api.service.ts": `export async function getData(url: string) {
  const response = await fetch(url);
  return response.json();
}

export async function getAll(urls: string[]) {
  const results = [];
  for (const url of urls) results.push(await getData(url));
  return results;
}
`,
  "src/auth.guard.ts": `export function canActivate(session: Session) {
  return session.expiresAt > Date.now();
}
`,
  "src/navbar.component.ts": `export function visibleItems(itms: Item[]) {
  return itms.slice(0, 10);
}
`,
};

export const SQL_INJECTION_DEFECT: SeededDefect = {
  snippet: '" + userId',
  title: "SQL injection through the user id",
  category: "security_vulnerability",
  reviewer: "contracts",
};

export const STORED_PASSWORD_DEFECT: SeededDefect = {
  snippet: 'setItem("password"',
  title: "The password is stored in plain text",
  category: "security_vulnerability",
  reviewer: "contracts",
};

export const UNCHECKED_RESPONSE_DEFECT: SeededDefect = {
  snippet: "return response.json();",
  title: "A failed response is parsed as data",
  category: "missing_error_handling",
  finding: {
    suggestion: "  if (!response.ok) throw new Error(response.statusText);\n  return await response.json();",
  },
};

export const SERIAL_REQUESTS_DEFECT: SeededDefect = {
  snippet: "results.push(await",
  title: "Requests are made one after another",
  category: "performance_issue",
  reviewer: "performance",
};

export const UNTESTED_GUARD_DEFECT: SeededDefect = {
  snippet: "function canActivate",
  title: "The guard has no test",
  category: "missing_tests_for_critical_path",
  reviewer: "standards",
};

export const SIGN_IN_DEFECTS: SeededDefect[] = [
  SQL_INJECTION_DEFECT,
  STORED_PASSWORD_DEFECT,
  UNCHECKED_RESPONSE_DEFECT,
  SERIAL_REQUESTS_DEFECT,
  UNTESTED_GUARD_DEFECT,
  {
    snippet: "slice(0, 10)",
    title: "The limit of ten has no name",
    category: "code_style",
    reviewer: "standards",
  },
  {
    snippet: "visibleItems(itms",
    title: "A parameter is misspelt",
    category: "naming_convention",
    reviewer: "standards",
  },
];

/** Fixes all defects except the missing test and the two P2 defects. */
export const SIGN_IN_FIXES = {
  "src/user.service.ts": `export async function findUser(db: Db, userId: string) {
  return db.query("SELECT * FROM users WHERE id = ?", [userId]);
}
`,
  "src/login.component.ts": `export function rememberLogin(name: string) {
  localStorage.setItem("name", name);
}
`,
  "src/api.service.ts": `export async function getData(url: string) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(response.statusText);
  return await response.json();
}

export function getAll(urls: string[]) {
  return Promise.all(urls.map(getData));
}
`,
};
