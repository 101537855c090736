import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { useLocation } from "wouter";
import { api } from "../api/client.ts";
import { finished, useJob } from "../api/jobs.ts";
import { comparisonsQuery, leftWorkspace } from "../api/queries.ts";
import { Page } from "../ui/page.tsx";
import { Failure, Loaded, Loading } from "../ui/states.tsx";
import { ComparisonList } from "./comparison-list.tsx";
import { NewComparison } from "./new-comparison.tsx";

export function StartViews(): ReactNode {
  const [location] = useLocation();
  const comparisons = useQuery(comparisonsQuery);
  if (location === "/demo") return <Demo />;
  return (
    <Loaded query={comparisons}>
      {(all) =>
        location === "/new" || all.length === 0 ? (
          <NewComparison isFirst={all.length === 0} />
        ) : (
          <ComparisonList comparisons={all} />
        )
      }
    </Loaded>
  );
}

function Demo(): ReactNode {
  const [, navigate] = useLocation();
  const { mutate, error } = useJob(async () => {
    const { comparison } = await finished(api.demo.$post());
    navigate(`/comparisons/${comparison}`, { replace: true });
    await leftWorkspace();
  });
  useEffect(() => mutate(), [mutate]);
  return (
    <Page
      title="The demo"
      about="Running the engine on a made-up tea shop's support agent, in a workspace of its own."
    >
      {error ? <Failure error={error} /> : <Loading />}
    </Page>
  );
}
