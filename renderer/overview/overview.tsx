import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { KIND_LABELS, verdictSentence } from "../../core/compare/explain.ts";
import type { Verdict } from "../../core/compare/result.ts";
import { plural } from "../../core/words.ts";
import { type ComparisonInfo, causesQuery } from "../api/queries.ts";
import { causeHref, Progress as Decided } from "../causes/cause-list.tsx";
import { StandingNotice } from "../signing/standing.tsx";
import { pairingText } from "../start/pairing-card.tsx";
import { ReadinessCard } from "../start/readiness-card.tsx";
import { VERDICTS, VerdictIcon } from "../ui/badge.tsx";
import { VerdictBar } from "../ui/bars.tsx";
import { LinkButton } from "../ui/button.tsx";
import { Card, Page } from "../ui/page.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { Code, Text } from "../ui/text.tsx";
import { CostCard } from "./cost-card.tsx";
import { CoverageCard } from "./coverage-card.tsx";
import { NoiseCard } from "./noise-card.tsx";
import { OutdatedNotice } from "./outdated-notice.tsx";
import styles from "./overview.module.css";

type Props = { comparison: ComparisonInfo };

const MEANINGS: Record<Verdict, string> = {
  hold: "write something different",
  unverifiable: "the evidence cannot settle",
  pass: "make the same writes",
};

export function Overview({ comparison }: Props): ReactNode {
  const { id, counts, standing, unreviewedTools, baseline, candidate, noise } = comparison;
  const problems = [...baseline.problems, ...candidate.problems];
  return (
    <Page title={verdictSentence(counts)}>
      {comparison.outdated && <OutdatedNotice id={id} text={comparison.outdated} />}
      <StandingNotice standing={standing} />
      {problems.length > 0 && (
        <Notice tone="warn">
          {plural(baseline.unreadable + candidate.unreadable, "run")} could not be read.
          <p className="prose">
            <Text>{problems.slice(0, 5).join("\n")}</Text>
          </p>
        </Notice>
      )}
      {unreviewedTools.length > 0 && (
        <Notice tone="warn">
          Nobody has reviewed <Code>{unreviewedTools.slice(0, 6).join(", ")}</Code>
          {unreviewedTools.length > 6 && ` and ${unreviewedTools.length - 6} more`}, so a case where those
          calls differ cannot pass. <Link href={`/tools?comparison=${id}`}>Review the tools</Link>
        </Notice>
      )}
      <div className={styles.tiles}>
        {(["hold", "unverifiable", "pass"] as const).map((verdict) => (
          <Link
            key={verdict}
            href={`/comparisons/${id}/cases?verdict=${verdict}`}
            data-tone={counts[verdict] > 0 ? VERDICTS[verdict].tone : "plain"}
          >
            <b>{counts[verdict].toLocaleString("en")}</b>{" "}
            <span>
              <strong className="row">
                {VERDICTS[verdict].name.toLowerCase()}
                <span aria-hidden className="row">
                  <VerdictIcon verdict={verdict} />
                </span>
              </strong>{" "}
              <span className="muted">Cases that {MEANINGS[verdict]}</span>
            </span>
          </Link>
        ))}
      </div>
      <div className="columns">
        {counts.hold + counts.unverifiable > 0 && <CausesCard comparison={comparison} />}
        <WriteToolsCard comparison={comparison} />
      </div>
      <div className="columns">
        <NoiseCard noise={noise} />
        <CostCard baseline={baseline} candidate={candidate} />
      </div>
      <CoverageCard coverage={comparison.coverage} />
      <ReadinessCard readiness={comparison.readiness}>
        <p className="muted">
          {pairingText(comparison.pairing)} The baseline was read as {baseline.format}, and the candidate as{" "}
          {candidate.format}.
        </p>
      </ReadinessCard>
    </Page>
  );
}

const CAUSES_SHOWN = 8;

function CausesCard({ comparison: { id } }: Props): ReactNode {
  const causes = useQuery(causesQuery(id));
  const all = (
    <LinkButton small href={`/comparisons/${id}/causes`}>
      Review {plural(causes.data?.causes.length ?? 0, "cause")}
    </LinkButton>
  );
  return (
    <Card title="What changed" about="The most consequential first." actions={causes.data && all}>
      <Loaded query={causes}>
        {({ causes }) => (
          <table>
            <tbody>
              {causes.slice(0, CAUSES_SHOWN).map((cause) => (
                <tr key={causeHref(id, cause)}>
                  <th scope="row" className={styles.wide}>
                    <Link href={causeHref(id, cause)}>{KIND_LABELS[cause.kind]}</Link>{" "}
                    <Code>{cause.tool ?? ""}</Code>
                  </th>
                  <td className="number">{plural(cause.cases, "case")}</td>
                  <td className="number">
                    <Decided {...cause} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Loaded>
    </Card>
  );
}

function WriteToolsCard({ comparison: { writeTools, passesWithoutWrites, counts } }: Props): ReactNode {
  const most = Math.max(...writeTools.map(({ hold, unverifiable, pass }) => hold + unverifiable + pass));
  const idle = `${passesWithoutWrites.toLocaleString("en")} of ${plural(counts.pass, "pass", "passes")} wrote nothing, and such a pass proves little.`;
  return (
    <Card
      title="Verdicts by write tool"
      about={passesWithoutWrites > 0 ? idle : "The cases in which either side used each tool."}
    >
      {writeTools.length === 0 ? (
        <p className="muted">Neither side called a tool that is known to write.</p>
      ) : (
        <table>
          <thead>
            <tr>
              <th colSpan={2}>Tool</th>
              <th className="number">Held</th>
              <th className="number">Unverifiable</th>
              <th className="number">Passed</th>
            </tr>
          </thead>
          <tbody>
            {writeTools.map(({ tool, ...counts }) => (
              <tr key={tool}>
                <th scope="row" className={styles.wide}>
                  <Code>{tool}</Code>
                </th>
                <td className={styles.chart}>
                  <VerdictBar counts={counts} of={most} />
                </td>
                <td className="number">{counts.hold}</td>
                <td className="number">{counts.unverifiable}</td>
                <td className="number">{counts.pass}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Card>
  );
}
