import {
  QueryClient,
  queryOptions,
  type UseMutationResult,
  type UseQueryOptions,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { forgetDrafts } from "../ui/use-draft.ts";
import { type Answer, api, type BodyOf, body } from "./client.ts";

// Nothing goes stale by age: answers are fetched again when the workspace changes. The engine is local,
// so being offline must not pause anything.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** For `useQuery`. The key must hold everything that the request depends on. */
export function query<Body>(key: unknown[], request: () => Answer<Body>): UseQueryOptions<Body> {
  return queryOptions<Body>({ queryKey: key, queryFn: () => body(request()) });
}

/** A change to the workspace. It counts as pending until what is on screen has been fetched again. */
export function useChange<Result, Input = void>(
  change: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  return useMutation({ mutationFn: change, onSettled: () => queries.invalidateQueries() });
}

export function leftWorkspace(): Promise<void> {
  forgetDrafts();
  return queries.resetQueries();
}

export const workspaceQuery = query(["workspace"], () => api.workspace.$get());

export type ComparisonInfo = BodyOf<(typeof api.comparisons)[":id"]["$get"]>;
export function comparisonQuery(id: string): UseQueryOptions<ComparisonInfo> {
  return query(["comparison", id], () => api.comparisons[":id"].$get({ param: { id } }));
}

export function causesQuery(
  id: string,
): UseQueryOptions<BodyOf<(typeof api.comparisons)[":id"]["causes"]["$get"]>> {
  return query(["causes", id], () => api.comparisons[":id"].causes.$get({ param: { id } }));
}

export const comparisonsQuery = query(["comparisons"], () =>
  api.comparisons.$get({ query: { limit: "500" } }),
);
export const toolsQuery = query(["tools"], () => api.tools.$get());

/** Shows what a command, a job or Git has changed, without a restart. */
export function useLiveWorkspace(): void {
  const { data } = useQuery({ ...query(["revision"], () => api.revision.$get()), refetchInterval: 1000 });
  const seen = useRef<string>(undefined);
  useEffect(() => {
    if (seen.current !== undefined && seen.current !== data?.revision) void queries.invalidateQueries();
    seen.current = data?.revision;
  }, [data?.revision]);
}
