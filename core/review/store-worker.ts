// What a store's crew can do. None of it opens the database: the thread that owns the store reads and writes.
export { entriesIn } from "../store/side-entry.ts";
export { judgeFetched, readinessOfFetched } from "./judge-fetched.ts";
