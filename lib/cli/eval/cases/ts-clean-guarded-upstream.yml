title: Show the member's name in the audit entry
files:
  src/routes.ts: |
    import { Router } from "express";
    import { archiveProject } from "./projects";
    import { requireOwner } from "./require-owner";

    export const projects = Router();
    projects.post("/:id/archive", requireOwner, archiveProject);
  src/require-owner.ts: |
    import type { RequestHandler } from "express";

    export const requireOwner: RequestHandler = (request, response, next) => {
      const member = request.session.member;
      if (!member?.ownedProjects.includes(request.params.id)) return void response.sendStatus(403);
      response.locals.member = member;
      next();
    };
  src/session.d.ts: |
    import "express-session";

    declare module "express-session" {
      interface SessionData {
        member: { id: string; name: string; ownedProjects: string[] };
      }
    }
  src/projects.ts: |
    import type { RequestHandler } from "express";
    import { store } from "./store";

    export const archiveProject: RequestHandler = async (request, response) => {
      await store.archive(request.params.id, { note: "Archived" });
      response.sendStatus(204);
    };
  src/store.ts: |
    import { pool } from "@acme/db";

    export const store = {
      archive: (id: string, { note }: { note: string }) =>
        pool.query("UPDATE projects SET archived = true, audit_note = $2 WHERE id = $1", [id, note]),
    };
changes:
  src/projects.ts:
    - { old: 'note: "Archived"', new: "note: `Archived by ${response.locals.member.name}`" }
expect: []
