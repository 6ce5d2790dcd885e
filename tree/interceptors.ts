import { type FunctionLink, readFunctionLink } from "./functions";
import type { Interceptors } from "./generated/types";
import { Deferred } from "./later";
import type { Reading } from "./reading";
import type { Site } from "./site";

export interface InterceptorSpec {
  points: ("REQUEST" | "RESPONSE")[];
  function: FunctionLink;
  passRequestHeaders: boolean;
}

const POINTS = { request: "REQUEST", response: "RESPONSE" } as const;

export function readInterceptors(written: Interceptors, site: Site, reading: Reading): InterceptorSpec[] {
  const interceptors = (["request", "response"] as const).flatMap((key): InterceptorSpec[] => {
    const given = written[key];
    if (given === undefined) return [];
    const isShort = typeof given === "string" || given instanceof Deferred;
    const { function: reference, passRequestHeaders = false } = isShort ? { function: given } : given;
    const link = readFunctionLink(reference, isShort ? site.at(key) : site.at(key, "function"), reading);
    return link ? [{ points: [POINTS[key]], function: link, passRequestHeaders }] : [];
  });
  const [first, second] = interceptors;
  const [one, other] = interceptors.map(({ function: link }) => ("key" in link ? link : link.arn));
  const areOne = one === other && first?.passRequestHeaders === second?.passRequestHeaders;
  return first && areOne ? [{ ...first, points: ["REQUEST", "RESPONSE"] }] : interceptors;
}
