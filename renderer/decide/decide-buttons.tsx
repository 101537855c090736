import { Check, Undo2, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import type { ItemSelector } from "../../core/review/decisions.ts";
import { api, body } from "../api/client.ts";
import { useChange } from "../api/queries.ts";
import { useCommands } from "../shell/commands.ts";
import { Button } from "../ui/button.tsx";
import { Failure } from "../ui/states.tsx";
import { type Acceptance, DecideDialog } from "./decide-dialog.tsx";

interface Props {
  id: string;
  selector: ItemSelector;
  isGap: boolean;
  /** What is decided, such as "this finding" or "12 findings". */
  what: string;
  about: ReactNode;
  initial?: Acceptance;
  whyNot?: string | false;
  canUndo: boolean;
  onDecided?(): void;
}

/** The view moves on from a decision, and the key must still take it back. */
let last: { id: string; selector: ItemSelector; href: string } | undefined;

/** Decides one finding or gap, or a group of them, by button or by key. */
export function DecideButtons({
  id,
  selector,
  isGap,
  what,
  about,
  initial,
  whyNot,
  canUndo,
  onDecided,
}: Props): ReactNode {
  const [isAccepting, setAccepting] = useState(false);
  const [, navigate] = useLocation();
  const [one, param] = [api.comparisons[":id"], { id }];
  const takeBack = async (): Promise<void> => {
    const undone = canUndo ? { id, selector, href: undefined } : last;
    if (undone?.id !== id) return;
    last = undefined;
    const json = { selector: { ...undone.selector, undecided: undefined, latest: true } };
    await body(one.undo.$post({ param, json }));
    if (undone.href) navigate(undone.href, { replace: true });
  };
  const change = useChange(async (decision: Acceptance | undefined) => {
    if (!decision) return takeBack();
    const href = location.pathname + location.search;
    await body(one.decisions.$post({ param, json: { selector, ...decision } }));
    last = { id, selector, href };
    setAccepting(false);
    onDecided?.();
  });
  const accept = isGap
    ? {
        name: `Acknowledge ${what}`,
        key: "a",
        run: () => change.mutate({ ruling: "acknowledged", reason: "" }),
      }
    : { name: `Accept ${what}…`, key: "a", run: () => setAccepting(true) };
  const regression = {
    name: `Mark ${what} as a regression`,
    key: "r",
    run: () => change.mutate({ ruling: "regression", reason: "" }),
  };
  const undo = {
    name: "Undo the last decision",
    key: "u",
    run: () => change.mutate(undefined),
  };
  useCommands([!whyNot && accept, !whyNot && !isGap && regression, undo]);
  return (
    <>
      <Button whyNot={whyNot} hint={`${accept.name} (a)`} onPress={accept.run}>
        <Check />
        {isGap ? "Acknowledge" : "Accept…"}
      </Button>
      {!isGap && (
        <Button look="danger" whyNot={whyNot} hint={`${regression.name} (r)`} onPress={regression.run}>
          <X />
          Regression
        </Button>
      )}
      {canUndo && (
        <Button hint={`${undo.name} (u)`} onPress={undo.run}>
          <Undo2 />
          Undo
        </Button>
      )}
      {!isAccepting && <Failure error={change.error} />}
      {isAccepting && (
        <DecideDialog
          title={`Accept ${what}`}
          initial={initial}
          onAccept={change.mutate}
          error={change.error}
          onClose={() => setAccepting(false)}
        >
          {about}
        </DecideDialog>
      )}
    </>
  );
}
