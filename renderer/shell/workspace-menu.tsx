import { useMutation, useQuery } from "@tanstack/react-query";
import { ChevronDown, FolderOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { plural } from "../../core/words.ts";
import { api, body } from "../api/client.ts";
import { finished, useJob } from "../api/jobs.ts";
import { leftWorkspace, workspaceQuery } from "../api/queries.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { FolderDialog } from "../ui/folder-dialog.tsx";
import { Item, MenuButton } from "../ui/menu.tsx";
import { Failure, Notice } from "../ui/states.tsx";
import { Text } from "../ui/text.tsx";
import { useCommands } from "./commands.ts";

export function WorkspaceMenu(): ReactNode {
  const [, navigate] = useLocation();
  const { data: workspace } = useQuery(workspaceQuery);
  const [dialog, setDialog] = useState<"open" | "prune">();
  const close = (): void => setDialog(undefined);
  const open = async (path: string): Promise<void> => {
    await body(api.workspace.$post({ json: { path } }));
    navigate("/");
    await leftWorkspace();
  };
  const reopen = useMutation({ mutationFn: open });
  const actions = [
    { name: "Open a workspace…", run: () => setDialog("open") },
    { name: "Open the demo", run: () => navigate("/demo") },
    { name: "Erase unused runs…", run: () => setDialog("prune") },
  ];
  useCommands(actions);
  if (!workspace) return null;
  const others = new Set([workspace.home, ...workspace.recent].filter((path) => path !== workspace.path));
  const label = (
    <>
      <FolderOpen />
      <span className="clip" style={{ maxWidth: 110 }}>
        <Text>{workspace.name}</Text>
      </span>
      <ChevronDown />
    </>
  );
  return (
    <>
      <MenuButton look="quiet" label={label} hint={workspace.path}>
        {[...others].map((path) => (
          <Item key={path} textValue={path} onAction={() => reopen.mutate(path)}>
            <FolderOpen />
            <span className="prose">
              <Text>{path.replace(/.\.countersign$/, "")}</Text>
            </span>
          </Item>
        ))}
        {actions.map(({ name, run }) => (
          <Item key={name} onAction={run}>
            {name}
          </Item>
        ))}
      </MenuButton>
      {dialog === "open" && (
        <FolderDialog title="Open a workspace" action="Open" onFolder={open} onClose={close}>
          A workspace is the .countersign folder of a project. It is made if it is not there.
        </FolderDialog>
      )}
      {dialog === "prune" && <PruneDialog onClose={close} />}
      {reopen.error && (
        <Dialog title="That workspace could not be opened" onClose={reopen.reset}>
          <Failure error={reopen.error} />
        </Dialog>
      )}
    </>
  );
}

function PruneDialog({ onClose }: { onClose(): void }): ReactNode {
  const prune = useJob(() => finished(api.prune.$post()));
  const erase = (
    <Button look="danger" isPending={prune.isPending} onPress={() => prune.mutate()}>
      Erase
    </Button>
  );
  return (
    <Dialog title="Erase unused runs" onClose={onClose} actions={!prune.data && erase}>
      <p>Imported runs that no comparison uses, and paused replays, are removed from the disk for good.</p>
      {prune.data && <Notice tone="good">Erased {plural(prune.data.runs, "run")}.</Notice>}
      <Failure error={prune.error} />
    </Dialog>
  );
}
