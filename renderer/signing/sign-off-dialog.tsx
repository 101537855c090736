import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, body } from "../api/client.ts";
import { query } from "../api/queries.ts";
import { OutdatedNotice } from "../overview/outdated-notice.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { Covered } from "./covered.tsx";
import { SignDialog } from "./sign-dialog.tsx";
import { StandingNotice } from "./standing.tsx";

interface Props {
  id: string;
  kind: "approval" | "rejection";
  onClose(): void;
}

export function SignOffDialog({ id, kind, onClose }: Props): ReactNode {
  const [one, param] = [api.comparisons[":id"], { id }];
  // Fetched once and then left alone: what is signed is what was read, or else signing fails.
  const proposal = useQuery({
    ...query(["proposal", id], () => one.proposal.$get({ param })),
    staleTime: "static",
    gcTime: 0,
  });
  const blockers = kind === "approval" ? (proposal.data?.blockers ?? []) : [];
  return (
    <SignDialog
      title={kind === "approval" ? "Approve this evidence" : "Reject this candidate"}
      action={`Sign ${kind}`}
      needsTrust={kind === "approval"}
      whyNot={blockers.join(" ") || (!proposal.data && "The evidence is not loaded yet.")}
      sign={(signing) =>
        body(one.sign.$post({ param, json: { ...signing, kind, shown: proposal.data?.digest ?? "" } }))
      }
      onClose={onClose}
    >
      <Loaded query={proposal}>
        {({ evidence, policy, summary, standing, outdated }) => (
          <>
            {blockers.length > 0 && (
              <Notice tone="warn">
                {blockers.join(" ")}{" "}
                <Link href={`/comparisons/${id}/causes`} onClick={onClose}>
                  Go to the causes
                </Link>
              </Notice>
            )}
            {kind === "approval" && outdated && <OutdatedNotice id={id} text={outdated} />}
            <StandingNotice standing={standing} />
            <Covered evidence={evidence} policy={policy} summary={summary} />
            <p className="muted">
              {kind === "approval"
                ? "Any change to these voids the approval. It lets this evidence through CI, and gives no authority to serve."
                : "A rejection stands against this candidate, on any evidence, until a trusted approver lifts it."}
            </p>
          </>
        )}
      </Loaded>
    </SignDialog>
  );
}
