"use client";

import type { ComponentProps, ReactNode } from "react";
import { Badge } from "#/components/ui/badge.tsx";
import { Input } from "#/components/ui/input.tsx";

export function SecretInput(props: ComponentProps<typeof Input>): ReactNode {
  return <Input type="password" autoComplete="off" spellCheck={false} {...props} />;
}

export function EnvironmentBadge(): ReactNode {
  return <Badge>From the environment</Badge>;
}
