import { existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../errors.ts";
import { SCOPES } from "../evaluate/envelope.ts";
import { type Stricter, tighten } from "../gate/tighten.ts";
import type { Source } from "../import/source.ts";
import { type Digest, digestOf } from "../json/digest.ts";
import { writeAtomically } from "../workspace/atomic.ts";
import { filesIn, readText } from "../workspace/files.ts";
import { SHARED, type Workspace } from "../workspace/workspace.ts";
import { parseYaml } from "../workspace/yaml.ts";
import { type Autonomy, mergeAutonomy } from "./autonomy.ts";
import { type AutonomyPolicyFile, definitionSchema, type PlaybookFile, type Thresholds } from "./formats.ts";
import { highest, RISKS, type Risk } from "./levels.ts";

/** A file of either kind. One with a component applies to that component alone. */
export type Definition = (PlaybookFile | AutonomyPolicyFile) & { file: string; component?: string };

/** A playbook as it applies to one component. */
export interface Playbook {
  name: string;
  steps: NonNullable<PlaybookFile["spec"]["steps"]>;
  /** The highest of its steps'. */
  risk: Risk;
  thresholds: Thresholds;
  /** Of what it does. Outcomes are comparable, and an acceptance stands, only while this is the same. */
  digest: Digest;
  files: string[];
}

const STRICTER: Stricter<Thresholds> = {
  min_runs: "higher",
  max_rework_rate: "lower",
  max_regression_rate: "lower",
  max_rollback_rate: "lower",
  zero_security_escapes: "higher",
};

const YAML = /\.(ya?ml|json)$/i;

function readDefinition(file: string): Definition {
  return { ...parseYaml(readText(file), file, definitionSchema), file };
}

/** The files in `playbooks/`, and each component's own in `playbooks/components/NAME/`. */
export function workspaceDefinitions({ dir }: Workspace): Definition[] {
  const folder = join(dir, SHARED.playbooks);
  const read = (from: string, component?: string): Definition[] =>
    filesIn(from, YAML).map((file) => {
      const definition = { ...readDefinition(file), component };
      if ((definition.metadata.scope === "SCOPE_COMPONENT") === (component !== undefined)) return definition;
      throw new InputError(
        `${file}: files with SCOPE_COMPONENT, and no others, belong in ${join(folder, "components", "NAME")}`,
      );
    });
  const components = filesIn(join(folder, "components"), /./);
  return [...read(folder), ...components.flatMap((path) => read(path, basename(path)))];
}

/** Copies in a file of the organisation's or the repository's. One that would loosen or repeat another is refused. */
export function addDefinition(workspace: Workspace, { path, name = path }: Source): string {
  const text = readText(path, name);
  const added = { ...parseYaml(text, name, definitionSchema), file: name };
  const folder = join(workspace.dir, SHARED.playbooks);
  const file = join(folder, basename(name));
  if (added.metadata.scope === "SCOPE_COMPONENT")
    throw new InputError(`${name}: a component's own file goes in ${join(folder, "components", "NAME")}`);
  if (!YAML.test(file)) throw new InputError(`${name}: expected a name that ends in .yaml or .json`);
  if (existsSync(file)) throw new InputError(`${file} is there already. Edit it in place`);
  const all = [...workspaceDefinitions(workspace), added];
  autonomyFor(all);
  playbookFor(all, added.metadata.name);
  mkdirSync(folder, { recursive: true });
  writeAtomically(file, text);
  return file;
}

/** Widest first. */
function layersOf<Some extends Definition>(definitions: Some[], component: string | undefined): Some[] {
  return SCOPES.flatMap((scope) => {
    const [one, another] = definitions.filter(
      (each) =>
        each.metadata.scope === scope && (each.component === undefined || each.component === component),
    );
    if (one && another)
      throw new InputError(`${another.file}: ${one.file} already gives this ${one.kind} in ${scope}`);
    return one ?? [];
  });
}

export function autonomyFor(definitions: Definition[], component?: string): Autonomy {
  return mergeAutonomy(
    layersOf(
      definitions.filter((one) => one.kind === "AutonomyPolicy"),
      component,
    ),
  );
}

export function playbookNames(definitions: Definition[]): string[] {
  return [
    ...new Set(definitions.filter(({ kind }) => kind === "Playbook").map(({ metadata }) => metadata.name)),
  ].sort();
}

/** Merged field by field. Undefined where no file that applies gives it steps. */
export function playbookFor(
  definitions: Definition[],
  name: string,
  component?: string,
): Playbook | undefined {
  const named = definitions
    .filter((one) => one.kind === "Playbook")
    .filter(({ metadata }) => metadata.name === name);
  const layers = layersOf(named, component);
  let thresholds: Thresholds = { zero_security_escapes: true, ...layers[0]?.spec.qualification };
  let spec: PlaybookFile["spec"] = {};
  for (const layer of layers) {
    thresholds = tighten(
      thresholds,
      layer.spec.qualification ?? {},
      STRICTER,
      `${layer.file} (${layer.metadata.scope})`,
    );
    const [before, after] = [riskOf(spec), riskOf(layer.spec)];
    if (before && after && RISKS.indexOf(after) < RISKS.indexOf(before))
      throw new InputError(
        `${layer.file} loosens the risk from ${before} to ${after}. A narrower scope may only tighten`,
      );
    spec = { ...spec, ...layer.spec, qualification: undefined };
  }
  const [{ steps }, risk] = [spec, riskOf(spec)];
  if (!steps || !risk) return undefined;
  return {
    name,
    steps,
    risk,
    thresholds,
    digest: digestOf({ form: "playbook/1", ...spec }),
    files: layers.map(({ file }) => file),
  };
}

function riskOf({ steps = [] }: PlaybookFile["spec"]): Risk | undefined {
  return highest(
    RISKS,
    steps.map(({ risk }) => risk),
  );
}
