"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button, LinkButton } from "#/components/ui/button.tsx";
import { Card } from "#/components/ui/card.tsx";
import { formatDollars } from "#/components/ui/format.ts";
import { Notice } from "#/components/ui/notice.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { AppStep } from "./app-step.tsx";
import { FinishApp } from "./finish-app.tsx";
import { ModelForm } from "./model-form.tsx";
import { PROVIDER_FORMS } from "./model-providers.ts";
import { Step, type StepProps } from "./step.tsx";
import { formatSweepInterval, type Instance, useInstance } from "./use-instance.ts";
import { InstallStep, LimitStep, SignInStep } from "./wizard-steps.tsx";

export function SetupWizard(): ReactNode {
  return (
    <QueryBoundary query={useInstance()}>{(instance) => <WizardSteps instance={instance} />}</QueryBoundary>
  );
}

/** Derives the current step from `instance`, so that it survives a reload or a restart. */
function WizardSteps({ instance }: { instance: Instance }): ReactNode {
  const { app, model, limits, events, accounts, owner, holdsSetupLink: hasSetupLink } = instance;
  const [isChangingApp, setIsChangingApp] = useState(false);
  const searchParams = useSearchParams();
  const [code, state] = [searchParams.get("code"), searchParams.get("state")];
  const isAppUsable = ["accepted", "unreachable"].includes(app.standing) && app.sources.client;
  const monthlyLimitUsd = limits.given.max_usd_per_month ?? limits.stored.max_usd_per_month;
  const installedAccounts = accounts.filter(
    ({ allowedBy, installation }) => allowedBy && installation === "active",
  );
  const eventSourceText =
    events.by === "webhooks" ? "It gets webhooks." : `It polls GitHub ${formatSweepInterval(events)}.`;

  const steps: StepProps[] = [
    {
      title: "Create the GitHub App",
      description: "Tribunal reviews as an App that you own. GitHub asks you to confirm it.",
      outcome:
        isAppUsable &&
        !isChangingApp &&
        !code &&
        `${app.profile ? `The App ${app.profile.name} belongs to ${app.profile.owner.login}` : `App ${app.id}`}. ${eventSourceText}`,
      isFromEnvironment: app.sources.key === "environment",
      action: hasSetupLink && app.sources.client === "stored" && (
        <Button variant="ghost" size="sm" onClick={() => setIsChangingApp(true)}>
          Change
        </Button>
      ),
      children: code ? (
        <FinishApp code={code} state={state ?? ""} />
      ) : (
        <AppStep instance={instance} onClose={isChangingApp ? () => setIsChangingApp(false) : undefined} />
      ),
    },
    {
      title: "Sign in",
      description: "Whoever signs in here becomes the owner. The setup link then stops working.",
      outcome: !hasSetupLink && `${owner} owns this instance.`,
      children: <SignInStep instance={instance} hasFailed={searchParams.get("problem") === "claim"} />,
    },
    {
      title: "Connect a model",
      description: "Reviews run on your own account with a provider, or on your own model server.",
      outcome:
        model.connection &&
        `Reviews run on ${model.name} (${PROVIDER_FORMS[model.connection.provider].label}).`,
      isFromEnvironment: model.source === "environment",
      children: <ModelForm model={model} />,
    },
    {
      title: "Set the monthly limit",
      description: "Tribunal makes no call that could take an account past it.",
      outcome: monthlyLimitUsd && `${formatDollars(monthlyLimitUsd)} a month for each account.`,
      isFromEnvironment: "max_usd_per_month" in limits.given,
      children: <LimitStep instance={instance} />,
    },
    {
      title: "Install the App",
      description: "Choose the repositories on GitHub. Pull requests that are already open are left alone.",
      outcome:
        installedAccounts.length > 0 &&
        `Installed on ${installedAccounts.map(({ login }) => login).join(", ")}.`,
      children: <InstallStep instance={instance} />,
    },
  ];
  const currentStepIndex = steps.findIndex(({ outcome }) => !outcome);
  const continueButton = (
    <LinkButton variant="primary" href="/repositories">
      Go to repositories
    </LinkButton>
  );
  return (
    <>
      <Card>
        <ol className="divide-y">
          {steps.map((step, index) => (
            <Step key={step.title} {...step} number={index + 1} isCurrent={index === currentStepIndex} />
          ))}
        </ol>
      </Card>
      {currentStepIndex === -1 && (
        <Notice tone="success" title="Tribunal is set up" action={continueButton}>
          Choose how it reviews each repository.
        </Notice>
      )}
    </>
  );
}
