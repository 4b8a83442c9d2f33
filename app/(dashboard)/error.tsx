"use client";

export { LoadErrorPage as default } from "#/components/shell/error-pages.tsx";
