import { useQuery } from "@tanstack/react-query";
import { ClipboardCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import type { EvaluationLine } from "../../core/evaluate/saved.ts";
import { api, body } from "../api/client.ts";
import { query, useChange } from "../api/queries.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Card, Page } from "../ui/page.tsx";
import { Empty, Failure, Loaded } from "../ui/states.tsx";
import { Text, When } from "../ui/text.tsx";
import { DriftView } from "./drift-view.tsx";
import { EvalSetView } from "./evalset-view.tsx";
import { PacksView } from "./packs-view.tsx";
import { evaluationsQuery } from "./queries.ts";
import { RunDialog } from "./run-dialog.tsx";
import { ScoreView } from "./score-view.tsx";

const KINDS = { score: "Golden set", drift: "Drift", evalset: "EvalSet" };

export default function Views(): ReactNode {
  return (
    <Switch>
      <Route path="/evaluations/packs" component={PacksView} />
      <Route path="/evaluations/:id">{({ id }) => <Evaluation key={id} id={id} />}</Route>
      <Route component={Evaluations} />
    </Switch>
  );
}

function Evaluations(): ReactNode {
  const [kind, setKind] = useState<EvaluationLine["kind"]>();
  const actions = (
    <>
      <LinkButton href="/evaluations/packs">Policy packs</LinkButton>
      <Button onPress={() => setKind("evalset")}>Run an EvalSet…</Button>
      <Button onPress={() => setKind("drift")}>Check drift…</Button>
      <Button look="primary" onPress={() => setKind("score")}>
        Score a golden set…
      </Button>
    </>
  );
  return (
    <Page
      title="Evaluations"
      about="Whether the answers are right, and the actions allowed."
      actions={actions}
    >
      <Loaded query={useQuery(evaluationsQuery)}>
        {({ evaluations }) =>
          evaluations.length === 0 ? (
            <Empty icon={ClipboardCheck} title="Nothing has been evaluated">
              Score a golden set on the baseline and on a candidate, to see the cases that flip.
            </Empty>
          ) : (
            <Card title="Results">
              <table>
                <thead>
                  <tr>
                    <th>Of</th>
                    <th>Kind</th>
                    <th>Set</th>
                    <th>Result</th>
                    <th className="number">When</th>
                  </tr>
                </thead>
                <tbody>
                  {evaluations.map(({ id, kind, name, subject, headline, createdAt }) => (
                    <tr key={id}>
                      <th scope="row" className="prose">
                        <Link href={`/evaluations/${id}`}>
                          <Text>{subject}</Text>
                        </Link>
                      </th>
                      <td>{KINDS[kind]}</td>
                      <td className="prose">
                        <Text>{name}</Text>
                      </td>
                      <td className="prose">
                        <Text>{headline}</Text>
                      </td>
                      <td className="number">
                        <When at={createdAt} />
                      </td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </Card>
          )
        }
      </Loaded>
      {kind && <RunDialog kind={kind} onClose={() => setKind(undefined)} />}
    </Page>
  );
}

function Evaluation({ id }: { id: string }): ReactNode {
  const [one, param, [, navigate]] = [api.evaluations[":id"], { id }, useLocation()];
  const forget = useChange(() => body(one.$delete({ param })).then(() => navigate("/evaluations")));
  const [isForgetting, setForgetting] = useState(false);
  const action = <Button onPress={() => setForgetting(true)}>Forget…</Button>;
  const erase = (
    <Button look="danger" isPending={forget.isPending} onPress={() => forget.mutate()}>
      Forget it
    </Button>
  );
  return (
    <Loaded query={useQuery(query(["evaluation", id], () => one.$get({ param })))}>
      {(saved) => (
        <Page
          title={`${saved.subject} on ${saved.name}`}
          about={<Text>{saved.headline}</Text>}
          actions={action}
        >
          {isForgetting && (
            <Dialog title="Forget this evaluation" onClose={() => setForgetting(false)} actions={erase}>
              <p>Its result is erased from the disk. To have it again, you would have to run it again.</p>
              <Failure error={forget.error} />
            </Dialog>
          )}
          {saved.kind === "score" && <ScoreView line={saved} report={saved.result} />}
          {saved.kind === "drift" && <DriftView drift={saved.result} />}
          {saved.kind === "evalset" && <EvalSetView id={saved.id} result={saved.result} />}
        </Page>
      )}
    </Loaded>
  );
}
