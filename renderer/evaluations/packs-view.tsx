import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { DECISION_LABELS } from "../../core/policy/decision.ts";
import type { Ruling } from "../../core/policy/review.ts";
import { plural, visibleLine } from "../../core/words.ts";
import { api, body } from "../api/client.ts";
import { jobQuery } from "../api/jobs.ts";
import { query, useChange } from "../api/queries.ts";
import { useCommands } from "../shell/commands.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { CodeEditor } from "../ui/code/index.tsx";
import { problemsIn } from "../ui/code/problems.ts";
import { Card, Page } from "../ui/page.tsx";
import { Failure, Loaded } from "../ui/states.tsx";
import { Code, Text } from "../ui/text.tsx";
import { useDraft } from "../ui/use-draft.ts";

const packs = api["policy-packs"];

const STARTER = `name: my-rules
version: 1

# Each rule decides allow, approval_required or deny. Deny wins.
rules:
  - id: large-refund
    description: A person approves any refund over $500.
    tool: create_refund
    when: args.amount_cents > 50000
    decision: approval_required
`;

interface Pack {
  file: string;
  text: string;
}

export function PacksView(): ReactNode {
  return (
    <Loaded query={useQuery(query(["policy-packs"], () => packs.$get()))}>
      {({ packs }) => <Packs saved={packs} />}
    </Loaded>
  );
}

function Packs({ saved }: { saved: Pack[] }): ReactNode {
  const [chosen, setChosen] = useDraft("chosen pack", saved[0]?.file ?? "");
  const [name, setName] = useDraft("new pack", "rules.yaml");
  const [edits, setEdits] = useDraft<Record<string, { text: string; was: string } | undefined>>("packs", {});
  const stored = saved.find(({ file }) => file === chosen);
  const { text, was } = edits[chosen] ?? { text: stored?.text ?? STARTER, was: stored?.text ?? "" };
  const json = { file: stored?.file ?? name, text };
  const { data: draft } = useQuery({
    ...query(["pack-draft", json], () => packs.parse.$post({ json })),
    placeholderData: keepPreviousData,
  });
  const problems = useMemo(() => problemsIn(draft?.problem), [draft?.problem]);
  const discard = (): void => setEdits({ ...edits, [chosen]: undefined });
  const save = useChange(() => body(packs.$put({ json: { ...json, was } })));
  const submit = (): void =>
    save.mutate(undefined, {
      onSuccess() {
        discard();
        setChosen(json.file);
      },
    });
  const whyNot = draft?.problem ?? (text === was && "Nothing has changed.");
  useCommands([!whyNot && { name: "Save the pack", key: "mod+s", run: submit }]);
  const actions = (
    <>
      {edits[chosen] && <Button onPress={discard}>Discard</Button>}
      <Button look="primary" whyNot={whyNot} isPending={save.isPending} onPress={submit}>
        Save
      </Button>
    </>
  );
  const chooser = (
    <>
      {!stored && (
        <input
          aria-label="File name"
          style={{ width: 130 }}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      )}
      <select aria-label="Pack" value={chosen} onChange={({ target }) => setChosen(target.value)}>
        {saved.map(({ file }) => (
          <option key={file} value={file}>
            {visibleLine(file, 40)}
          </option>
        ))}
        <option value="">A new pack</option>
      </select>
    </>
  );
  return (
    <Page
      title="Policy packs"
      about="Business rules that a diff cannot know. Saving a change voids the approvals that were signed under the old rules."
      actions={actions}
    >
      <Failure error={save.error} />
      <div className="columns">
        <Card title="Rules" actions={chooser}>
          <div className="code-frame">
            <CodeEditor
              key={chosen}
              label="The pack"
              language="yaml"
              value={text}
              problems={problems}
              onChange={(next) => setEdits({ ...edits, [chosen]: { text: next, was } })}
            />
          </div>
        </Card>
        <Card
          title="What this would change"
          about={text === was && "Edit the pack, to see the recorded calls that it would decide differently."}
        >
          <Failure error={draft?.problem ? new Error(draft.problem) : null} />
          {text !== was && !draft?.problem && <Flips json={json} was={was} />}
        </Card>
      </div>
    </Page>
  );
}

function Flips({ json, was }: { json: Pack; was: string }): ReactNode {
  return (
    <Loaded
      query={useQuery({
        ...jobQuery(["pack-flips", json, was], () => packs.flips.$post({ json })),
        gcTime: 0,
      })}
    >
      {({ runs, calls, groups }) => (
        <>
          <p>
            <strong>{groups.reduce((sum, { count }) => sum + count, 0)}</strong> of {plural(calls, "call")} in
            this workspace's {plural(runs, "run")} would be decided differently.
          </p>
          {groups.map(({ from, to, count, calls }) => (
            <details key={JSON.stringify([from, to])} open={groups.length < 3}>
              <summary>
                <strong>{plural(count, "call")}</strong> <Decided {...from} />{" "}
                <ArrowRight role="img" aria-label="becomes" style={{ verticalAlign: "middle" }} />{" "}
                <Decided {...to} />
              </summary>
              {calls.map((one, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: two sides can hold the same case and call
                <p key={index} className="prose" style={{ marginTop: 8 }}>
                  <Text>{`${one.case ?? "A run"}, call ${one.call}: `}</Text>
                  <span className="muted">
                    <Code>{`${one.tool} ${one.args ?? ""}`}</Code>
                  </span>
                </p>
              ))}
            </details>
          ))}
        </>
      )}
    </Loaded>
  );
}

const TONES = { allow: "good", approval_required: "warn", deny: "bad", unevaluated: "warn" } as const;

function Decided({ decision, rule }: Ruling): ReactNode {
  return (
    <Badge tone={TONES[decision]}>
      {decision === "unevaluated" ? "Cannot be evaluated" : DECISION_LABELS[decision]}
      {rule && ` by ${rule}`}
    </Badge>
  );
}
