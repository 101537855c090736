import { useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation, useSearchParams } from "wouter";
import type { Cause } from "../../core/review/causes.ts";
import type { Offered } from "../../core/review/decisions.ts";
import { RULING_LABELS } from "../../core/review/rulings.ts";
import { plural } from "../../core/words.ts";
import { api, body } from "../api/client.ts";
import { type ComparisonInfo, causesQuery, useChange } from "../api/queries.ts";
import { useCommands } from "../shell/commands.ts";
import { Button } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import split from "../ui/split.module.css";
import { Empty, Failure, Loaded, Notice } from "../ui/states.tsx";
import { CauseDetail } from "./cause-detail.tsx";
import { CauseList, causeHref } from "./cause-list.tsx";
import styles from "./causes.module.css";

export function CausesView({ comparison: { id } }: { comparison: ComparisonInfo }): ReactNode {
  const [[, navigate], [search]] = [useLocation(), useSearchParams()];
  const loaded = useQuery(causesQuery(id));
  const { causes = [], offered = [] } = loaded.data ?? {};
  const at = Math.max(
    0,
    causes.findIndex(({ kind, tool }) => kind === search.get("kind") && (tool ?? "") === search.get("tool")),
  );
  const current = causes[at];
  const here = offered.filter(({ kind, tool }) => kind === current?.kind && tool === current.tool);
  const facet = search.get("facet") ?? undefined;
  const open = (cause: Cause | undefined): void => cause && navigate(causeHref(id, cause), { replace: true });
  useCommands([
    { name: "Next cause", key: "j", run: () => open(causes[at + 1]) },
    { name: "Previous cause", key: "k", run: () => open(causes[at - 1]) },
  ]);
  return (
    <Loaded query={loaded}>
      {() =>
        current ? (
          <div className={split.split}>
            <CauseList id={id} causes={causes} current={current} />
            <div className={styles.detail}>
              <CauseDetail
                key={causeHref(id, current, facet)}
                id={id}
                cause={current}
                facet={facet}
                regressedBefore={countOf(here.filter(({ ruling }) => ruling === "regression"))}
                onFinished={() => open(causes.slice(at + 1).find(({ items, decided }) => decided < items))}
              >
                {offered.length > 0 && <Offer id={id} all={offered} here={here} />}
              </CauseDetail>
            </div>
          </div>
        ) : (
          <Page title="Causes">
            <Empty icon={CircleCheck} title="Nothing to decide">
              No case has a finding or a gap.
            </Empty>
          </Page>
        )
      }
    </Loaded>
  );
}

function countOf(offered: Offered[]): number {
  return offered.reduce((sum, { count }) => sum + count, 0);
}

function rulingsText(offered: Offered[]): string {
  return [...Map.groupBy(offered, ({ ruling }) => ruling)]
    .map(([ruling, same]) => `${countOf(same).toLocaleString("en")} as “${RULING_LABELS[ruling]}”`)
    .join(", ");
}

function Offer({ id, all, here }: { id: string; all: Offered[]; here: Offered[] }): ReactNode {
  const again = useChange(() =>
    body(api.comparisons[":id"]["as-before"].$post({ param: { id }, json: { selector: {} } })),
  );
  return (
    <Notice tone="accent">
      <div className="row">
        <span className="grow">
          {plural(countOf(all), "undecided finding or gap was", "undecided findings and gaps were")} decided
          in an earlier comparison, with the same case and values: {rulingsText(all)}.{" "}
          <strong>In this group: {rulingsText(here) || "none"}.</strong>
        </span>
        <Button small isPending={again.isPending} onPress={() => again.mutate()}>
          Decide all the same way
        </Button>
      </div>
      <Failure error={again.error} />
    </Notice>
  );
}
