import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { BookmarkPlus } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useLocation, useSearchParams } from "wouter";
import type { CaseDetail } from "../../core/review/case-detail.ts";
import { caseName, visibleLine } from "../../core/words.ts";
import { api } from "../api/client.ts";
import type { ComparisonInfo } from "../api/queries.ts";
import { RegressionCaseDialog } from "../evaluations/case-dialog.tsx";
import { useCommands } from "../shell/commands.ts";
import { VERDICTS, VerdictBadge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { useTitle } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Text } from "../ui/text.tsx";
import styles from "./cases.module.css";
import { DiffDialog, type Diffed } from "./diff-dialog.tsx";
import { FindingPanel } from "./finding-panel.tsx";
import { Lanes } from "./lanes.tsx";
import { caseQuery, type Filter } from "./queries.ts";

interface Props {
  comparison: ComparisonInfo;
  number: number;
  filter: Filter;
  /** The case's address, to which the trial and the finding are added. */
  href: string;
}

export function CasePane({ comparison, number, filter, href }: Props): ReactNode {
  const [search] = useSearchParams();
  const trial = Number(search.get("trial") ?? 0);
  const loaded = useQuery({ ...caseQuery(comparison.id, number, trial), placeholderData: keepPreviousData });
  return (
    <Loaded query={loaded}>
      {(detail) => (
        // While the next case loads, the last one stays in view and must not take decisions meant for the next.
        <div className={styles.pane} inert={loaded.isPlaceholderData}>
          <OpenCase
            key={`${detail.number} ${trial}`}
            {...{ comparison, detail, trial, filter, href }}
            isStale={loaded.isPlaceholderData}
          />
        </div>
      )}
    </Loaded>
  );
}

type OpenProps = Omit<Props, "number"> & { detail: CaseDetail; trial: number; isStale: boolean };

function OpenCase({ comparison, detail, trial, filter, href, isStale }: OpenProps): ReactNode {
  const { id } = comparison;
  const { number, trials, findings, gaps } = detail;
  const [[, navigate], [search]] = [useLocation(), useSearchParams()];
  const [diffed, setDiffed] = useState<Diffed>();
  const [isKeeping, setKeeping] = useState(false);
  useTitle(caseName(detail));
  useEffect(() => {
    api.comparisons[":id"].cases[":number"].opened
      .$post({ param: { id, number: String(number) } })
      .catch(() => {});
  }, [id, number]);

  const points = [...findings, ...gaps];
  const wanted = points.findIndex(({ kind, tool }) => kind === filter.kind && (tool ?? "") === filter.tool);
  const at = Math.max(
    0,
    Math.min(points.length - 1, search.has("finding") ? Number(search.get("finding")) - 1 || 0 : wanted),
  );
  const point = points[at];
  const go = (where: Record<string, string>): void =>
    navigate(`${href}${href.includes("?") ? "&" : "?"}${new URLSearchParams(where)}`, { replace: true });
  const show = (index: number): void =>
    void (points[index] && go({ ...(trial > 0 && { trial: String(trial) }), finding: String(index + 1) }));
  // The trials after this one come first, so that pressing on goes through them all.
  const openTrial = trials
    .map((_, ahead) => (trial + ahead) % trials.length)
    .find((other) => other !== trial && trials[other]?.firstOpen);
  const showOpenTrial =
    openTrial === undefined
      ? undefined
      : () => go({ trial: String(openTrial), finding: String(trials[openTrial]?.firstOpen) });
  const calls = { baseline: point?.baselineCall ?? undefined, candidate: point?.candidateCall ?? undefined };
  const diff = (): void =>
    setDiffed(calls.baseline || calls.candidate ? { part: "arguments", ...calls } : { part: "answer" });
  useCommands([
    { name: "Next finding", key: "n", run: () => (points[at + 1] ? show(at + 1) : showOpenTrial?.()) },
    { name: "Previous finding", key: "p", run: () => show(at - 1) },
    { name: "Show the full diff", key: "d", run: diff },
    { name: "Keep as a regression case", run: () => setKeeping(true) },
    trials.length > 1 && {
      name: "Next trial",
      key: "t",
      run: () => go({ trial: String((trial + 1) % trials.length) }),
    },
  ]);

  return (
    <>
      <div className={`row ${styles.head}`}>
        <VerdictBadge verdict={detail.verdict} />
        <h1 className="clip">
          <Text>{caseName(detail)}</Text>
        </h1>
        <p className="grow clip muted">
          <Text>{detail.title ?? ""}</Text>
        </p>
        {trials.length > 1 && (
          <select
            aria-label="Candidate trial"
            value={trial}
            onChange={({ target }) => go({ trial: target.value })}
          >
            {trials.map((one, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: identical trials differ only by their place
              <option key={index} value={index}>
                Trial {visibleLine(one.trial ?? String(index + 1), 20)}:{" "}
                {VERDICTS[one.verdict].name.toLowerCase()}
                {one.firstOpen && ", to decide"}
              </option>
            ))}
          </select>
        )}
        <Button small onPress={() => setDiffed({ part: "answer" })}>
          Answers
        </Button>
        <Button
          small
          aria-label="Keep as a regression case"
          hint="Keep as a regression case"
          onPress={() => setKeeping(true)}
        >
          <BookmarkPlus />
        </Button>
      </div>
      <FindingPanel
        id={id}
        detail={detail}
        at={at}
        onShow={show}
        onOpenTrial={showOpenTrial}
        onDiff={diff}
        isStale={isStale}
      />
      <Lanes detail={detail} point={point} onOpen={setDiffed} />
      {isKeeping && (
        <RegressionCaseDialog comparison={id} number={number} onClose={() => setKeeping(false)} />
      )}
      {diffed && (
        <DiffDialog
          id={id}
          number={number}
          trial={trial}
          diffed={diffed}
          onClose={() => setDiffed(undefined)}
        />
      )}
    </>
  );
}
