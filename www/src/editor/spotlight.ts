import type { Position } from "kindling-jit";
import { Store } from "../store";

/** The line of the interpreter that a view points at. With `go`, the cursor goes there too. */
export const spotlight = new Store<(Position & { go?: boolean }) | undefined>(undefined);
