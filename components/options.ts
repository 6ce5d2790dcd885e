import type { CustomResourceOptions } from "@pulumi/pulumi";

/** For a child that an ordinary edit replaces. If it inherited its component's `protect`, that edit would be refused. */
export const RENEWED: Pick<CustomResourceOptions, "protect"> = { protect: false };

type Trimming = Pick<CustomResourceOptions, "transformations">;

/** For a child of which only its inputs and these outputs are read. Most of a resource's cost is its unset properties. */
export function keeping(...outputs: string[]): Trimming {
  const isKept = ([key, value]: [string, unknown]): boolean => value !== undefined || outputs.includes(key);
  return {
    transformations: [({ props, opts }) => ({ opts, props: Object.fromEntries(Object.entries(props).filter(isKept)) })],
  };
}

/** For a child whose outputs nobody reads. */
export const UNREAD: Trimming = keeping();
