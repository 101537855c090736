import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { useJob } from "../api/jobs.ts";
import { Button } from "../ui/button.tsx";
import { Failure, Notice } from "../ui/states.tsx";
import { compareAgain } from "./compare-again.ts";

export function OutdatedNotice({ id, text }: { id: string; text: string }): ReactNode {
  const [, navigate] = useLocation();
  const again = useJob(async (_: null, watch) => navigate(`/comparisons/${await compareAgain(id, watch)}`));
  return (
    <Notice tone="warn">
      <div className="row">
        <span className="grow">{text}</span>
        <Button small isPending={again.isPending} onPress={() => again.mutate(null)}>
          Compare again
        </Button>
      </div>
      <Failure error={again.error} />
    </Notice>
  );
}
