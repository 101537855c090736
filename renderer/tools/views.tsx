import { useMutation, useQuery } from "@tanstack/react-query";
import { Wrench } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useLocation, useSearchParams } from "wouter";
import { plural } from "../../core/words.ts";
import { api, type BodyOf, body } from "../api/client.ts";
import { useJob } from "../api/jobs.ts";
import { comparisonsQuery, queries, toolsQuery } from "../api/queries.ts";
import { type Picked, sourceOf } from "../api/sources.ts";
import { compareAgain } from "../overview/compare-again.ts";
import { useCommands } from "../shell/commands.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { CodeEditor } from "../ui/code/index.tsx";
import { problemsIn } from "../ui/code/problems.ts";
import { Card, Page, Tabs } from "../ui/page.tsx";
import { PickButton } from "../ui/pick-button.tsx";
import { Empty, Failure, Loaded, Progress } from "../ui/states.tsx";
import { useDraft } from "../ui/use-draft.ts";
import { FlipsCard } from "./flips-card.tsx";
import { draftQuery, type Edit, edited, type SeenTool, suggestionsQuery } from "./queries.ts";
import { ToolTable } from "./tool-table.tsx";

export default function Views(): ReactNode {
  return <Loaded query={useQuery(toolsQuery)}>{(saved) => <Tools saved={saved} />}</Loaded>;
}

function Tools({ saved }: { saved: BodyOf<typeof api.tools.$get> }): ReactNode {
  const [[location, navigate], [search]] = [useLocation(), useSearchParams()];
  const [edit, setEdit] = useDraft<{ text: string; was: string } | undefined>("tools", undefined);
  const text = edit?.text ?? saved.text;
  const change = (next: string): void => setEdit({ text: next, was: edit?.was ?? saved.text });
  const apply = async (edits: Edit[]): Promise<void> => change(await edited(text, edits));
  const confirmAll = useMutation({ mutationFn: apply });
  const definitions = useMutation({ mutationFn: (picked: Picked) => sourceOf(picked) });

  const { data: comparisons = [] } = useQuery(comparisonsQuery);
  const comparison = comparisons.find(({ id }) => id === search.get("comparison")) ?? comparisons[0];
  const sides = comparison
    ? [comparison.baseline.digest, comparison.candidate.digest, ...saved.sides]
    : saved.sides;
  const seen = useQuery(suggestionsQuery(sides, definitions.data));
  const { data: draft } = useQuery(draftQuery(text));
  const reviewed = new Map(draft?.tools);
  const problems = useMemo(() => problemsIn(draft?.problem), [draft?.problem]);

  const save = useJob(async (thenCompare: boolean, watch) => {
    if (edit) await body(api.tools.$put({ json: edit }));
    await queries.invalidateQueries({ queryKey: toolsQuery.queryKey });
    setEdit(undefined);
    if (thenCompare && comparison) navigate(`/comparisons/${await compareAgain(comparison.id, watch)}`);
  });
  const whyNot = draft?.problem ?? (text === saved.text && "Nothing has changed.");
  useCommands([!whyNot && { name: "Save the tool semantics", key: "mod+s", run: () => save.mutate(false) }]);

  const isYaml = location.endsWith("/yaml");
  const tab = (href: string, name: string) => ({
    href: `${href}?${search}`,
    name,
    isCurrent: (name === "YAML") === isYaml,
  });
  const open = (seen.data ?? []).filter(({ tool }) => !reviewed.has(tool));
  const actions = (
    <>
      {edit && <Button onPress={() => setEdit(undefined)}>Discard</Button>}
      <Button look="primary" whyNot={whyNot} isPending={save.isPending} onPress={() => save.mutate(false)}>
        Save
      </Button>
    </>
  );
  const toolActions = (
    <>
      <PickButton
        hint="An MCP, OpenAI or Anthropic list"
        onPick={([picked]) => picked && definitions.mutate(picked)}
      >
        Add definitions…
      </PickButton>
      {open.length > 0 && (
        <Button
          whyNot={draft?.problem}
          onPress={() => confirmAll.mutate(open.map(({ tool, spec }) => [tool, spec]))}
        >
          Confirm {plural(open.length, "suggestion")}
        </Button>
      )}
    </>
  );
  return (
    <Page
      title="Tools"
      about="What each tool does to the outside world. Every verdict rests on this file, and a suggestion counts only once you confirm and save it."
      actions={actions}
    >
      {save.isPending && save.variables && <Progress label="Comparing" {...save} />}
      <Failure error={save.error ?? confirmAll.error ?? definitions.error} />
      {comparison && draft?.digest && draft.digest !== comparison.evidence.semantics && (
        <FlipsCard comparison={comparison} tools={text} digest={draft.digest}>
          <Button isPending={save.isPending} onPress={() => save.mutate(true)}>
            {edit ? "Save and compare again" : "Compare again"}
          </Button>
        </FlipsCard>
      )}
      <Card title="tools.yaml" actions={toolActions}>
        <Tabs label="Ways to edit" tabs={[tab("/tools", "Form"), tab("/tools/yaml", "YAML")]} />
        <Failure error={draft?.problem ? new Error(draft.problem) : null} />
        {isYaml ? (
          <div className="code-frame">
            <CodeEditor
              label="tools.yaml"
              language="yaml"
              value={text}
              onChange={change}
              problems={problems}
            />
          </div>
        ) : (
          <Loaded query={seen}>
            {(tools) =>
              tools.length + reviewed.size === 0 ? (
                <Empty
                  icon={Wrench}
                  title="No tools yet"
                  actions={<LinkButton href="/new">Import runs</LinkButton>}
                >
                  Tools appear here once runs that call them are imported.
                </Empty>
              ) : (
                <ToolTable
                  tools={withUnseen(tools, reviewed)}
                  reviewed={reviewed}
                  onEdit={(one) => apply([one])}
                />
              )
            }
          </Loaded>
        )}
      </Card>
    </Page>
  );
}

/** Also lists the tools that the file names and no run has called. */
function withUnseen(seen: SeenTool[], reviewed: Map<string, SeenTool["spec"]>): SeenTool[] {
  const nothing = {
    calls: 0,
    endings: 0,
    paths: {},
    samples: [],
    errors: [],
    resultIds: 0,
    reasons: ["No run calls it."],
  };
  const unseen = [...reviewed].filter(([name]) => !seen.some(({ tool }) => tool === name));
  return [...seen, ...unseen.map(([tool, spec]) => ({ ...nothing, tool, spec }))];
}
