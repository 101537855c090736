import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import { explain, KIND_LABELS } from "../../core/compare/explain.ts";
import type { Cause } from "../../core/review/causes.ts";
import { facetLabel } from "../../core/review/facets.ts";
import { isFindingKind } from "../../core/review/rulings.ts";
import { caseName, plural, visibleLine } from "../../core/words.ts";
import { api } from "../api/client.ts";
import { query } from "../api/queries.ts";
import { caseQuery, casesQuery, PAGE } from "../cases/queries.ts";
import { DecideButtons } from "../decide/decide-buttons.tsx";
import { useCommands } from "../shell/commands.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { Card, Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Code, Text } from "../ui/text.tsx";
import { useDraft } from "../ui/use-draft.ts";
import { causeHref, Progress } from "./cause-list.tsx";
import styles from "./causes.module.css";
import { FacetTable } from "./facet-table.tsx";

interface Props {
  id: string;
  cause: Cause;
  facet?: string;
  /** How many of its undecided findings were marked as regressions in an earlier comparison. */
  regressedBefore: number;
  /** The whole cause has just been decided. */
  onFinished(): void;
  children?: ReactNode;
}

export function CauseDetail({ id, cause, facet, regressedBefore, onFinished, children }: Props): ReactNode {
  const [, navigate] = useLocation();
  const { kind, tool } = cause;
  const isGap = !isFindingKind(kind);
  const group = { kind, tool: tool ?? "" };
  const filter = { ...group, ...(facet && { facet }) };
  const [page, setPage] = useState(0);
  const [except, setExcept] = useDraft<number[]>(`left out of ${causeHref(id, cause)}`, []);
  const facets = useQuery(
    query(["facets", id, group], () => api.comparisons[":id"].facets.$get({ param: { id }, query: group })),
  );
  const cases = useQuery({ ...casesQuery(id, filter, page), placeholderData: keepPreviousData });
  const first = cases.data?.cases[0]?.number;
  const example = useQuery({ ...caseQuery(id, first ?? 0, 0), enabled: first !== undefined }).data;
  const isOfCause = (one: { kind: string; tool?: string }): boolean =>
    one.kind === kind && (one.tool ?? null) === tool;
  const finding = example?.findings.find(isOfCause);

  const counts = facets.data?.find((one) => one.facet === facet) ?? cause;
  const left = counts.items - counts.decided;
  const title = `${KIND_LABELS[kind]}${tool === null ? "" : ` in ${tool}`}`;
  const caseHref = (number?: number): string =>
    `/comparisons/${id}/cases${number ? `/${number}` : ""}?${new URLSearchParams(filter)}`;
  useCommands([{ name: "Open these cases", key: "o", run: () => navigate(caseHref()) }]);
  const scope = [
    `${plural(left, isGap ? "undecided gap" : "undecided finding")} in ${plural(counts.cases, "case")}`,
    facet && `with ${visibleLine(facetLabel(facet))}`,
    except.length > 0 && `except those of ${plural(except.length, "case")} that you left out`,
  ].filter(Boolean);
  const warning =
    regressedBefore > 0 ? ` Last time, this group had ${plural(regressedBefore, "regression")}.` : "";
  return (
    <Page title={title} about={finding ? explain(finding).why : example?.gaps.find(isOfCause)?.remedy}>
      {children}
      <div className={`row wrap ${styles.decide}`}>
        <strong className="grow">{left > 0 ? scope.join(", ") : "All of these are decided"}</strong>
        <DecideButtons
          id={id}
          selector={{ ...filter, exceptCases: except, undecided: true }}
          isGap={isGap}
          what={isGap ? "these gaps" : "these findings"}
          about={`${visibleLine(title)}: ${scope.join(", ")}.${warning}`}
          whyNot={left === 0 && "All of these are decided."}
          canUndo={counts.decided > 0}
          onDecided={!facet && except.length === 0 ? onFinished : undefined}
        />
      </div>
      {facets.data && facets.data.length > 0 && (
        <Card title="What differs" about="Choose a row to decide only the findings that have it.">
          <FacetTable id={id} cause={cause} facets={facets.data} current={facet} caseHref={caseHref} />
        </Card>
      )}
      <Card
        title="Cases"
        about="Clear a box to leave that case out of the decision."
        actions={
          <LinkButton small href={caseHref()}>
            Step through them
          </LinkButton>
        }
      >
        <Loaded query={cases}>
          {({ cases, total }) => (
            <>
              <ul className={styles.cases}>
                {cases.map((one) => (
                  <li key={one.number} className="row">
                    <input
                      type="checkbox"
                      aria-label={`Include ${visibleLine(one.case)}`}
                      checked={!except.includes(one.number)}
                      onChange={({ target }) =>
                        setExcept(
                          target.checked
                            ? except.filter((number) => number !== one.number)
                            : [...except, one.number],
                        )
                      }
                    />
                    <Link href={caseHref(one.number)} className="clip">
                      <Code>{caseName(one)}</Code>
                    </Link>
                    <span className="grow clip muted">
                      <Text>{one.title ?? ""}</Text>
                    </span>
                    <Progress {...one} />
                  </li>
                ))}
              </ul>
              {total > PAGE && (
                <div className="row">
                  <Button
                    small
                    whyNot={page === 0 && "This is the first page."}
                    onPress={() => setPage(page - 1)}
                  >
                    Previous
                  </Button>
                  <Button
                    small
                    whyNot={(page + 1) * PAGE >= total && "This is the last page."}
                    onPress={() => setPage(page + 1)}
                  >
                    Next
                  </Button>
                  <span className="muted">
                    Page {page + 1} of {Math.ceil(total / PAGE)}. A decision covers every page.
                  </span>
                </div>
              )}
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
